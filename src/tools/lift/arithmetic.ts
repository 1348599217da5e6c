// Arithmetic, comparisons and conversions.

import type { Instruction } from '../../ir/instruction.ts';
import { isIntegerBinary, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handler, Handlers } from './body.ts';
import { liftAsCall } from './builtin-calls.ts';
import { callIntrinsic } from './signatures.ts';

type Kind = Type['kind'];

/** The operand, which must be of this kind or a vector of it. */
function operand(step: FunctionLifter, index: number, kind: Kind): Value {
  const value = step.value(index);
  return scalarOf(value.type).kind === kind ? value : unsupported(`operand ${index + 1} has the wrong type`);
}

function pair(step: FunctionLifter, kind: Kind): Value[] {
  const left = operand(step, 0, kind);
  const right = step.value(1);
  return left.type === right.type ? [left, right] : unsupported('the operands have different types');
}

function binary(op: Opcode): Handler {
  const kind = isIntegerBinary(op) ? 'int' : 'float';
  return (step) => {
    const operands = pair(step, kind);
    return step.builder.emit(op, operands[0].type, operands);
  };
}

/** SPIR-V lets the amount have another width. */
function shift(op: Opcode): Handler {
  return (step) => {
    const [value, amount] = [operand(step, 0, 'int'), operand(step, 1, 'int')];
    if (laneCount(value.type) !== laneCount(amount.type)) unsupported('the operands differ in their number of lanes');
    return step.builder.emit(op, value.type, [value, step.builder.resize(amount, value.type)]);
  };
}

function compare(predicate: Predicate, kind: Kind = predicate >= Predicate.Eq ? 'int' : 'float'): Handler {
  return (step) => {
    const { builder } = step;
    const operands = pair(step, kind);
    const type = builder.types.shapedLike(operands[0].type, builder.types.i1);
    return builder.emit(kind === 'float' ? Opcode.FCmp : Opcode.ICmp, type, operands, predicate);
  };
}

function withConstant(op: Opcode, constant: number): Handler {
  return (step) => {
    const value = operand(step, 0, 'int');
    const other = step.builder.constants.of(value.type, constant);
    return step.builder.emit(op, value.type, op === Opcode.Sub ? [other, value] : [value, other]);
  };
}

/** The remainder with the sign of the divisor. */
function signedModulo(step: FunctionLifter): Value {
  const { builder } = step;
  const [left, right] = pair(step, 'int');
  const remainder = builder.binary(Opcode.SRem, left, right);
  const signsDiffer = builder.compare(Predicate.Slt, builder.xor(left, right), 0);
  const isOff = builder.and(signsDiffer, builder.compare(Predicate.Ne, remainder, 0));
  return builder.select(isOff, builder.add(remainder, right), remainder);
}

function floatModulo(step: FunctionLifter): Value {
  const { builder } = step;
  const [left, right] = pair(step, 'float');
  const remainder = builder.binary(Opcode.FRem, left, right);
  const integers = builder.types.shapedLike(left.type, builder.types.int(scalarBits(left.type)));
  // A constant has no intrinsics, so there the sign is copied through the bits.
  const sign = 1n << BigInt(scalarBits(left.type) - 1);
  const bitsOf = (value: Value, mask: bigint): Value => builder.and(builder.bitcast(value, integers), mask);
  const signed =
    step.spirv.opcode(step.at) === Op.SpecConstantOp
      ? builder.bitcast(builder.or(bitsOf(remainder, ~sign), bitsOf(right, sign)), left.type)
      : callIntrinsic(step, 'copysign', left.type, [remainder, right], [left.type]);
  const wrapped = builder.binary(Opcode.FAdd, remainder, right);
  return builder.select(builder.compare(Predicate.FOne, remainder, signed), wrapped, signed);
}

