// Loops in which a work-item waits for another to change memory.
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { Flag, Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import { Op, OpClass } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../spirv/grammar.ts';
import type { LoopNest } from './loop-nest.ts';
import type { Loop } from './loops.ts';

export interface SpinLoop {
  readonly loop: Loop;
  /** The atomic or volatile access that decides when the loop ends. Its first operand is the address. */
  readonly poll: Instruction;
}

function seesOthersWrites({ op, subop, atomic, flags }: Instruction): boolean {
  if (op === Opcode.Spirv) return INSTRUCTIONS.get(subop)?.class === OpClass.Atomic;
  return atomic !== undefined || (op === Opcode.Load && (flags & Flag.Volatile) !== 0);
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
    const polls = [...sourcesOf(conditions, inside)].filter(seesOthersWrites);
    return polls.length === 0 || polls.some(retries) ? [] : [{ loop, poll: polls[0] }];
  });
}
