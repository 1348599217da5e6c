// What a kernel does with each of the buffers that its host gives.

import { addressOperand, alignmentOfAccess } from '../../analysis/accesses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt, type DataLayout } from '../../ir/layout.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { ImplicitArgument } from '../../target/reflection.ts';
import { type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { Also, BufferReach, onlyRootOf } from './buffer-reach.ts';
import { stepsOf } from './offsets.ts';

/** The widest element of a binding. */
export const WIDEST_ELEMENT_BYTES = 16;

export interface BufferUse {
  readonly root: Argument;
  readonly name: string;
  /** Its place among the kernel's arguments, unless it is an implicit one. */
  readonly argument: number | undefined;
  isAccessed: boolean;
  isWritten: boolean;
  /** Powers of two that divide the address of each access, and each step, that is traced to this buffer alone. */
  accessAlign: number;
  stepAlign: number;
}

function newUse(root: Argument, name: string, argument?: number): BufferUse {
  const aligns = { accessAlign: WIDEST_ELEMENT_BYTES, stepAlign: WIDEST_ELEMENT_BYTES };
  return { root, name, argument, isAccessed: false, isWritten: false, ...aligns };
}

function mayBeProgramData({ type, valueType }: GlobalVariable): boolean {
  return (
    type.addressSpace !== AddressSpace.Local && type.addressSpace < ShaderSpace.Input && valueType.kind !== 'target'
  );
}

function writes({ op, subop }: Instruction): boolean {
  return op === Opcode.Store || (op === Opcode.Spirv && subop !== Op.AtomicLoad);
}

export class BufferUses {
  readonly reach: BufferReach;
  /** The arguments, then the implicit ones. */
  readonly all: BufferUse[];
  private readonly program: ShaderModule;
  private readonly kernel: Kernel;

  constructor(program: ShaderModule, kernel: Kernel) {
    const { fn, implicit } = kernel;
    this.program = program;
    this.kernel = kernel;
    this.all = [
      ...kernel.arguments.flatMap(({ kind, name }, index) =>
        kind === 'buffer' ? [newUse(fn.arguments[index], name, index)] : [],
      ),
      ...implicit.flatMap((entry) => {
        const value = kernel.parameterOf(entry);
        return value.type.kind === 'pointer' ? [newUse(value, entry.kind)] : [];
      }),
    ];
    this.reach = new BufferReach(
      fn,
      this.all.map(({ root }) => root),
    );
    forEachInstruction(fn, (instruction) => {
      if (addressOperand(instruction) >= 0) this.observeAccess(instruction);
      else if (instruction.op === Opcode.GetElementPtr) this.observeStep(instruction, program.module.layout);
    });
  }

  /** The buffer that the pointer is traced to, if it can point nowhere else. */
  onlyOf(pointer: Value): BufferUse | undefined {
    const root = onlyRootOf(this.reach.of(pointer));
    return this.all.find((use) => use.root === root);
  }

  /** The buffers that the access may touch. */
  reachedBy(access: Instruction): BufferUse[] {
    const { roots, also } = this.reach.of(access.operands[addressOperand(access)]);
    if (!(also & Also.AnyBuffer)) return this.all.filter(({ root }) => roots.has(root));
    const programData = this.programData();
    const isConstant = ({ root }: BufferUse): boolean => addressSpaceOf(root.type) === AddressSpace.Constant;
    return this.all.filter(
      (use) => (use.argument !== undefined || use === programData) && !(writes(access) && isConstant(use)),
    );
  }

  /** What is set when a pointer that came out of memory or an integer leads into no buffer. */
  strayFlag(): BufferUse {
    return this.implicitBuffer('stray-flag');
  }

  /** Another kernel may have stored the address of a variable that this one never names. */
  private programData(): BufferUse | undefined {
    return this.program.module.variables.some(mayBeProgramData) ? this.implicitBuffer('program-data') : undefined;
  }

  private implicitBuffer(kind: ImplicitArgument['kind']): BufferUse {
    const root = this.kernel.implicitValue(kind, this.program.module.types.pointer(AddressSpace.Global));
    const use = this.all.find((known) => known.root === root) ?? newUse(root, kind);
    if (!this.all.includes(use)) this.all.push(use);
    return use;
  }

  private observeAccess(access: Instruction): void {
    for (const use of this.reachedBy(access)) {
      use.isAccessed = true;
      use.isWritten ||= writes(access);
    }
    const pointer = access.operands[addressOperand(access)];
    if (this.reach.of(pointer).also & Also.AnyBuffer)
      Object.assign(this.strayFlag(), { isAccessed: true, isWritten: true });
    const traced = this.onlyOf(pointer);
    if (traced) traced.accessAlign = Math.min(traced.accessAlign, alignmentOfAccess(access));
  }

  private observeStep(step: Instruction, layout: DataLayout): void {
    const traced = step.type.kind === 'pointer' ? this.onlyOf(step) : undefined;
    if (!traced) return;
    const { offset, terms } = stepsOf(step, layout);
    const steps = [Number(offset % BigInt(WIDEST_ELEMENT_BYTES)), ...terms.map(({ stride }) => stride)];
    traced.stepAlign = steps.reduce(alignmentAt, traced.stepAlign);
  }
}
