// SPIR-V's bool is no integer: it has logic, equality and selection only. Every other use of `i1` is put in those terms.

import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isBitwise, isIntegerBinary, Opcode, Predicate } from '../../ir/opcode.ts';
import { isBool, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

function holdsBools({ type }: Value): boolean {
  return isBool(scalarOf(type));
}

export function usesBoolAsInteger(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (isIntegerBinary(op) && !isBitwise(op)) return holdsBools(instruction);
  switch (op) {
    case Opcode.FPToUI:
    case Opcode.FPToSI:
    case Opcode.PtrToInt:
      return holdsBools(instruction);
    case Opcode.ICmp:
      return instruction.subop > Predicate.Ne && holdsBools(operands[0]);
    case Opcode.ExtractElement:
    case Opcode.InsertElement:
      return holdsBools(operands[operands.length - 1]);
    case Opcode.Switch:
    case Opcode.IntToPtr:
    case Opcode.Alloca:
    case Opcode.GetElementPtr:
      return operands.some(holdsBools);
    default:
      return false;
  }
}

/** The only defined divisor is `true`, and the only defined shift is by zero. */
function arithmetic(builder: Builder, op: Opcode, [left, right]: readonly Value[]): Value {
  if (op === Opcode.Add || op === Opcode.Sub) return builder.xor(left, right);
  if (op === Opcode.Mul) return builder.and(left, right);
  return op === Opcode.URem || op === Opcode.SRem ? builder.constants.zero(left.type) : left;
}

/** Signed, `true` is -1 and so the smaller. */
function order(builder: Builder, predicate: Predicate, operands: readonly Value[]): Value {
  const leftMustBeTrue = [Predicate.Ugt, Predicate.Uge, Predicate.Slt, Predicate.Sle].includes(predicate);
  const [high, low] = leftMustBeTrue ? operands : operands.toReversed();
  const isStrict = (predicate - Predicate.Ugt) % 2 === 0;
  return builder.binary(isStrict ? Opcode.And : Opcode.Or, high, builder.not(low));
}

export function lowerBoolUse(instruction: Instruction, builder: Builder): Value | undefined {
  const { op, type, operands } = instruction;
  const { types } = builder;
  if (isIntegerBinary(op) && !isBitwise(op)) return arithmetic(builder, op, operands);
  if (op === Opcode.ICmp) return order(builder, instruction.subop, operands);
  if (op === Opcode.FPToUI || op === Opcode.FPToSI || op === Opcode.PtrToInt) {
    return builder.resize(builder.cast(op, operands[0], types.shapedLike(type, types.i32)), type);
  }
  const isLaneAccess = op === Opcode.ExtractElement || op === Opcode.InsertElement;
  instruction.operands = operands.map((operand, index) =>
    holdsBools(operand) && (!isLaneAccess || index === operands.length - 1)
      ? builder.resize(operand, types.shapedLike(operand.type, types.i32), op === Opcode.GetElementPtr)
      : operand,
  );
  return undefined;
}