/** `narrowing` is the cast where the result is narrower. LLVM's casts neither saturate nor take a rounding mode. */
function convert(from: Kind, to: Kind, cast: Opcode, narrowing: Opcode = cast): Handler {
  return (step) => {
    const { type, id, builder } = step;
    const { annotations } = step.lifter;
    const value = operand(step, 0, from);
    const hasMode =
      step.lifter.isDecorated(id) &&
      (annotations.has(id, Decoration.SaturatedConversion) || annotations.has(id, Decoration.FPRoundingMode));
    if (hasMode) return liftAsCall(step);
    if (scalarOf(type).kind !== to || laneCount(type) !== laneCount(value.type))
      unsupported('it cannot convert to this type');
    if (value.type === type) return value;
    const growth = scalarBits(type) - scalarBits(value.type);
    if (growth !== 0 || cast !== Opcode.FPExt) return builder.emit(growth < 0 ? narrowing : cast, type, [value]);
    // Between half and bfloat.
    const wide = builder.emit(Opcode.FPExt, builder.types.shapedLike(type, builder.types.f32), [value]);
    return builder.emit(Opcode.FPTrunc, type, [wide]);
  };
}

function bitcast(step: FunctionLifter): Value | undefined {
  const { builder, type } = step;
  const { layout, types } = builder.module;
  const value = step.value(0);
  if (value.type === type) return value;
  if (type.kind === 'target' || value.type.kind === 'target') return liftAsCall(step);
  const [fromPointer, toPointer] = [value.type, type].map((side) => addressSpaceOf(side) >= 0);
  const isPlain = (side: Type): boolean => scalarBits(side) > 0 || addressSpaceOf(side) >= 0;
  if (!isPlain(type) || !isPlain(value.type)) unsupported('it casts only numbers and pointers');
  if (fromPointer && toPointer) return builder.emit(Opcode.AddrSpaceCast, type, [value]);
  const addresses = (side: Type): Type => types.shapedLike(side, types.int(layout.pointerBits()));
  if (fromPointer && type.kind === 'int') return builder.emit(Opcode.PtrToInt, type, [value]);
  if (toPointer && value.type.kind === 'int') return builder.emit(Opcode.IntToPtr, type, [value]);
  if (layout.bitsOf(type) !== layout.bitsOf(value.type)) unsupported('the types differ in size');
  if (toPointer) return builder.emit(Opcode.IntToPtr, type, [builder.bitcast(value, addresses(type))]);
  return builder.bitcast(fromPointer ? builder.emit(Opcode.PtrToInt, addresses(value.type), [value]) : value, type);
}

function timesScalar(step: FunctionLifter): Value {
  const vector = operand(step, 0, 'float');
  if (step.value(1).type !== scalarOf(vector.type)) unsupported('the scalar is not of the type of the lanes');
  return step.builder.binary(Opcode.FMul, vector, step.builder.splat(step.value(1), vector.type));
}

function select(step: FunctionLifter): Instruction {
  const operands = step.values(0);
  const [condition, whenTrue, whenFalse] = operands;
  const fits = condition.type.kind !== 'vector' || laneCount(condition.type) === laneCount(whenTrue.type);
  if (!whenFalse || scalarBits(condition.type) !== 1 || whenTrue.type !== whenFalse.type || !fits)
    unsupported('its operands have the wrong types');
  return step.builder.emit(Opcode.Select, whenTrue.type, operands);
}

function intrinsic(name: string, kind: Kind): Handler {
  return (step) => callIntrinsic(step, name, step.type, step.values(0), [operand(step, 0, kind).type]);
}

/** Arithmetic on a cooperative matrix has no instruction in LLVM. */
function unlessOpaque([ops, handler]: Handlers[number]): Handlers[number] {
  return [ops, (step) => (step.type.kind === 'target' && step.op !== Op.Select ? liftAsCall(step) : handler(step))];
}

