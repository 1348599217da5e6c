// The least and the greatest value that each scalar integer can have, read as signed. One pass over ordered blocks.
import { numberBlocks } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { Opcode, Predicate } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { scalarBits } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { GlslStd } from '../spirv/enums.generated.ts';

export type Range = readonly [least: bigint, greatest: bigint];

/** A counter with smaller steps would need 2^48 rounds to pass its end and come around to it again. */
const LARGEST_COUNTER_STEP = 2n ** 16n;

/** What holds on the edge that a comparison does not take. */
const OPPOSITES: Partial<Record<number, Predicate>> = {
  [Predicate.Eq]: Predicate.Ne,
  [Predicate.Uge]: Predicate.Ult,
  [Predicate.Sge]: Predicate.Slt,
};

export function signedRange(bits: number): Range {
  return [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n];
}

export function unsignedRange(bits: number): Range {
  return [0n, (1n << BigInt(bits)) - 1n];
}

export function isWithin(inner: Range, outer: Range): boolean {
  return inner[0] >= outer[0] && inner[1] <= outer[1];
}

const lesser = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greater = (a: bigint, b: bigint): bigint => (a > b ? a : b);

function hull(values: readonly bigint[]): Range {
  return [values.reduce(lesser), values.reduce(greater)];
}

/** For an operation that is monotonic in each operand. */
function corners(left: Range, right: Range, apply: (a: bigint, b: bigint) => bigint): Range {
  return hull(left.flatMap((a) => right.map((b) => apply(a, b))));
}

/** As if the result never wrapped. */
function binaryRange(op: Opcode, left: Range, right: Range, bits: number): Range | undefined {
  const [isLeftNatural, isRightNatural] = [left[0] >= 0n, right[0] >= 0n];
  const isDistance = isWithin(right, [0n, BigInt(bits - 1)]);
  switch (op) {
    case Opcode.Add:
      return corners(left, right, (a, b) => a + b);
    case Opcode.Sub:
      return corners(left, right, (a, b) => a - b);
    case Opcode.Mul:
      return corners(left, right, (a, b) => a * b);
    case Opcode.Shl:
      return isDistance ? corners(left, right, (a, b) => a << b) : undefined;
    case Opcode.AShr:
      return isDistance ? corners(left, right, (a, b) => a >> b) : hull([...left, 0n]);
    case Opcode.LShr:
      return isDistance ? corners(isLeftNatural ? left : unsignedRange(bits), right, (a, b) => a >> b) : undefined;
    case Opcode.UDiv:
      return isLeftNatural ? [0n, left[1]] : undefined;
    case Opcode.URem:
    case Opcode.And: {
      const bounds = [left, right].filter(([least]) => least >= 0n).map(([, greatest]) => greatest);
      return bounds.length > 0 ? [0n, bounds.reduce(lesser)] : undefined;
    }
    case Opcode.Or:
    case Opcode.Xor:
      return isLeftNatural && isRightNatural ? unsignedRange(greater(left[1], right[1]).toString(2).length) : undefined;
    default:
      return undefined;
  }
}

function operandsOf(value: Value, op: Opcode): readonly Value[] {
  return value.kind === 'instruction' && value.op === op ? value.operands : [];
}

/** Where LLVM has the quotient already, it writes `a % b` as `a - a / b * b`. */
function isRemainder({ op, operands: [dividend, product] }: Instruction): boolean {
  const [quotient, divisor] = op === Opcode.Sub ? operandsOf(product, Opcode.Mul) : [];
  const divided = quotient ? operandsOf(quotient, Opcode.UDiv) : [];
  return divided[0] === dividend && divided[1] === divisor;
}

export class Ranges {
  private readonly fn: IrFunction;
  private readonly known = new Map<Value, Range>();

  constructor(fn: IrFunction) {
    this.fn = fn;
    numberBlocks(fn);
    forEachInstruction(fn, (instruction, block) => {
      if (instruction.type.kind !== 'int') return;
      const range = this.infer(instruction, block);
      if (range && isWithin(range, signedRange(instruction.type.bits))) this.known.set(instruction, range);
    });
  }

