// Loops in which a work-item waits for another to change memory.
import { phisOf } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { AtomicOperation, Flag, Opcode, opcodeSet } from '../ir/opcode.ts';
import { someInstruction } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';
import { Op } from '../spirv/enums.generated.ts';
import { isAtomic } from './accesses.ts';
import type { LoopNest } from './loop-nest.ts';
import type { Loop } from './loops.ts';

export interface SpinLoop {
  readonly loop: Loop;
  /** The atomic or volatile access that decides when the loop ends. Its first operand is the address. */
  readonly poll: Instruction;
  /** False for a loop that goes from place to place, as one that probes a hash table does. */
  readonly isOnOneAddress: boolean;
}

function seesOthersWrites(instruction: Instruction): boolean {
  const { op, atomic, flags } = instruction;
  return (
    isAtomic(instruction) ||
    (atomic !== undefined && op !== Opcode.Fence) ||
    (op === Opcode.Load && (flags & Flag.Volatile) !== 0)
  );
}

/** The address that an atomic or volatile access may write; undefined for any other instruction. */
export function addressWrittenBy(instruction: Instruction): Value | undefined {
  const { op, subop, operands, atomic, flags } = instruction;
  if (op === Opcode.Store) return atomic || flags & Flag.Volatile ? operands[1] : undefined;
  const onlyReads = op === Opcode.Load || (op === Opcode.Spirv && subop === Op.AtomicLoad);
  return !onlyReads && seesOthersWrites(instruction) ? operands[0] : undefined;
}

const WRITES = opcodeSet(Opcode.Store, Opcode.AtomicRmw, Opcode.CmpXchg, Opcode.Spirv);

/** Whether it has an atomic or volatile access that may write. */
export function signalsOthers(fn: IrFunction): boolean {
  return someInstruction(fn, (each) => addressWrittenBy(each) !== undefined, WRITES);
}

/** Whether it is one of the operations that a lock is taken with. */
export function isLockAttempt(instruction: Instruction): boolean {
  const { op, subop } = instruction;
  if (op === Opcode.AtomicRmw) return subop === AtomicOperation.Xchg;
  const swaps = op === Opcode.Spirv && (subop === Op.AtomicExchange || subop === Op.AtomicFlagTestAndSet);
  return swaps || expectedBy(instruction) !== undefined;
}

/** The value that a compare-and-swap expects. */
function expectedBy({ op, subop, operands }: Instruction): Value | undefined {
  if (op === Opcode.CmpXchg) return operands[1];
  const compares = subop === Op.AtomicCompareExchange || subop === Op.AtomicCompareExchangeWeak;
  return op === Opcode.Spirv && compares ? operands[5] : undefined;
}

/** The instructions among `inside` that the values are computed from. */
function sourcesOf(values: readonly Value[], inside: ReadonlySet<Value>): Set<Instruction> {
  const isInside = (value: Value): value is Instruction => inside.has(value);
  const sources = new Set(values.filter(isInside));
  for (const { operands } of sources) for (const operand of operands.filter(isInside)) sources.add(operand);
  return sources;
}

/** A loop that retries a compare-and-swap with the value that it has just seen waits for nobody, and is left out. */
export function findSpinLoops({ blocks }: IrFunction, loops: LoopNest): SpinLoop[] {
  return loops.order.flatMap((loop) => {
    if (typeof loop === 'number') return [];
    const members = loops.blocksOf(loop).map((id) => blocks[id]);
    const inside = new Set<Value>(members.flatMap(({ instructions }) => instructions));
    const exits = members.filter(({ successors }) => successors.some(({ id }) => loop.exits.includes(id)));
    const conditions = exits.map(({ terminator }) => terminator.operands[0]);
    const retries = (access: Instruction): boolean => {
      const expected = expectedBy(access);
      return expected !== undefined && [...sourcesOf([expected], inside)].some(seesOthersWrites);
    };
    // A flag such as `done` depends on the branches that lead to where it is set.
    const flags = members.filter(({ id }) => !loop.entries.includes(id)).flatMap(phisOf);
    const sources = sourcesOf(conditions, inside);
    const branches = flags.some((flag) => sources.has(flag))
      ? members.flatMap(({ terminator }) => terminator.operands)
      : conditions;
    const polls = [...sourcesOf(branches, inside)].filter(seesOthersWrites);
    if (polls.length === 0 || polls.some(retries)) return [];
    const poll = polls.find(isLockAttempt) ?? polls[0];
    const moves = [...sourcesOf([poll.operands[0]], inside)].some(({ op }) => op === Opcode.Phi);
    return [{ loop, poll, isOnOneAddress: !moves }];
  });
}
