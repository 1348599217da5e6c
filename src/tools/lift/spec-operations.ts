// OpSpecConstantOp. LLVM has few constant expressions, so the operation is lifted as instructions, which are then
// evaluated.
import { type Constant, type ConstantTable, isConstant, isUndefined } from '../../ir/constant.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import { foldBinary, foldCast, foldCompare } from '../../ir/fold.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { IrFunction } from '../../ir/module.ts';
import { isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, memberCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { FunctionLifter } from './body.ts';
import type { Lifter } from './lifter.ts';

const FLOAT_OPERATIONS: Partial<Record<Opcode, (left: number, right: number) => number>> = {
  [Opcode.FAdd]: (left, right) => left + right,
  [Opcode.FSub]: (left, right) => left - right,
  [Opcode.FMul]: (left, right) => left * right,
  [Opcode.FDiv]: (left, right) => left / right,
  [Opcode.FRem]: (left, right) => left % right,
  [Opcode.FNeg]: (value) => -value,
  [Opcode.FPExt]: (value) => value,
  [Opcode.FPTrunc]: (value) => value,
};

/** What LLVM keeps as an expression, for addresses. */
const EXPRESSIONS: readonly Opcode[] = [
  Opcode.GetElementPtr,
  Opcode.AddrSpaceCast,
  Opcode.PtrToInt,
  Opcode.IntToPtr,
  Opcode.BitCast,
  Opcode.Trunc,
  Opcode.Add,
  Opcode.Sub,
  Opcode.Xor,
];

function foldFloats(
  constants: ConstantTable,
  { op, subop }: Instruction,
  type: Type,
  [left, right]: number[],
): Value | undefined {
  if (op === Opcode.FPToSI || op === Opcode.FPToUI) {
    return Number.isFinite(left) ? constants.of(type, Math.trunc(left)) : constants.poison(type);
  }
  // A predicate's bits are the outcomes that make it true: equal, greater, less and unordered.
  const outcome = left === right ? 1 : left > right ? 2 : left < right ? 4 : 8;
  if (op === Opcode.FCmp) return constants.bool((subop & outcome) !== 0);
  const result = FLOAT_OPERATIONS[op]?.(left, right);
  return result === undefined ? undefined : constants.of(type, result);
}

function foldScalar(
  constants: ConstantTable,
  instruction: Instruction,
  type: Type,
  operands: Constant[],
): Value | undefined {
  const { op, subop } = instruction;
  const [first, second] = operands;
  if (op === Opcode.Select) return first.kind === 'int' ? operands[first.value ? 1 : 2] : undefined;
  if (operands.some(isUndefined)) return constants.undef(type);
  if (op === Opcode.ICmp) return foldCompare(constants, subop, first, second);
  if (first.kind === 'int' && op === Opcode.UIToFP) return constants.of(type, first.value);
  if (first.kind === 'int' && op === Opcode.SIToFP) return constants.of(type, first.signed);
  if (first.kind === 'null' && op === Opcode.PtrToInt) return constants.zero(type);
  const numbers = operands.flatMap((operand) =>
    operand.kind === 'float' ? decodeFloat(operand.type, operand.bits) : [],
  );
  if (numbers.length === operands.length && op !== Opcode.BitCast)
    return foldFloats(constants, instruction, type, numbers);
  if (isCast(op)) return foldCast(constants, op, first, type);
  if (!isBinary(op)) return undefined;
  const dividesByZero = first.kind === 'int' && second.kind === 'int' ? constants.poison(type) : undefined;
  return foldBinary(constants, op, first, second) ?? dividesByZero;
}

class Evaluator {
  private readonly constants: ConstantTable;
  private readonly results = new Map<Value, Constant>();

  constructor(constants: ConstantTable) {
    this.constants = constants;
  }

  valueOf(value: Value): Constant {
    return isConstant(value) ? value : (this.results.get(value) ?? unsupported('this operation is not a constant'));
  }

  run(instruction: Instruction): void {
    const { op, type, operands } = instruction;
    const values = operands.map((operand) => this.valueOf(operand));
    const folded = this.fold(instruction, values);
    if (!folded && !EXPRESSIONS.includes(op)) unsupported('LLVM has no constant for this operation');
    this.results.set(instruction, folded ?? this.constants.expression(op, type, values, instruction));
  }

  private member(composite: Constant, index: number): Constant {
    return this.constants.member(composite, index) ?? unsupported('this constant has no such member');
  }

  private replaced(composite: Constant, [index, ...path]: readonly number[], value: Constant): Constant {
    if (index === undefined) return value;
    const members = Array.from({ length: memberCount(composite.type) }, (_, at) => this.member(composite, at));
    members[index] = this.replaced(this.member(composite, index), path, value);
    return this.constants.composite(composite.type, members);
  }

  private fold(instruction: Instruction, operands: Constant[]): Constant | undefined {
    const { constants } = this;
    const { op, type, indices } = instruction;
    const [first, second] = operands;
    const lane = operands[operands.length - 1];
    const path = indices.length > 0 || lane.kind !== 'int' ? indices : [lane.signed];
    const lanes = laneCount(first.type);
    switch (op) {
      case Opcode.ExtractElement:
      case Opcode.ExtractValue:
        return path.reduce((whole, index) => this.member(whole, index), first);
      case Opcode.InsertElement:
      case Opcode.InsertValue:
        return this.replaced(first, path, second);
      case Opcode.ShuffleVector: {
        const pick = (index: number): Constant =>
          index < 0 ? constants.poison(scalarOf(type)) : this.member(index < lanes ? first : second, index % lanes);
        return constants.composite(type, indices.map(pick));
      }
      default:
        return this.foldLanes(instruction, operands);
    }
  }

  private foldLanes(instruction: Instruction, operands: Constant[]): Constant | undefined {
    const { constants } = this;
    const { op, type } = instruction;
    if (op === Opcode.GetElementPtr || laneCount(operands[operands.length - 1].type) !== laneCount(type))
      return undefined;
    if (type.kind !== 'vector') return foldScalar(constants, instruction, type, operands) as Constant | undefined;
    const lanes = Array.from({ length: type.length }, (_, lane) => {
      const scalars = operands.map((operand) =>
        operand.type.kind === 'vector' ? this.member(operand, lane) : operand,
      );
      return foldScalar(constants, instruction, type.element, scalars) as Constant | undefined;
    });
    return lanes.includes(undefined) ? undefined : constants.composite(type, lanes as Constant[]);
  }
}

export function evaluateSpecConstantOp(lifter: Lifter, at: number): Constant {
  const { types, constants } = lifter.module;
  const scratch = new FunctionLifter(
    lifter,
    new IrFunction('', types.pointer(0), types.function(types.void, [])),
    at,
    at,
  );
  const result = scratch.liftConstant(at);
  const evaluator = new Evaluator(constants);
  for (const instruction of scratch.builder.block.instructions) evaluator.run(instruction);
  return evaluator.valueOf(result);
}
