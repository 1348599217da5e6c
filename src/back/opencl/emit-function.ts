// One function of a Kernel module. Each pointer has one SPIR-V type, and is cast where a use wants another.

import { isAtomic } from '../../analysis/accesses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { FunctionControl, Op, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { filled } from '../../support/arrays.ts';
import { emitCast, emitIntegerCompare } from '../spirv/arithmetic.ts';
import { type Emitter, FunctionEmitter, functionControlOf, withCommonEmitters } from '../spirv/function-emitter.ts';
import { requiredPointee, sharesPointee } from './builtin-pointees.ts';
import { emitCall } from './calls.ts';
import { emitBlocks } from './control-flow.ts';
import type { FunctionFacts, OpenClModuleEmitter } from './emit-module.ts';
import { decorateInstruction } from './instruction-hints.ts';
import { demandWritable, emitAddress, emitAlloca, emitLoad, emitPointerCompare, emitStore } from './memory.ts';
import { INEXPRESSIBLE } from './refusals.ts';
import { decorateSignature } from './signature.ts';

export class OpenClFunctionEmitter extends FunctionEmitter<OpenClModuleEmitter> {
  readonly facts: FunctionFacts = { builtIns: [], multiplies: false, adds: false, hasGenericAtomics: false };
  private readonly pointerTypes = filled(this.valueCount, 0);
  /** The last cast of each pointer in this block. */
  private readonly casts = new Map<Id, { type: Id; id: Id }>();

  override typeOf(value: Value): Id {
    return value.type.kind === 'pointer' ? this.pointerTypeOf(value) : this.owner.typeId(value.type);
  }

  override idAs(value: Value, type: Id): Id {
    return value.type.kind === 'pointer' ? this.pointerAs(value, type) : this.id(value);
  }

  cast(pointer: Id, from: Id, type: Id): Id {
    if (from === type) return pointer;
    const known = this.casts.get(pointer);
    return known?.type === type ? known.id : this.writeCast(pointer, from, type);
  }

  /** Writes an instruction whose result must have the given type, and casts that to the value's own. */
  defineAs(instruction: Instruction, op: Op, type: Id, operands: readonly number[]): void {
    const own = this.typeOf(instruction);
    const id = this.body.valueList(op, type, operands, type === own ? this.id(instruction) : undefined);
    if (type === own) return;
    this.annotate(instruction, id);
    this.bind(instruction, this.cast(id, type, own));
  }

  pointeeOf(pointer: Value): Id {
    return this.owner.registry.definition(this.typeOf(pointer))?.operands[1] as Id;
  }

  /** The pointer, in its own address space, as one to the given type. */
  pointerTo(pointer: Value, pointee: Id): Id {
    return this.idAs(pointer, this.owner.pointerLike(pointer.type, pointee));
  }

  override label(id: Id): void {
    super.label(id);
    if (this.casts.size > 0) this.casts.clear();
  }

  override canonicalOperand(instruction: Instruction, index: number): Id {
    const operand = instruction.operands[index];
    return operand.type.kind === 'pointer' ? this.canonicalPointer(instruction, index) : this.id(operand);
  }

  protected override select(instruction: Instruction): void {
    EMITTERS[instruction.op](this, instruction);
  }

  protected override outerId(value: Exclude<Value, Instruction | Argument>): Id {
    return value.kind === 'variable' || value.kind === 'function' ? this.owner.globalId(value) : super.outerId(value);
  }

  protected override annotate(instruction: Instruction, id: Id): void {
    super.annotate(instruction, id);
    decorateInstruction(this, instruction, id);
  }

  private writeCast(pointer: Id, from: Id, type: Id): Id {
    const id = this.owner.spaces.cast(pointer, from, type, (op, step, operand) => this.body.value(op, step, operand));
    this.casts.set(pointer, { type, id });
    return id;
  }

  private pointerTypeOf(value: Value): Id {
    const { owner, fn, pointerTypes } = this;
    if (value.kind === 'variable' || value.kind === 'function') return owner.globalType(value);
    if (value.kind === 'argument') pointerTypes[value.id] ||= owner.parameterType(fn, value);
    else if (value.kind !== 'instruction') return owner.typeId(value.type);
    else pointerTypes[value.id] ||= owner.pointerLike(value.type, owner.typeId(owner.pointees.of(fn, value)));
    return pointerTypes[value.id];
  }

  private pointerAs(pointer: Value, type: Id): Id {
    if (pointer.kind === 'null') return this.owner.registry.zero(type);
    if (pointer.kind === 'undef' || pointer.kind === 'poison') return this.owner.registry.undef(type);
    return this.cast(this.id(pointer), this.pointerTypeOf(pointer), type);
  }

