// Folding of integer operations whose result is known. Each function gives undefined when it is not.

import { type ConstantInt, type ConstantTable, isZero } from './constant.ts';
import { isCommutative, isDivision, isIntegerBinary, isShift, Opcode, Predicate } from './opcode.ts';
import type { Type } from './type.ts';
import type { Value } from './value.ts';

function signedValue({ type, value }: ConstantInt): bigint {
  return BigInt.asIntN(type.bits, value);
}

function evaluate(op: Opcode, left: ConstantInt, right: ConstantInt): bigint | undefined {
  const a = left.value;
  const b = right.value;
  if (isDivision(op) && b === 0n) return undefined;
  if (isShift(op) && b >= left.type.bits) return 0n;
  switch (op) {
    case Opcode.Add:
      return a + b;
    case Opcode.Sub:
      return a - b;
    case Opcode.Mul:
      return a * b;
    case Opcode.UDiv:
      return a / b;
    case Opcode.SDiv:
      return signedValue(left) / signedValue(right);
    case Opcode.URem:
      return a % b;
    case Opcode.SRem:
      return signedValue(left) % signedValue(right);
    case Opcode.Shl:
      return a << b;
    case Opcode.LShr:
      return a >> b;
    case Opcode.AShr:
      return signedValue(left) >> b;
    case Opcode.And:
      return a & b;
    case Opcode.Or:
      return a | b;
    default:
      return a ^ b;
  }
}

/** `value op constant`, where the constant is the operation's identity or decides it. */
function foldIdentity(op: Opcode, value: Value, constant: Value): Value | undefined {
  if (isZero(constant)) {
    if (op === Opcode.Mul || op === Opcode.And) return constant;
    return isDivision(op) ? undefined : value;
  }
  if (constant.kind !== 'int') return undefined;
  if (constant.signed === 1 && (op === Opcode.Mul || op === Opcode.UDiv || op === Opcode.SDiv)) return value;
  if (constant.signed === -1 && op === Opcode.And) return value;
  return constant.signed === -1 && op === Opcode.Or ? constant : undefined;
}

export function foldBinary(constants: ConstantTable, op: Opcode, left: Value, right: Value): Value | undefined {
  if (!isIntegerBinary(op)) return undefined;
  const commutes = isCommutative(op);
  const known = foldIdentity(op, left, right) ?? (commutes ? foldIdentity(op, right, left) : undefined);
  if (known || left.kind !== 'int' || right.kind !== 'int') return known;
  const result = evaluate(op, left, right);
  return result === undefined ? undefined : constants.int(left.type, result);
}

export function foldCompare(
  constants: ConstantTable,
  predicate: Predicate,
  left: Value,
  right: Value,
): Value | undefined {
  if (left.kind !== 'int' || right.kind !== 'int') return undefined;
  if (predicate <= Predicate.Ne) return constants.bool((left === right) === (predicate === Predicate.Eq));
  const difference = predicate >= Predicate.Sgt ? signedValue(left) - signedValue(right) : left.value - right.value;
  const outcomes = [difference > 0n, difference >= 0n, difference < 0n, difference <= 0n];
  return constants.bool(outcomes[(predicate - Predicate.Ugt) % 4]);
}

export function foldCast(constants: ConstantTable, op: Opcode, value: Value, type: Type): Value | undefined {
  // A function under a bit cast may be called with another type than its own, which a direct call never has.
  if (value.type === type) return op === Opcode.BitCast && value.kind === 'function' ? undefined : value;
  if (value.kind === 'int' && type.kind === 'int') {
    return constants.int(type, op === Opcode.SExt ? signedValue(value) : value.value);
  }
  if (op !== Opcode.BitCast) return undefined;
  if (value.kind === 'int' && type.kind === 'float') return constants.floatFromBits(type, value.value);
  return value.kind === 'float' && type.kind === 'int' ? constants.int(type, value.bits) : undefined;
}
