// Lifts a shader's function. A kernel makes what stands for each global at its start, and passes that on to its callees.

import type { IrFunction } from '../../../ir/module.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { memberCount, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import {
  Decoration,
  MemorySemantics,
  type Op,
  OperandKind,
  Scope,
  StorageClass,
} from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { FunctionLifter, type Handler } from '../body.ts';
import { variableOperands } from '../globals.ts';
import { remembered } from '../lifter.ts';
import { callLocalBarrier, readBuiltIn } from './calls.ts';
import { shaderHandlerOf } from './handlers.ts';
import type { ShaderOutline } from './index.ts';
import { allocateHere, type JoinedArray, type KernelInterface } from './interface.ts';
import { LaidOutMemory, type Layout } from './layout.ts';
import { storageOf } from './usage.ts';

/** Undefined leaves the instruction to the handlers of kernels, and null is for one without a value. */
export type ShaderHandler = (step: ShaderBody) => Value | null | undefined;
export type ShaderHandlers = readonly (readonly [Op | readonly Op[], ShaderHandler])[];

const KERNEL_SEMANTICS =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent |
  MemorySemantics.WorkgroupMemory |
  MemorySemantics.ImageMemory;

export class ShaderBody extends FunctionLifter {
  readonly shader: ShaderOutline;
  readonly memory: LaidOutMemory;
  /** By pointer, where its type does not tell all. */
  readonly layouts = new Map<Id, Layout>();
  readonly functionId: Id;
  private readonly kernel: KernelInterface | undefined;
  private readonly carried = new Map<Id, Value>();
  private readonly sizes = new Map<Id, Value>();
  private readonly joined = new Map<Id, JoinedArray | undefined>();

  constructor(shader: ShaderOutline, fn: IrFunction, globalsEnd: number, start: number) {
    super(shader.lifter, fn, globalsEnd, start);
    this.shader = shader;
    this.memory = new LaidOutMemory(shader.lifter, this.builder);
    this.functionId = this.spirv.resultId(start);
    this.kernel = shader.kernels.get(this.functionId);
    if (this.kernel) {
      this.clearLocalMemory();
      return;
    }
    const { variables, measured } = shader.passedTo(this.functionId);
    const passed = fn.arguments.slice(fn.arguments.length - variables.length - measured.length);
    for (const [index, variable] of variables.entries()) this.carried.set(variable, passed[index]);
    for (const [index, variable] of measured.entries()) this.sizes.set(variable, passed[variables.length + index]);
  }

  /** Scopes and semantics come in a kernel's terms. */
  override value(index: number): Value {
    const value = super.value(index);
    const kind = this.spirv.kinds[this.first + index];
    if (kind !== OperandKind.IdScope && kind !== OperandKind.IdMemorySemantics) return value;
    const { signed } =
      value.kind === 'int' ? value : this.lifter.module.constants.i32(this.lifter.integer(this.word(index)));
    if (kind === OperandKind.IdScope)
      return this.builder.constants.i32(signed === Scope.QueueFamily ? Scope.Device : signed);
    const buffers = signed & MemorySemantics.UniformMemory ? MemorySemantics.CrossWorkgroupMemory : 0;
    return this.builder.constants.i32((signed & KERNEL_SEMANTICS) | buffers);
  }

  override valueOf(id: Id): Value {
    if (!this.shader.isCarried(id)) return super.valueOf(id);
    return remembered(this.carried, id, () => this.atStart(() => this.makeVariable(id)));
  }

  sizeOf(variable: Id): Value {
    const make = (): Value =>
      this.kernel?.sizeOf?.(this, variable) ?? unsupported('the size of this buffer is not known');
    return remembered(this.sizes, variable, () => this.atStart(make));
  }

  joinedArray(id: Id): JoinedArray | undefined {
    if (!this.shader.isCarried(id)) return undefined;
    return remembered(this.joined, id, () => this.atStart(() => this.kernel?.joinedArray?.(this, id)));
  }

  /** Descriptors in an array or a pair, which is dropped unless it is passed on whole. */
  bundle(type: Type, members: readonly Value[]): Value {
    return this.inCaseOfNeed(() => this.builder.compose(type, members));
  }

  /** A member of such a bundle. */
  pick(bundle: Value, index: Value | number): Value {
    const { builder } = this;
    if (typeof index !== 'number' && index.kind !== 'int') {
      let chosen = this.pick(bundle, 0);
      for (let other = 1; other < memberCount(bundle.type); other++)
        chosen = builder.select(builder.compare(Predicate.Eq, index, other), this.pick(bundle, other), chosen);
      return chosen;
    }
    const position = typeof index === 'number' ? index : index.signed;
    if (!(position >= 0 && position < memberCount(bundle.type))) unsupported(`there is no descriptor ${position}`);
    let rest = bundle;
    for (; rest.kind === 'instruction' && rest.op === Opcode.InsertValue; rest = rest.operands[0])
      if (rest.indices[0] === position) return rest.operands[1];
    return builder.extract(rest, position);
  }

  /** What `build` adds is dropped in the end if nothing uses it. */
  inCaseOfNeed<T>(build: () => T): T {
    const { instructions } = this.builder.block;
    const before = instructions.length;
    const result = build();
    for (const instruction of instructions.slice(before)) this.spare.push(instruction);
    return result;
  }

  protected override handlerOf(op: Op): Handler {
    const [own, ordinary] = [shaderHandlerOf(op), super.handlerOf(op)];
    if (!own) return ordinary;
    return () => {
      const value = own(this);
      return value === undefined ? ordinary(this) : (value ?? undefined);
    };
  }

  protected override staysOpen(id: Id): boolean {
    return this.shader.launch?.dependents.has(id) || super.staysOpen(id);
  }

  protected override makeConstant(): Value {
    const { launch } = this.shader;
    const specId = this.lifter.annotations.value(this.id, Decoration.SpecId);
    if (specId === undefined || !launch?.dependents.has(this.id)) return super.makeConstant();
    const query = launch.queries.get(specId);
    return query ? this.inCaseOfNeed(() => readBuiltIn(this, ...query)) : this.lifter.constant(this.id);
  }

  private makeVariable(id: Id): Value {
    const { builder, spirv, lifter, kernel } = this;
    if (!kernel) return unsupported(`%${id} can be used only in a kernel`);
    if (storageOf(spirv, id) !== StorageClass.Private) return kernel.valueOf(this, id);
    const { valueType, initializer } = variableOperands(lifter, spirv.definition(id));
    const slot = allocateHere(builder, valueType);
    if (initializer !== undefined) builder.store(this.valueOf(initializer), slot);
    return Object.assign(slot, { name: lifter.nameOf(id) });
  }

  /** A kernel's local memory has no initializer. */
  private clearLocalMemory(): void {
    const { builder } = this;
    const cleared = this.shader.clearedBy(this.functionId);
    this.atStart(() => {
      for (const variable of cleared) builder.store(builder.constants.zero(variable.valueType), variable);
      if (cleared.length > 0) callLocalBarrier(this);
    });
  }
}