  private canonicalPointer(instruction: Instruction, index: number): Id {
    const { owner } = this;
    const operand = instruction.operands[index];
    if (operand.kind === 'function') return owner.functionId(operand);
    if (isAtomic(instruction) && index === 0) demandWritable(this, operand);
    this.facts.hasGenericAtomics ||=
      isAtomic(instruction) && owner.spaces.storageOf(addressSpaceOf(operand.type)) === StorageClass.Generic;
    const shares = sharesPointee(instruction);
    if (shares && instruction.type.kind === 'pointer') return this.pointerTo(operand, this.pointeeOf(instruction));
    const required = requiredPointee(owner.module.types, instruction, index);
    if (required) return this.pointerTo(operand, owner.typeId(required));
    const model = shares ? instruction.operands.find((other) => other.type.kind === 'pointer') : undefined;
    return this.pointerTo(operand, this.pointeeOf(model ?? operand));
  }
}

function refuseInexpressible(_: OpenClFunctionEmitter, { op }: Instruction): never {
  return unsupported(INEXPRESSIBLE[op] as string);
}

/** One emitter for an instruction on pointers, and another for the rest. */
function byOperand(ofPointers: Emitter<OpenClFunctionEmitter>, otherwise: Emitter): Emitter<OpenClFunctionEmitter> {
  return (emitter, instruction) =>
    (instruction.operands[0].type.kind === 'pointer' ? ofPointers : otherwise)(emitter, instruction);
}

function emitPointerCast(emitter: OpenClFunctionEmitter, instruction: Instruction): void {
  emitter.bind(instruction, emitter.idAs(instruction.operands[0], emitter.typeOf(instruction)));
}

function emitPointerToInteger(emitter: OpenClFunctionEmitter, instruction: Instruction): void {
  const [pointer] = instruction.operands;
  emitter.define(instruction, Op.ConvertPtrToU, emitter.pointerTo(pointer, emitter.pointeeOf(pointer)));
}

function emitBuiltIn(emitter: OpenClFunctionEmitter, instruction: Instruction): void {
  const variable = emitter.owner.builtInVariable(instruction.subop, emitter.typeOf(instruction));
  if (!emitter.facts.builtIns.includes(variable)) emitter.facts.builtIns.push(variable);
  emitter.define(instruction, Op.Load, variable);
}

const EMITTERS = withCommonEmitters<OpenClFunctionEmitter>({
  [Opcode.LandingPad]: refuseInexpressible,
  [Opcode.VaArg]: refuseInexpressible,
  [Opcode.ICmp]: byOperand(emitPointerCompare, emitIntegerCompare),
  [Opcode.BitCast]: byOperand(emitPointerCast, emitCast),
  [Opcode.Alloca]: emitAlloca,
  [Opcode.Load]: emitLoad,
  [Opcode.Store]: emitStore,
  [Opcode.GetElementPtr]: emitAddress,
  [Opcode.AddrSpaceCast]: emitPointerCast,
  [Opcode.PtrToInt]: emitPointerToInteger,
  [Opcode.Call]: emitCall,
  [Opcode.BuiltIn]: emitBuiltIn,
});

function controlOf(owner: OpenClModuleEmitter, fn: IrFunction): FunctionControl {
  const control = functionControlOf(fn);
  // Intel's driver gives wrong work-item ids to some functions that it may not inline.
  if (control === FunctionControl.DontInline && !fn.isKernel && owner.references.readsBuiltIn(fn))
    return FunctionControl.None;
  const isUnoptimized =
    fn.attributes.has('optnone') && owner.isFree(OperandKind.FunctionControl, FunctionControl.OptNoneEXT);
  return isUnoptimized ? control | FunctionControl.OptNoneEXT : control;
}

export function emitFunction(owner: OpenClModuleEmitter, fn: IrFunction): void {
  const { builder } = owner;
  const control = controlOf(owner, fn);
  const body = builder.beginFunction(owner.functionId(fn), owner.resultType(fn), owner.signatureOf(fn), control);
  const emitter = new OpenClFunctionEmitter(owner, fn, body);
  emitter.debug = owner.debug?.describeBody(fn);
  owner.facts.set(fn, emitter.facts);
  for (const argument of fn.arguments) body.parameter(emitter.typeOf(argument), emitter.id(argument));
  decorateSignature(emitter);
  emitBlocks(emitter);
  builder.endFunction(body);
}
