// Operators, comparisons and conversions.
import { isZero } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isDivision, isShift, Opcode, Predicate } from '../../ir/opcode.ts';
import { isBool, laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { tabulated } from '../../support/arrays.ts';
import { membersOf } from './composites.ts';
import { call, type Expression, infix, literal, part, prefix, reinterpret } from './expression.ts';
import type { FunctionWriter } from './function-writer.ts';
import { isNan } from './helpers.ts';
import { invitesFolding } from './rounding.ts';
import { scalarName, shapedName } from './types.ts';

const OPERATORS: Readonly<Partial<Record<Opcode, string>>> = {
  [Opcode.Add]: '+',
  [Opcode.Sub]: '-',
  [Opcode.Mul]: '*',
  [Opcode.UDiv]: '/',
  [Opcode.SDiv]: '/',
  [Opcode.URem]: '%',
  [Opcode.Shl]: '<<',
  [Opcode.LShr]: '>>',
  [Opcode.And]: '&',
  [Opcode.Or]: '|',
  [Opcode.Xor]: '^',
  [Opcode.FAdd]: '+',
  [Opcode.FSub]: '-',
  [Opcode.FMul]: '*',
  [Opcode.FDiv]: '/',
};

const BOOLEAN_OPERATORS: Readonly<Partial<Record<Opcode, string>>> = {
  [Opcode.And]: '&',
  [Opcode.Mul]: '&',
  [Opcode.Or]: '|',
  [Opcode.Xor]: '!=',
  [Opcode.Add]: '!=',
  [Opcode.Sub]: '!=',
};

/** In the order of `Predicate`, from `Eq`. */
const INTEGER_COMPARISONS = ['==', '!=', '>', '>=', '<', '<=', '>', '>=', '<', '<='];
/** From `FOeq`. */
const FLOAT_COMPARISONS = ['==', '>', '>=', '<', '<='];

export function asSigned(value: Expression, type: Type): Expression {
  return reinterpret(value, shapedName(type, 'u32'), shapedName(type, 'i32'));
}

export function fromSigned(value: Expression, type: Type): Expression {
  return reinterpret(value, shapedName(type, 'i32'), shapedName(type, 'u32'));
}

export function numberOf(writer: FunctionWriter, type: Type, value: number): Expression {
  return writer.value(writer.owner.module.constants.of(type, value));
}

function lanesOf({ owner }: FunctionWriter, value: Value): Value[] {
  return tabulated(laneCount(value.type), (lane) => owner.module.constants.member(value, lane) ?? value);
}

/** WGSL refuses a constant divisor of zero, and a constant distance of 32 or more, even where they are never used. */
function isRefusedConstant(writer: FunctionWriter, { op, operands }: Instruction): boolean {
  const lanes = lanesOf(writer, operands[1]);
  if (isDivision(op)) return !lanes.every((lane) => lane.kind === 'int' && !isZero(lane));
  return isShift(op) && !lanes.every((lane) => lane.kind === 'int' && lane.value < 32n);
}

export function writeBinary(writer: FunctionWriter, instruction: Instruction): Expression {
  const { op, type, operands } = instruction;
  let [left, right] = writer.operands(instruction);
  const isAllOnes = lanesOf(writer, operands[1]).every((lane) => lane.kind === 'int' && lane.signed === -1);
  if (op === Opcode.Xor && isAllOnes) return prefix(isBool(scalarOf(type)) ? '!' : '~', left);
  // Any other operation on one bit is defined only where it changes nothing.
  if (isBool(scalarOf(type)))
    return op in BOOLEAN_OPERATORS ? infix(left, BOOLEAN_OPERATORS[op] as string, right) : left;
  if (right.isConstant && isRefusedConstant(writer, instruction)) right = writer.bind(right);
  if (invitesFolding(instruction, 0)) left = writer.hidden(left, type);
  if (invitesFolding(instruction, 1)) right = writer.hidden(right, type);
  if (op === Opcode.Add && operands[1].kind === 'int' && operands[1].signed < 0) {
    return infix(left, '-', numberOf(writer, type, -operands[1].signed));
  }
  if (op === Opcode.AShr) return fromSigned(infix(asSigned(left, type), '>>', right), type);
  if (op !== Opcode.SDiv && op !== Opcode.SRem) return infix(left, OPERATORS[op] as string, right);
  if (op === Opcode.SRem) [left, right] = [writer.repeatable(left), writer.repeatable(right)];
  const quotient = fromSigned(infix(asSigned(left, type), '/', asSigned(right, type)), type);
  // `%` reaches Vulkan as an instruction that is undefined for negative operands.
  return op === Opcode.SDiv ? quotient : infix(left, '-', infix(quotient, '*', right));
}

export function writeIntegerCompare(writer: FunctionWriter, instruction: Instruction): Expression {
  const { subop, operands } = instruction;
  const { type } = operands[0];
  const isSigned = subop >= Predicate.Sgt;
  const [left, right] = writer.operands(instruction).map((value) => {
    if (!isBool(scalarOf(type))) return isSigned ? asSigned(value, type) : value;
    if (subop <= Predicate.Ne) return value;
    return call(shapedName(type, 'u32'), isSigned ? prefix('!', value) : value);
  });
  return infix(left, INTEGER_COMPARISONS[subop - Predicate.Eq], right);
}

/** Drivers differ on `!=` of a NaN, so an unordered comparison is the opposite of an ordered one. */
export function writeFloatCompare(writer: FunctionWriter, instruction: Instruction): Expression {
  const { subop, type, operands } = instruction;
  const isUnordered = subop >= Predicate.FUno;
  const ordered = isUnordered ? Predicate.FTrue - subop : subop;
  const values = writer.operands(instruction);
  const opposite = (test: Expression, isOpposite: boolean): Expression => (isOpposite ? prefix('!', test) : test);
  if (ordered === Predicate.FFalse) return call(shapedName(type, 'bool'), literal(String(isUnordered)));
  if (ordered === Predicate.FOrd) {
    const tested = values.filter(({ isConstant }, index) => !isConstant && operands.indexOf(operands[index]) === index);
    const tests = tested.map((value) => call(isNan(writer.owner, operands[0].type), value));
    return opposite(
      tests.reduce((first, second) => infix(first, '|', second)),
      !isUnordered,
    );
  }
  if (ordered !== Predicate.FOne) {
    return opposite(infix(values[0], FLOAT_COMPARISONS[ordered - Predicate.FOeq], values[1]), isUnordered);
  }
  const [left, right] = values.map((value) => writer.repeatable(value));
  return opposite(infix(infix(left, '<', right), '|', infix(left, '>', right)), isUnordered);
}

// wgpu has no `bitcast` for halves. A pair of them, widened, packs exactly.

function bitsOfHalves(writer: FunctionWriter, value: Expression, from: Type, to: Type): Expression {
  const whole = laneCount(from) > 2 ? writer.repeatable(value) : undefined;
  const pairs = whole ? [part(whole, '.xy'), part(whole, '.zw')] : [value];
  const words = pairs.map((pair) => call('pack2x16float', call('vec2f', pair)));
  return reinterpret(whole ? call('vec2u', ...words) : words[0], shapedName(to, 'u32'), writer.owner.typeName(to));
}

function halvesOfBits(writer: FunctionWriter, value: Expression, from: Type, to: Type): Expression {
  const words = membersOf(writer, reinterpret(value, writer.owner.typeName(from), shapedName(from, 'u32')), from);
  const pairs = words.map((word) => call('vec2h', call('unpack2x16float', word.isConstant ? writer.bind(word) : word)));
  return pairs.length > 1 ? call(writer.owner.typeName(to), ...pairs) : pairs[0];
}

export function writeCast(writer: FunctionWriter, instruction: Instruction): Expression {
  const { op, type, operands } = instruction;
  const from = operands[0].type;
  const [source, target] = [from, type].map((each) => writer.owner.typeName(each));
  const [value] = writer.operands(instruction);
  if (op === Opcode.BitCast && scalarName(from) === 'f16') return bitsOfHalves(writer, value, from, type);
  if (op === Opcode.BitCast && scalarName(type) === 'f16') return halvesOfBits(writer, value, from, type);
  if (op === Opcode.BitCast) return reinterpret(value, source, target);
  if (isBool(scalarOf(type))) {
    return call(target, op === Opcode.Trunc ? infix(value, '&', numberOf(writer, from, 1)) : value);
  }
  if (isBool(scalarOf(from)) && (op === Opcode.SExt || op === Opcode.SIToFP)) {
    const zero = numberOf(writer, type, 0);
    // For floats, see `foldedArm`.
    return call('select', op === Opcode.SExt ? zero : writer.hidden(zero, type), numberOf(writer, type, -1), value);
  }
  if (op === Opcode.FPToSI) return fromSigned(call(shapedName(type, 'i32'), value), type);
  return call(target, op === Opcode.SIToFP ? asSigned(value, from) : value);
}