const OPERATIONS: Handlers = [
  [Op.IAdd, binary(Opcode.Add)],
  [Op.ISub, binary(Opcode.Sub)],
  [Op.IMul, binary(Opcode.Mul)],
  [Op.UDiv, binary(Opcode.UDiv)],
  [Op.SDiv, binary(Opcode.SDiv)],
  [Op.UMod, binary(Opcode.URem)],
  [Op.SRem, binary(Opcode.SRem)],
  [Op.SMod, signedModulo],
  [Op.FAdd, binary(Opcode.FAdd)],
  [Op.FSub, binary(Opcode.FSub)],
  [Op.FMul, binary(Opcode.FMul)],
  [Op.FDiv, binary(Opcode.FDiv)],
  [Op.FRem, binary(Opcode.FRem)],
  [Op.FMod, floatModulo],
  [Op.SNegate, withConstant(Opcode.Sub, 0)],
  [Op.FNegate, (step) => step.builder.emit(Opcode.FNeg, step.value(0).type, [operand(step, 0, 'float')])],
  [Op.VectorTimesScalar, timesScalar],
  [[Op.Not, Op.LogicalNot], withConstant(Opcode.Xor, -1)],
  [[Op.BitwiseAnd, Op.LogicalAnd], binary(Opcode.And)],
  [[Op.BitwiseOr, Op.LogicalOr], binary(Opcode.Or)],
  [Op.BitwiseXor, binary(Opcode.Xor)],
  [Op.ShiftLeftLogical, shift(Opcode.Shl)],
  [Op.ShiftRightLogical, shift(Opcode.LShr)],
  [Op.ShiftRightArithmetic, shift(Opcode.AShr)],
  [Op.BitReverse, intrinsic('bitreverse', 'int')],
  [Op.FmaKHR, intrinsic('fma', 'float')],
  [Op.ExpectKHR, intrinsic('expect', 'int')],
  [Op.ArithmeticFenceEXT, intrinsic('arithmetic.fence', 'float')],
  [Op.Select, select],
  [[Op.IEqual, Op.LogicalEqual], compare(Predicate.Eq)],
  [[Op.INotEqual, Op.LogicalNotEqual], compare(Predicate.Ne)],
  [Op.PtrEqual, compare(Predicate.Eq, 'pointer')],
  [Op.PtrNotEqual, compare(Predicate.Ne, 'pointer')],
  [Op.UGreaterThan, compare(Predicate.Ugt)],
  [Op.UGreaterThanEqual, compare(Predicate.Uge)],
  [Op.ULessThan, compare(Predicate.Ult)],
  [Op.ULessThanEqual, compare(Predicate.Ule)],
  [Op.SGreaterThan, compare(Predicate.Sgt)],
  [Op.SGreaterThanEqual, compare(Predicate.Sge)],
  [Op.SLessThan, compare(Predicate.Slt)],
  [Op.SLessThanEqual, compare(Predicate.Sle)],
  [Op.FOrdEqual, compare(Predicate.FOeq)],
  [[Op.FOrdNotEqual, Op.LessOrGreater], compare(Predicate.FOne)],
  [Op.FOrdLessThan, compare(Predicate.FOlt)],
  [Op.FOrdLessThanEqual, compare(Predicate.FOle)],
  [Op.FOrdGreaterThan, compare(Predicate.FOgt)],
  [Op.FOrdGreaterThanEqual, compare(Predicate.FOge)],
  [Op.FUnordEqual, compare(Predicate.FUeq)],
  [Op.FUnordNotEqual, compare(Predicate.FUne)],
  [Op.FUnordLessThan, compare(Predicate.FUlt)],
  [Op.FUnordLessThanEqual, compare(Predicate.FUle)],
  [Op.FUnordGreaterThan, compare(Predicate.FUgt)],
  [Op.FUnordGreaterThanEqual, compare(Predicate.FUge)],
  [Op.Ordered, compare(Predicate.FOrd)],
  [Op.Unordered, compare(Predicate.FUno)],
  [Op.UConvert, convert('int', 'int', Opcode.ZExt, Opcode.Trunc)],
  [Op.SConvert, convert('int', 'int', Opcode.SExt, Opcode.Trunc)],
  [Op.FConvert, convert('float', 'float', Opcode.FPExt, Opcode.FPTrunc)],
  [Op.ConvertFToU, convert('float', 'int', Opcode.FPToUI)],
  [Op.ConvertFToS, convert('float', 'int', Opcode.FPToSI)],
  [Op.ConvertUToF, convert('int', 'float', Opcode.UIToFP)],
  [Op.ConvertSToF, convert('int', 'float', Opcode.SIToFP)],
  [Op.ConvertPtrToU, convert('pointer', 'int', Opcode.PtrToInt)],
  [Op.ConvertUToPtr, convert('int', 'pointer', Opcode.IntToPtr)],
  [
    [Op.PtrCastToGeneric, Op.GenericCastToPtr, Op.PtrCastToCrossWorkgroupINTEL, Op.CrossWorkgroupCastToPtrINTEL],
    convert('pointer', 'pointer', Opcode.AddrSpaceCast),
  ],
];

export const ARITHMETIC: Handlers = [...OPERATIONS.map(unlessOpaque), [Op.Bitcast, bitcast]];
