// The bytes of a value as another type, as a store and a load through little-endian memory would give them.
import type { Builder } from '../../ir/builder.ts';
import { isUndefined } from '../../ir/constant.ts';
import { Opcode } from '../../ir/opcode.ts';
import { addressSpaceOf, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

/** Whether a scalar or vector fills its bytes with bits that integers can carry. The functions below require it. */
export function hasWholeBytes(type: Type): boolean {
  const bits = scalarBits(type);
  return bits > 0 ? bits % 8 === 0 && bits !== 80 : addressSpaceOf(type) >= 0;
}

function integersLike({ module, types }: Builder, type: Type): Type {
  return types.shapedLike(type, types.int(module.layout.bitsOf(scalarOf(type))));
}

/** For a type of the same size. */
export function reinterpret(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (isUndefined(value)) return builder.constants.undef(type);
  const bits =
    addressSpaceOf(value.type) < 0 ? value : builder.cast(Opcode.PtrToInt, value, integersLike(builder, value.type));
  if (addressSpaceOf(type) < 0) return builder.bitcast(bits, type);
  return builder.cast(Opcode.IntToPtr, builder.bitcast(bits, integersLike(builder, type)), type);
}

/** Cuts each lane into equal parts; `count` is their number in all. */
export function splitEvenly(builder: Builder, value: Value, count: number): Value[] {
  if (count === 1) return [value];
  if (value.type.kind === 'vector') {
    return builder.members(value).flatMap((lane) => splitEvenly(builder, lane, count / laneCount(value.type)));
  }
  const bits = reinterpret(builder, value, integersLike(builder, value.type));
  const part = builder.types.int(scalarBits(bits.type) / count);
  return Array.from({ length: count }, (_, index) => builder.resize(builder.lshr(bits, index * part.bits), part));
}

/** The reverse of `splitEvenly`. */
export function joinEvenly(builder: Builder, parts: readonly Value[], type: Type): Value {
  if (parts.length === 1) return reinterpret(builder, parts[0], type);
  if (type.kind === 'vector') {
    const perLane = parts.length / type.length;
    const lanes = Array.from({ length: type.length }, (_, lane) =>
      joinEvenly(builder, parts.slice(lane * perLane, (lane + 1) * perLane), type.element),
    );
    return builder.compose(type, lanes);
  }
  const whole = integersLike(builder, type);
  const part = builder.types.int(scalarBits(whole) / parts.length);
  // A part that was never written must not spoil the others.
  const bits = parts.reduce((sum, value, index) => {
    if (isUndefined(value)) return sum;
    return builder.or(sum, builder.shl(builder.resize(reinterpret(builder, value, part), whole), index * part.bits));
  }, builder.constants.zero(whole));
  return reinterpret(builder, bits, type);
}
