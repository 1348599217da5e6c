// The modifiers that PTX's float instructions share: rounding, `.ftz`, `.sat` and `.relu`.
import { fractionBits } from '../../../ir/float-bits.ts';
import { Predicate } from '../../../ir/opcode.ts';
import { type FloatType, scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { bitsOf } from '../../../passes/intrinsics/float-fields.ts';
import type { Operation } from './operation.ts';

export const FLOAT = /^(b?f16(x2)?|f32|f64)$/;

/** SPIR-V's FPRoundingMode and two more, as library/cl/rounding.cl numbers them. */
export enum Rounding {
  NearestEven,
  TowardZero,
  Up,
  Down,
  NearestAway,
  ToOdd,
}

const ROUNDINGS = { rn: Rounding.NearestEven, rz: Rounding.TowardZero, rp: Rounding.Up, rm: Rounding.Down };

export function roundingOf(op: Operation): Rounding {
  return op.lookUp(ROUNDINGS, Rounding.NearestEven);
}

/** Under `.ftz`, a subnormal becomes a zero of its sign. */
export function flushIfAsked(op: Operation, value: Value): Value {
  if (!op.has('ftz')) return value;
  const { builder } = op;
  const bits = bitsOf(builder, value);
  const sign = 1n << BigInt(scalarBits(value.type) - 1);
  const exponentField = sign - (1n << BigInt(fractionBits(scalarOf(value.type) as FloatType)));
  const isTiny = builder.compare(Predicate.Eq, builder.and(bits, exponentField), 0);
  return builder.bitcast(builder.select(isTiny, builder.and(bits, sign), bits), value.type);
}

/** Under `.relu`, nothing is negative. */
export function rectifyIfAsked(op: Operation, value: Value): Value {
  return op.has('relu') ? op.builder.select(op.builder.compare(Predicate.FUgt, value, 0), value, 0) : value;
}

/** Under `.sat`, a value is limited to [0, 1], and NaN gives 0. */
export function saturateIfAsked(op: Operation, value: Value): Value {
  if (!op.has('sat')) return value;
  const { builder } = op;
  const lowered = builder.select(builder.compare(Predicate.FOlt, value, 1), value, 1);
  return builder.select(builder.compare(Predicate.FOgt, value, 0), lowered, 0);
}
