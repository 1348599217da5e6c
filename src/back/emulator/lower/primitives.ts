// The operations that the math library takes for granted, in terms of what WebAssembly has. Integer division, which
// stops WebAssembly where its result is undefined, gives some number instead.
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { type Rewrite, rewriteFunction } from '../../../ir/rewrite.ts';
import { scalarBits, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { GlslStd, Op } from '../../../spirv/enums.generated.ts';
import { callHost } from '../host-calls.ts';

type Primitive = (builder: Builder, operands: readonly Value[], type: Type) => Value;

function glsl(builder: Builder, op: GlslStd, value: Value): Value {
  return builder.emit(Opcode.GlslStd, value.type, [value], op);
}

function extremum(keepsFirst: Predicate): Primitive {
  return (builder, [x, y]) => builder.select(builder.compare(keepsFirst, x, y), x, y);
}

/** A NaN gives way to a number, and the two zeros are ordered. */
function floatExtremum(keepsFirst: Predicate, onTie: Opcode): Primitive {
  return (builder, [x, y], type) => {
    const integers = builder.types.shapedLike(type, builder.types.int(scalarBits(type)));
    const tie = builder.binary(onTie, builder.bitcast(x, integers), builder.bitcast(y, integers));
    const isFirst = builder.or(builder.compare(keepsFirst, x, y), builder.compare(Predicate.FUno, y, y));
    return builder.select(
      builder.compare(Predicate.FOeq, x, y),
      builder.bitcast(tie, type),
      builder.select(isFirst, x, y),
    );
  };
}

function byHost(name: 'exp2' | 'log2' | 'sin' | 'cos' | 'tan'): Primitive {
  return (builder, operands, type) =>
    builder.mapLanes(type, operands, ([x]) => {
      const { f64 } = builder.types;
      return builder.cast(Opcode.FPTrunc, callHost(builder, name, f64, [builder.cast(Opcode.FPExt, x, f64)]), x.type);
    });
}

const unpackHalves: Primitive = (builder, [word], type) =>
  builder.mapLanes(type, [], (_, lane) => {
    const { i16, f16, f32 } = builder.types;
    return builder.cast(Opcode.FPExt, builder.bitcast(builder.resize(builder.lshr(word, 16 * lane), i16), f16), f32);
  });

const GLSL: Readonly<Partial<Record<GlslStd, Primitive>>> = {
  [GlslStd.SMin]: extremum(Predicate.Slt),
  [GlslStd.SMax]: extremum(Predicate.Sgt),
  [GlslStd.UMin]: extremum(Predicate.Ult),
  [GlslStd.UMax]: extremum(Predicate.Ugt),
  [GlslStd.NMin]: floatExtremum(Predicate.FOlt, Opcode.Or),
  [GlslStd.NMax]: floatExtremum(Predicate.FOgt, Opcode.And),
  [GlslStd.SAbs]: (builder, [x], type) =>
    builder.select(builder.compare(Predicate.Slt, x, 0), builder.sub(builder.constants.zero(type), x), x),
  [GlslStd.FindILsb]: (builder, [x], type) =>
    glsl(builder, GlslStd.FindUMsb, builder.and(x, builder.sub(builder.constants.zero(type), x))),
  [GlslStd.Fma]: (builder, [x, y, z]) => builder.binary(Opcode.FAdd, builder.binary(Opcode.FMul, x, y), z),
  [GlslStd.Fract]: (builder, [x]) => builder.binary(Opcode.FSub, x, glsl(builder, GlslStd.Floor, x)),
  [GlslStd.InverseSqrt]: (builder, [x], type) =>
    builder.binary(Opcode.FDiv, builder.constants.of(type, 1), glsl(builder, GlslStd.Sqrt, x)),
  [GlslStd.UnpackHalf2x16]: unpackHalves,
  [GlslStd.Exp2]: byHost('exp2'),
  [GlslStd.Log2]: byHost('log2'),
  [GlslStd.Sin]: byHost('sin'),
  [GlslStd.Cos]: byHost('cos'),
  [GlslStd.Tan]: byHost('tan'),
};

function comparison(predicate: Predicate): Primitive {
  return (builder, [x, y]) => builder.compare(predicate, x, y);
}

/** Swaps neighbouring bits, then pairs, and so on. */
const reverseBits: Primitive = (builder, [word]) =>
  [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce(
    (x, mask, step) =>
      builder.or(builder.and(builder.lshr(x, 2 ** step), mask), builder.shl(builder.and(x, mask), 2 ** step)),
    word,
  );

/** Shifts in two steps, so that a count of the whole width leaves nothing. */
function shifted(builder: Builder, op: Opcode, value: Value, count: Value): Value {
  const whole = builder.splat(builder.resize(count, scalarOf(value.type)), value.type);
  const half = builder.lshr(whole, 1);
  return builder.binary(op, builder.binary(op, value, half), builder.sub(whole, half));
}

function lowBits(builder: Builder, type: Type, count: Value): Value {
  return builder.not(shifted(builder, Opcode.Shl, builder.constants.of(type, -1), count));
}

function extractField(isSigned: boolean): Primitive {
  return (builder, [base, offset, count], type) => {
    const mask = lowBits(builder, type, count);
    const field = builder.and(shifted(builder, Opcode.LShr, base, offset), mask);
    const sign = builder.xor(mask, builder.lshr(mask, 1));
    return isSigned ? builder.sub(builder.xor(field, sign), sign) : field;
  };
}

const insertField: Primitive = (builder, [base, field, offset, count], type) => {
  const mask = shifted(builder, Opcode.Shl, lowBits(builder, type, count), offset);
  return builder.or(
    builder.and(base, builder.not(mask)),
    builder.and(shifted(builder, Opcode.Shl, field, offset), mask),
  );
};

/** The sum is exact in twice the result's width. */
function integerDot(signs: readonly boolean[], saturates: boolean): Primitive {
  return (builder, [left, right, addend], type) => {
    const { types } = builder;
    const bits = scalarBits(type);
    const wide = types.int(saturates ? Math.max(64, 2 * bits) : bits);
    const [xs, ys] = [left, right].map((factor, side) =>
      builder
        .members(factor.type.kind === 'int' ? builder.bitcast(factor, types.vector(types.i8, 4)) : factor)
        .map((lane) => builder.resize(lane, wide, signs[side])),
    );
    const sum = xs.map((x, lane) => builder.mul(x, ys[lane])).reduce((total, term) => builder.add(total, term));
    if (!saturates) return sum;
    const total = builder.add(sum, builder.resize(addend, wide, signs[0]));
    const end = 1n << BigInt(signs[0] ? bits - 1 : bits);
    const [least, most] = [signs[0] ? -end : 0n, end - 1n].map((limit) => builder.constants.int(wide, limit));
    const raised = extremum(Predicate.Sgt)(builder, [total, least], wide);
    return builder.resize(extremum(Predicate.Slt)(builder, [raised, most], wide), type);
  };
}

const CORE: Readonly<Partial<Record<Op, Primitive>>> = {
  [Op.FOrdEqual]: comparison(Predicate.FOeq),
  [Op.FOrdNotEqual]: comparison(Predicate.FOne),
  [Op.FUnordNotEqual]: comparison(Predicate.FUne),
  [Op.FOrdGreaterThan]: comparison(Predicate.FOgt),
  [Op.FOrdGreaterThanEqual]: comparison(Predicate.FOge),
  [Op.FOrdLessThan]: comparison(Predicate.FOlt),
  [Op.FOrdLessThanEqual]: comparison(Predicate.FOle),
  [Op.IsNan]: (builder, [x]) => builder.compare(Predicate.FUno, x, x),
  [Op.IsInf]: (builder, [x]) => builder.compare(Predicate.FOeq, glsl(builder, GlslStd.FAbs, x), Infinity),
  [Op.BitReverse]: reverseBits,
  [Op.BitFieldInsert]: insertField,
  [Op.BitFieldSExtract]: extractField(true),
  [Op.BitFieldUExtract]: extractField(false),
  [Op.SDot]: integerDot([true, true], false),
  [Op.UDot]: integerDot([false, false], false),
  [Op.SUDot]: integerDot([true, false], false),
  [Op.SDotAccSat]: integerDot([true, true], true),
  [Op.UDotAccSat]: integerDot([false, false], true),
  [Op.SUDotAccSat]: integerDot([true, false], true),
};

const BUILTINS = opcodeSet(Opcode.GlslStd, Opcode.Spirv);
export const DIVISIONS = opcodeSet(Opcode.UDiv, Opcode.SDiv, Opcode.URem, Opcode.SRem);

export function lowerPrimitives(module: Module, fn: IrFunction): void {
  const lower: Rewrite = ({ op, subop, operands, type }, builder) =>
    (op === Opcode.Spirv ? CORE[subop as Op] : GLSL[subop as GlslStd])?.(builder, operands, type);
  rewriteFunction(module, fn, lower, BUILTINS);
}

function guardDivision({ op, type, operands }: Instruction, builder: Builder): undefined {
  const [dividend, divisor] = operands;
  if (divisor.kind === 'int' && divisor.signed !== 0 && divisor.signed !== -1) return;
  const overflows = (): Value =>
    builder.and(
      builder.compare(Predicate.Eq, divisor, -1),
      builder.compare(Predicate.Eq, dividend, 1n << BigInt(scalarBits(type) - 1)),
    );
  const isZero = builder.compare(Predicate.Eq, divisor, 0);
  operands[1] = builder.select(
    op === Opcode.SDiv ? builder.or(isZero, overflows()) : isZero,
    builder.constants.of(type, 1),
    divisor,
  );
}

/** Requires legal types. */
export function guardDivisions(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, guardDivision, DIVISIONS);
}
