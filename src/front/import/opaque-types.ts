// Before LLVM 17 an image, sampler, event, pipe or queue is a plain pointer. This gives such values their target
// types: values that flow into one another, also through memory and calls, form a class, and one seed types a class.

import { isConstant, isUndefined } from '../../ir/constant.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { applyReplacements, forEachInstruction } from '../../ir/rewrite.ts';
import type { TargetType, Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { imageShapeOf, SAMPLED_IMAGE } from '../builtins/opaque-types.ts';
import type { Callees } from './callees.ts';
import { argumentSeeds, opcodeOf, RESULT, type Seed, signatureSeeds } from './opaque-seeds.ts';

/** A class of values, in a union-find. */
class Flow {
  private parent: Flow = this;
  private contents: Flow | undefined = undefined;
  type: TargetType | undefined = undefined;

  get root(): Flow {
    let flow: Flow = this;
    while (flow.parent !== flow) {
      flow.parent = flow.parent.parent;
      flow = flow.parent;
    }
    return flow;
  }

  /** The class of what these values point to. */
  get pointee(): Flow {
    const { root } = this;
    root.contents ??= new Flow();
    return root.contents.root;
  }

  join(other: Flow): void {
    let pair: (Flow | undefined)[] = [this, other];
    while (pair[0] && pair[1] && pair[0].root !== pair[1].root) {
      const [kept, merged] = [pair[0].root, pair[1].root];
      merged.parent = kept;
      pair = [kept.contents, merged.contents];
      kept.contents ??= merged.contents;
    }
  }
}

function elementOf(type: Type): Type {
  return type.kind === 'array' ? elementOf(type.element) : type;
}

class Recovery {
  private readonly module: Module;
  private readonly callees: Callees;
  private readonly flows = new Map<Value, Flow>();
  private readonly results = new Map<IrFunction, Flow>();
  /** The constant operands that belong to a class: each use of `null` is a value of its own. */
  private readonly constantUses: { user: Instruction; index: number; flow: Flow }[] = [];
  /** Flows to be typed once all are joined, the most trusted first. */
  private readonly seeded: [Flow, Seed][] = [];
  private readonly sampledImages: Instruction[] = [];
  private readonly retyped = new Set<IrFunction>();
  /** SPIR 1.2 has samplers as `i32`. */
  private followsIntegers = false;

  constructor(module: Module, callees: Callees) {
    this.module = module;
    this.callees = callees;
  }

  run(bySignature: ReadonlyMap<IrFunction, Seed[]>): void {
    const { functions, types } = this.module;
    for (const fn of functions) if (!this.callees.has(fn)) this.seedFunction(fn, argumentSeeds(fn, types));
    for (const [fn, seeds] of bySignature) if (!this.callees.has(fn)) this.seedFunction(fn, seeds);
    for (const fn of functions) forEachInstruction(fn, (instruction) => this.connect(instruction, fn, bySignature));
    for (const [flow, { isPointee, type }] of this.seeded) (isPointee ? flow.pointee : flow.root).type ??= type;
    for (const call of this.sampledImages) {
      const image = this.typeOf(call.operands[0]);
      if (image.kind !== 'target' || !imageShapeOf(image)) continue;
      this.flowOf(call).type = types.target(SAMPLED_IMAGE, image.types, image.literals);
    }
    this.retype();
  }

  private seedFunction(fn: IrFunction, seeds: readonly Seed[]): void {
    for (const seed of seeds) {
      const argument = fn.arguments[seed.position];
      this.followsIntegers ||= argument.type.kind === 'int';
      this.seeded.push([this.flowOf(argument), seed]);
    }
  }

  private follows({ kind }: Type): boolean {
    return kind === 'pointer' || kind === 'target' || (kind === 'int' && this.followsIntegers);
  }

  private flowOf(value: Value): Flow {
    const known = this.flows.get(value);
    if (known) return known.root;
    const flow = new Flow();
    this.flows.set(value, flow);
    return flow;
  }

  private resultOf(fn: IrFunction): Flow {
    const flow = this.results.get(fn) ?? new Flow();
    this.results.set(fn, flow);
    return flow.root;
  }

  private operandFlow(user: Instruction, index: number): Flow {
    const operand = user.operands[index];
    if (!isConstant(operand) || operand.kind === 'variable') return this.flowOf(operand);
    const flow = new Flow();
    this.constantUses.push({ user, index, flow });
    return flow;
  }

  private joinOperand(flow: () => Flow, user: Instruction, index: number): void {
    if (user.operands[index] && this.follows(user.operands[index].type)) flow().join(this.operandFlow(user, index));
  }

  private connect(instruction: Instruction, fn: IrFunction, bySignature: ReadonlyMap<IrFunction, Seed[]>): void {
    const own = (): Flow => this.flowOf(instruction);
    const { operands, type } = instruction;
    switch (instruction.op) {
      case Opcode.Phi:
      case Opcode.Select:
      case Opcode.Freeze:
      case Opcode.BitCast:
      case Opcode.AddrSpaceCast:
        operands.forEach((operand, index) => {
          const isCondition = instruction.op === Opcode.Select && index === 0;
          if (!isCondition && operand.type.kind === type.kind) this.joinOperand(own, instruction, index);
        });
        break;
      case Opcode.GetElementPtr:
        if (elementOf(instruction.elementType as Type).kind === 'pointer') this.joinOperand(own, instruction, 0);
        break;
      case Opcode.Load:
        if (this.follows(type)) own().join(this.operandFlow(instruction, 0).pointee);
        break;
      case Opcode.Store:
        this.joinOperand(() => this.operandFlow(instruction, 1).pointee, instruction, 0);
        break;
      case Opcode.Ret:
        this.joinOperand(() => this.resultOf(fn), instruction, 0);
        break;
      case Opcode.Call:
        this.connectCall(instruction, bySignature);
    }
  }

  /** One builtin may serve several types, so its calls are seeded one by one and not joined. */
  private connectCall(call: Instruction, bySignature: ReadonlyMap<IrFunction, Seed[]>): void {
    const fn = calledFunction(call);
    if (!fn || fn.name.startsWith('llvm.') || call.elementType !== fn.functionType) return;
    const callee = this.callees.get(fn);
    if (!callee) {
      for (const argument of fn.arguments) this.joinOperand(() => this.flowOf(argument), call, argument.id);
      if (this.follows(call.type)) this.flowOf(call).join(this.resultOf(fn));
      return;
    }
    for (const seed of bySignature.get(fn) ?? []) {
      this.seeded.push([seed.position === RESULT ? this.flowOf(call) : this.operandFlow(call, seed.position), seed]);
    }
    if (call.type.kind === 'pointer' && opcodeOf(callee) === Op.SampledImage) this.sampledImages.push(call);
  }

  private typeOf(value: Value): Type {
    return this.flows.get(value)?.root.type ?? value.type;
  }

  /** The type of memory, with the elements that `pointer` is known to hold. */
  private holding(type: Type, pointer: Value): Type {
    if (type.kind === 'array') return this.module.types.array(this.holding(type.element, pointer), type.length);
    return (this.follows(type) && this.flows.get(pointer)?.pointee.type) || type;
  }

  private retype(): void {
    const { constants, types, functions } = this.module;
    for (const { user, index, flow } of this.constantUses) {
      const { type } = flow.root;
      const operand = user.operands[index];
      if (!type || operand.type.kind === 'int') continue;
      user.operands[index] = isUndefined(operand) ? constants.undef(type) : constants.zero(type);
    }
    for (const fn of functions) {
      for (const argument of fn.arguments) {
        argument.type = this.typeOf(argument);
        if (argument.type.kind === 'target') argument.pointeeHint = undefined;
      }
      const { result, variadic } = fn.functionType;
      const parameters = fn.arguments.map((argument) => argument.type);
      const before = fn.functionType;
      fn.functionType = types.function(this.results.get(fn)?.root.type ?? result, parameters, variadic);
      if (fn.functionType !== before) this.retyped.add(fn);
    }
    for (const fn of functions) {
      forEachInstruction(fn, (instruction) => this.retypeInstruction(instruction));
      applyReplacements(fn);
    }
  }

  private retypeInstruction(instruction: Instruction): void {
    const { op, elementType } = instruction;
    instruction.type = this.typeOf(instruction);
    const fn = calledFunction(instruction);
    if (fn && this.retyped.has(fn)) instruction.elementType = fn.functionType;
    if (elementType && (op === Opcode.Alloca || op === Opcode.GetElementPtr)) {
      instruction.elementType = this.holding(elementType, instruction);
    }
    const isCast = op === Opcode.BitCast || op === Opcode.AddrSpaceCast;
    if (isCast && instruction.type.kind === 'target' && this.typeOf(instruction.operands[0]) === instruction.type) {
      instruction.replacement = instruction.operands[0];
    }
  }
}

function signatureSeedsOf({ functions, types }: Module, callees: Callees): Map<IrFunction, Seed[]> {
  return new Map(functions.map((fn) => [fn, signatureSeeds(fn, callees.get(fn), types)]));
}

/** Looks at signatures and metadata alone. */
export function hasUntypedOpaqueValues(module: Module, callees: Callees): boolean {
  const { functions, types } = module;
  return (
    [...signatureSeedsOf(module, callees).values()].some((seeds) => seeds.length > 0) ||
    functions.some((fn) => !callees.has(fn) && argumentSeeds(fn, types).length > 0)
  );
}

export function recoverOpaqueTypes(module: Module, callees: Callees): void {
  new Recovery(module, callees).run(signatureSeedsOf(module, callees));
}