  /** Requires a scalar integer. */
  of(value: Value): Range {
    const bits = scalarBits(value.type);
    if (value.kind !== 'int') return this.known.get(value) ?? signedRange(bits);
    return [BigInt.asIntN(bits, value.value), BigInt.asIntN(bits, value.value)];
  }

  private infer(instruction: Instruction, block: Block): Range | undefined {
    const { op, subop, type, operands } = instruction;
    if (op === Opcode.Phi) return this.counterRange(instruction, block) ?? this.union(operands);
    if (op === Opcode.Select) return this.union(operands.slice(1));
    if (operands.length === 0 || operands.some((operand) => operand.type.kind !== 'int')) return undefined;
    const [left, right] = operands.map((operand) => this.of(operand));
    // Flags are not trusted here, so a range also holds for what a freeze makes of poison.
    if (op === Opcode.SExt || op === Opcode.Trunc || op === Opcode.Freeze) return left;
    if (left[0] >= 0n && isRemainder(instruction)) return [0n, left[1]];
    if (op === Opcode.ZExt) return left[0] >= 0n ? left : unsignedRange(scalarBits(operands[0].type));
    if (op !== Opcode.GlslStd) return right && binaryRange(op, left, right, scalarBits(type));
    if (subop === GlslStd.UMin) return binaryRange(Opcode.And, left, right, scalarBits(type));
    return [GlslStd.UMax, GlslStd.SMin, GlslStd.SMax].includes(subop) ? this.union(operands) : undefined;
  }

  private union(values: readonly Value[]): Range {
    return hull(values.flatMap((value) => this.of(value)));
  }

  /** For a value that goes up in each round, and is tested against an end before the next. */
  private counterRange(phi: Instruction, header: Block): Range | undefined {
    const back = phi.targets.findIndex(({ id }) => id >= header.id);
    if (back < 0 || phi.operands.length !== 2 || phi.targets[1 - back].id >= header.id) return undefined;
    const [next, latch, start] = [phi.operands[back], phi.targets[back], this.of(phi.operands[1 - back])];
    const { op, operands, targets } = latch.terminator;
    const [test] = operands;
    if (next.kind !== 'instruction' || next.op !== Opcode.Add || !next.operands.includes(phi)) return undefined;
    if (op !== Opcode.CondBr || targets[0] === targets[1]) return undefined;
    if (test.kind !== 'instruction' || test.op !== Opcode.ICmp || test.operands[0] !== next) return undefined;
    const step = this.of(next.operands[1 - next.operands.indexOf(phi)]);
    const end = this.of(test.operands[1]);
    const goesOnIf = targets[0] === header ? test.subop : OPPOSITES[test.subop];
    const mayWrap = greater(start[1], end[1]) + step[1] > signedRange(scalarBits(phi.type))[1];
    if (step[0] < 0n || mayWrap) return undefined;
    if (goesOnIf === Predicate.Slt || (goesOnIf === Predicate.Ult && end[0] >= 0n)) {
      return [start[0], greater(start[1], end[1] - 1n)];
    }
    const mustMeetEnd =
      scalarBits(phi.type) === 64 && step[1] <= LARGEST_COUNTER_STEP && this.isOnlyExit(latch, header);
    return goesOnIf === Predicate.Ne && mustMeetEnd ? [start[0], greater(start[0], end[1] - step[0])] : undefined;
  }

  /** It may say no for a loop whose blocks are not in one run. */
  private isOnlyExit(latch: Block, header: Block): boolean {
    const isInside = ({ id }: Block): boolean => id >= header.id && id <= latch.id;
    const staysInside = ({ successors }: Block): boolean => successors.length > 0 && successors.every(isInside);
    return this.fn.blocks.slice(header.id, latch.id).every(staysInside) && !latch.successors.every(isInside);
  }
}
