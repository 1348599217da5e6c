// How often a loop goes round.
import { phisOf } from '../ir/cfg.ts';
import type { ConstantTable } from '../ir/constant.ts';
import { foldBinary, foldCast, foldCompare } from '../ir/fold.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block } from '../ir/module.ts';
import { isCast, isIntegerBinary, Opcode, Predicate } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import type { SimpleLoop } from './simple-loops.ts';

/** How many operations may lie between a counter and its test or its next value. */
const MAX_DEPTH = 5;

/** The blocks whose branch decides, in every round, whether the loop goes on. */
export function testsOf(loop: SimpleLoop): Block[] {
  return loop.exiting.filter((block) => block.terminator.op === Opcode.CondBr && loop.repeats(block));
}

function evaluate(
  constants: ConstantTable,
  value: Value,
  counters: ReadonlyMap<Value, Value | undefined>,
  depth = 0,
): Value | undefined {
  if (value.kind !== 'instruction') return value.kind === 'int' ? value : undefined;
  const { op, subop, type, operands } = value;
  if (op === Opcode.Phi) return counters.get(value);
  const isFoldable = isCast(op) || isIntegerBinary(op) || op === Opcode.ICmp;
  if (!isFoldable || depth > MAX_DEPTH || type.kind !== 'int' || value.decorations) return undefined;
  const left = evaluate(constants, operands[0], counters, depth + 1);
  if (!left || isCast(op)) return left && foldCast(constants, op, left, type);
  const right = evaluate(constants, operands[1], counters, depth + 1);
  if (!right) return undefined;
  return op === Opcode.ICmp ? foldCompare(constants, subop, left, right) : foldBinary(constants, op, left, right);
}

/** How often the test runs before it ends the loop, if constants decide that and it is `most` times or fewer. */
export function tripCount(constants: ConstantTable, loop: SimpleLoop, test: Block, most: number): number | undefined {
  const phis = phisOf(loop.header).filter((phi) => loop.initial(phi).kind === 'int');
  const { operands, targets } = test.terminator;
  let counters = new Map<Value, Value | undefined>(phis.map((phi) => [phi, loop.initial(phi)]));
  for (let trips = 1; trips <= most; trips++) {
    const condition = evaluate(constants, operands[0], counters);
    if (condition?.kind !== 'int') return undefined;
    if (!loop.holds(targets[condition.value ? 0 : 1])) return trips;
    const current = counters;
    counters = new Map(phis.map((phi) => [phi, evaluate(constants, loop.next(phi), current)]));
  }
  return undefined;
}

/** The loop goes on while `phi + lead` stands in the relation to `end`. */
export interface Counter {
  readonly phi: Instruction;
  readonly step: number;
  readonly lead: number;
  readonly relation: Predicate;
  readonly end: Value;
}

/** The orders come in fours: greater, greater or equal, less, less or equal. */
function changedOrder(predicate: Predicate, mask: number): Predicate {
  return Predicate.Ugt + ((predicate - Predicate.Ugt) ^ mask);
}

function opposite(predicate: Predicate): Predicate {
  return predicate <= Predicate.Ne ? predicate ^ 1 : changedOrder(predicate, 3);
}

function mirrored(predicate: Predicate): Predicate {
  return predicate <= Predicate.Ne ? predicate : changedOrder(predicate, 2);
}

/** What each round adds to a phi of the header, if that is a constant. */
export function stepOf(loop: SimpleLoop, phi: Instruction): number | undefined {
  const next = loop.next(phi);
  if (next.kind !== 'instruction' || next.operands[0] !== phi || next.operands[1]?.kind !== 'int') return undefined;
  if (next.op === Opcode.Add) return next.operands[1].signed;
  return next.op === Opcode.Sub ? -next.operands[1].signed : undefined;
}

/** For a test that compares a value which takes constant steps with one that the loop does not change. */
export function counterOf(loop: SimpleLoop, { terminator }: Block): Counter | undefined {
  const [condition] = terminator.operands;
  if (condition.kind !== 'instruction' || condition.op !== Opcode.ICmp) return undefined;
  const isMirrored = !loop.defines(condition.operands[0]);
  const [tested, end] = isMirrored ? condition.operands.toReversed() : condition.operands;
  const phi = phisOf(loop.header).find((each) => each === tested || loop.next(each) === tested);
  const step = phi && stepOf(loop, phi);
  if (!phi || !step || loop.defines(end)) return undefined;
  const stated = isMirrored ? mirrored(condition.subop) : condition.subop;
  const relation = loop.holds(terminator.targets[0]) ? stated : opposite(stated);
  return { phi, step, lead: tested === phi ? 0 : step, relation, end };
}
