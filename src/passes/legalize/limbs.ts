// Arithmetic on an integer that is a list of limbs of one type, lowest first. Results wrap at the limbs' total width.
import type { Builder } from '../../ir/builder.ts';
import { isZero } from '../../ir/constant.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';

export type Limbs = readonly Value[];

/** `op` is `add` or `sub`. */
export function addLimbs(builder: Builder, op: Opcode, left: Limbs, right: Limbs): Value[] {
  const wrapped = (before: Value, operand: Value, after: Value): Value => {
    if (isZero(operand) || (op === Opcode.Add && isZero(before))) return builder.constants.bool(false);
    return op === Opcode.Add
      ? builder.compare(Predicate.Ult, after, before)
      : builder.compare(Predicate.Ult, before, operand);
  };
  let carry: Value = builder.constants.zero(left[0].type);
  return left.map((limb, index) => {
    const partial = builder.binary(op, limb, right[index]);
    const result = builder.binary(op, partial, carry);
    if (index < left.length - 1) {
      carry = builder.resize(
        builder.or(wrapped(limb, right[index], partial), wrapped(partial, carry, result)),
        limb.type,
      );
    }
    return result;
  });
}

/** The upper half of a product of two limbs, from the products of their halves. */
function multiplyHigh(builder: Builder, left: Value, right: Value): Value {
  const half = scalarBits(left.type) / 2;
  const low = (value: Value): Value => builder.and(value, 2 ** half - 1);
  const high = (value: Value): Value => builder.lshr(value, half);
  const [leftLow, leftHigh, rightLow, rightHigh] = [low(left), high(left), low(right), high(right)];
  const first = builder.add(builder.mul(leftHigh, rightLow), high(builder.mul(leftLow, rightLow)));
  const second = builder.add(builder.mul(leftLow, rightHigh), low(first));
  return builder.add(builder.add(builder.mul(leftHigh, rightHigh), high(first)), high(second));
}

function multiplyHighAtOnce(builder: Builder, left: Value, right: Value): Value {
  return builder.extract(
    builder.spirv(Op.UMulExtended, builder.types.struct([left.type, left.type]), [left, right]),
    1,
  );
}

export function multiplyLimbs(builder: Builder, left: Limbs, right: Limbs, hasWideMultiply: boolean): Value[] {
  const highOf = (limb: Value, factor: Value): Value =>
    hasWideMultiply && scalarBits(limb.type) === 32 && !isZero(limb) && !isZero(factor)
      ? multiplyHighAtOnce(builder, limb, factor)
      : multiplyHigh(builder, limb, factor);
  const zeros: Value[] = left.map(({ type }) => builder.constants.zero(type));
  return right.reduce((sum: Value[], factor, position) => {
    const row = (shift: number, product: (limb: Value) => Value): Value[] =>
      zeros.map((zero, index) => (index < shift ? zero : product(left[index - shift])));
    const lows = row(position, (limb) => builder.mul(limb, factor));
    const highs = row(position + 1, (limb) => highOf(limb, factor));
    return addLimbs(builder, Opcode.Add, addLimbs(builder, Opcode.Add, sum, lows), highs);
  }, zeros);
}

/** `amount` is one limb. Whole limbs move first, by each bit of their count; then the bits within them. */
export function shiftLimbs(builder: Builder, op: Opcode, value: Limbs, amount: Value): Value[] {
  if (value.length === 1) return [builder.binary(op, value[0], amount)];
  const bits = scalarBits(amount.type);
  const isLeft = op === Opcode.Shl;
  const [along, against] = isLeft ? [Opcode.Shl, Opcode.LShr] : [Opcode.LShr, Opcode.Shl];
  const fill =
    op === Opcode.AShr ? builder.ashr(value[value.length - 1], bits - 1) : builder.constants.zero(amount.type);
  // In this order bits move towards the front.
  let limbs = isLeft ? value.toReversed() : value;
  for (let step = 1; step < value.length; step *= 2) {
    const moves = builder.compare(Predicate.Ne, builder.and(amount, step * bits), 0);
    limbs = limbs.map((limb, index, all) => builder.select(moves, all[index + step] ?? fill, limb));
  }
  const within = builder.and(amount, bits - 1);
  const rest = builder.xor(within, bits - 1);
  // In two steps unless the amount is known, since a shift by the whole width would be poison.
  const spill = (limb: Value): Value =>
    rest.kind === 'int'
      ? builder.binary(against, limb, rest.value + 1n)
      : builder.binary(against, builder.binary(against, limb, 1), rest);
  const shifted = limbs.map((limb, index) =>
    isZero(within) ? limb : builder.or(builder.binary(along, limb, within), spill(limbs[index + 1] ?? fill)),
  );
  return isLeft ? shifted.reverse() : shifted;
}

/** The highest limbs that differ decide, and only the top one has a sign. */
export function compareLimbs(builder: Builder, predicate: Predicate, left: Limbs, right: Limbs): Value {
  const top = left.length - 1;
  const unsigned = predicate >= Predicate.Sgt ? predicate - Predicate.Sgt + Predicate.Ugt : predicate;
  return left
    .map((limb, index) => builder.compare(index === top ? predicate : unsigned, limb, right[index]))
    .reduce((below, outcome, index) => {
      if (predicate <= Predicate.Ne)
        return predicate === Predicate.Eq ? builder.and(below, outcome) : builder.or(below, outcome);
      return builder.select(builder.compare(Predicate.Eq, left[index], right[index]), below, outcome);
    });
}
