// Variables, loads, stores, copies and addresses.
import { metadataNode } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, memberCount, memberType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemoryAccess, Op, OperandKind } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handler, Handlers } from './body.ts';
import { liftAsCall, loadBuiltIn } from './builtin-calls.ts';
import { attach } from './decorations.ts';
import { variableOperands } from './globals.ts';
import { powerOfTwoIn } from './lifter.ts';
import { callIntrinsic } from './signatures.ts';
import { isSized } from './types.ts';

function pointerAt(step: FunctionLifter, index: number): Value {
  const pointer = step.value(index);
  return pointer.type.kind === 'pointer' ? pointer : unsupported(`operand ${index + 1} is not a pointer`);
}

function sized(type: Type): Type {
  return isSized(type) ? type : unsupported('memory cannot hold this type');
}

function allocate(step: FunctionLifter, type: Type, count: Value): Instruction {
  const { builder, lifter } = step;
  const slot = builder.emit(Opcode.Alloca, builder.types.pointer(AddressSpace.Private), [count]);
  slot.elementType = sized(type);
  slot.align = lifter.alignmentOf(step.id) || builder.module.layout.alignOf(type);
  return slot;
}

function variable(step: FunctionLifter): Value {
  const { valueType, initializer } = variableOperands(step.lifter, step.at);
  const slot = allocate(step, valueType, step.builder.constants.i32(1));
  if (initializer !== undefined) step.builder.store(step.valueOf(initializer), slot, slot.align);
  return slot;
}

/** From the memory operands that start at `index`; 0 where they give none. */
export function alignmentAt(step: FunctionLifter, index: number): number {
  return index < step.count && step.word(index) & MemoryAccess.Aligned ? powerOfTwoIn(step.word(index + 1)) : 0;
}

function withAccess(step: FunctionLifter, instruction: Instruction, index: number): Instruction {
  if (index >= step.count) return instruction;
  const mask = step.word(index);
  instruction.align = alignmentAt(step, index) || instruction.align;
  if (mask & MemoryAccess.Volatile) instruction.flags |= Flag.Volatile;
  if (mask & MemoryAccess.Nontemporal)
    attach(instruction, 'nontemporal', metadataNode([step.builder.constants.i32(1)]));
  return instruction;
}

function load(step: FunctionLifter): Value {
  const builtIn = step.lifter.builtIns.get(step.word(0));
  if (builtIn !== undefined && !step.lifter.options.keepsBuiltInVariables) return loadBuiltIn(step, builtIn);
  return withAccess(step, step.builder.load(sized(step.type), pointerAt(step, 0)), 1);
}

/** `access` is where the memory operands start: the target's, and then perhaps the source's own. */
function copy(step: FunctionLifter, size: Value, access: number): Value {
  const { builder, spirv } = step;
  const [target, source] = [pointerAt(step, 0), pointerAt(step, 1)];
  const second = spirv.kinds.subarray(step.first + access + 1, step.end).indexOf(OperandKind.MemoryAccess);
  const isVolatile = access < step.count && (step.word(access) & MemoryAccess.Volatile) !== 0;
  const args = [target, source, size, builder.constants.bool(isVolatile)];
  if (size.type.kind !== 'int') unsupported('the size is not an integer');
  const call = callIntrinsic(step, 'memcpy', builder.types.void, args, [target.type, source.type, size.type]);
  const aligns = [access, second < 0 ? access : access + 1 + second].map((index) => alignmentAt(step, index));
  const parameters = aligns.map((align) => new Map(align ? [['align', align]] : []));
  call.attributes = { function: new Map(), result: new Map(), parameters };
  return call;
}

function sizeOf({ builder }: FunctionLifter, type: Type, asType: Type): Value {
  return asType.kind === 'int'
    ? builder.constants.int(asType, builder.module.layout.sizeOf(sized(type)))
    : unsupported('its result must be an integer');
}

function copyWhole(step: FunctionLifter): Value {
  const isTargetTyped = step.lifter.pointeeId(step.spirv.typeOf(step.word(0))) !== 0;
  return copy(step, sizeOf(step, step.pointee(isTargetTyped ? 0 : 1), step.builder.types.i64), 2);
}

/** An untyped chain starts with its base type. Without an element index, the first index goes into the pointee. */
function accessChain(isUntyped: boolean, hasElement: boolean, flags: number): Handler {
  return (step) => {
    const { builder } = step;
    const base = pointerAt(step, Number(isUntyped));
    const elementType = sized(isUntyped ? step.lifter.type(step.word(0)) : step.pointee(0));
    const indices = [...(hasElement ? [] : [builder.constants.i32(0)]), ...step.values(isUntyped ? 2 : 1)];
    let type = elementType;
    for (let position = 0; position < indices.length; position++) {
      const index = indices[position];
      if (index.type.kind !== 'int') unsupported('an index must be an integer');
      if (position === 0) continue;
      if (type.kind === 'target') return liftAsCall(step);
      const member =
        type.kind === 'struct' ? step.lifter.integer(step.word(position + step.count - indices.length)) : 0;
      if (member >= memberCount(type) && type.kind !== 'array') unsupported(`index ${position} leads nowhere`);
      if (type.kind === 'struct') indices[position] = builder.constants.i32(member);
      type = memberType(type, member);
    }
    const address = builder.emit(Opcode.GetElementPtr, base.type, [base, ...indices]);
    address.elementType = elementType;
    address.flags = flags;
    return address;
  };
}

function pointerDifference(step: FunctionLifter): Value {
  const { builder, type } = step;
  const isTyped = step.lifter.pointeeId(step.spirv.typeOf(step.word(0))) !== 0;
  const stride = sizeOf(step, isTyped ? step.pointee(0) : builder.types.i8, type);
  const [left, right] = [0, 1].map((index) => builder.emit(Opcode.PtrToInt, type, [pointerAt(step, index)]));
  return builder.binary(Opcode.SDiv, builder.sub(left, right), stride);
}

/** LLVM marks only whole allocas. */
function lifetime(name: string): Handler {
  return (step) => {
    const { builder } = step;
    const pointer = pointerAt(step, 0);
    if (pointer.kind !== 'instruction' || pointer.op !== Opcode.Alloca) return undefined;
    const size = builder.constants.int(builder.types.i64, step.word(1) || -1);
    return callIntrinsic(step, name, builder.types.void, [size, pointer], [pointer.type]);
  };
}

export const MEMORY: Handlers = [
  [[Op.Variable, Op.UntypedVariableKHR], variable],
  [
    Op.VariableLengthArrayINTEL,
    (step) => allocate(step, step.lifter.pointee(step.spirv.resultType(step.at)), step.value(0)),
  ],
  [Op.UntypedVariableLengthArrayINTEL, (step) => allocate(step, step.lifter.type(step.word(0)), step.value(1))],
  [Op.SaveMemoryINTEL, (step) => callIntrinsic(step, 'stacksave', step.type, [], [step.type])],
  [
    Op.RestoreMemoryINTEL,
    (step) => callIntrinsic(step, 'stackrestore', step.type, step.values(0), [pointerAt(step, 0).type]),
  ],
  [Op.Load, load],
  [Op.Store, (step) => withAccess(step, step.builder.store(step.value(1), pointerAt(step, 0)), 2)],
  [Op.CopyMemory, copyWhole],
  [Op.CopyMemorySized, (step) => copy(step, step.value(2), 3)],
  [Op.AccessChain, accessChain(false, false, 0)],
  [Op.InBoundsAccessChain, accessChain(false, false, Flag.InBounds)],
  [Op.PtrAccessChain, accessChain(false, true, 0)],
  [Op.InBoundsPtrAccessChain, accessChain(false, true, Flag.InBounds)],
  [Op.UntypedAccessChainKHR, accessChain(true, false, 0)],
  [Op.UntypedInBoundsAccessChainKHR, accessChain(true, false, Flag.InBounds)],
  [Op.UntypedPtrAccessChainKHR, accessChain(true, true, 0)],
  [Op.UntypedInBoundsPtrAccessChainKHR, accessChain(true, true, Flag.InBounds)],
  [Op.PtrDiff, pointerDifference],
  [Op.SizeOf, (step) => sizeOf(step, step.lifter.pointee(step.spirv.typeOf(step.word(0)) || step.word(0)), step.type)],
  [Op.LifetimeStart, lifetime('lifetime.start')],
  [Op.LifetimeStop, lifetime('lifetime.end')],
];
