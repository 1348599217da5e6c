// Asks the driver to unroll loops of a moderate constant length. NVIDIA's Vulkan driver otherwise leaves them rolled,
// and copies every register that they carry. Much longer code would no longer fit the instruction cache.
import { askForUnrolling, unrollingOf } from '../../analysis/loop-hints.ts';
import type { SimpleLoop } from '../../analysis/simple-loops.ts';
import { testsOf, tripCount } from '../../analysis/trip-counts.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { instructionCount } from '../../ir/rewrite.ts';
import { laneCount } from '../../ir/type.ts';
import { LoopControl } from '../../spirv/enums.generated.ts';

/** In a GPU's instructions, after unrolling. */
const LARGEST_LOOP = 2048;
/** A loop that tests first does so once more than it goes round. */
const MAX_TRIPS = 65;

const FREE = opcodeSet(
  Opcode.Phi,
  Opcode.Br,
  Opcode.ExtractElement,
  Opcode.InsertElement,
  Opcode.ShuffleVector,
  Opcode.BitCast,
);

function costOf(instruction: Instruction): number {
  const { op, type } = instruction;
  const callee = calledFunction(instruction);
  if (callee) return instructionCount(callee);
  return FREE[op] ? 0 : op === Opcode.Load ? 1 : laneCount(type);
}

export function hintUnrolling(module: Module, loops: readonly SimpleLoop[]): void {
  /** What unrolling adds to each loop, inner ones included. One that stays rolled has no entry. */
  const growths = new Map<SimpleLoop, number>();
  for (const loop of loops) {
    const isOpen =
      loop.exiting.length === 1 && [LoopControl.None, LoopControl.Unroll].includes(unrollingOf(loop.latch));
    const [test] = isOpen && loop.inner.every((inner) => growths.has(inner)) ? testsOf(loop) : [];
    if (!test) continue;
    const own = loop.blocks.reduce(
      (sum, { instructions }) => instructions.reduce((all, each) => all + costOf(each), sum),
      0,
    );
    const round = loop.inner.reduce((sum, inner) => sum + (growths.get(inner) ?? 0), own);
    const trips = tripCount(module, loop, test, Math.min(MAX_TRIPS, LARGEST_LOOP / round));
    if (!trips) continue;
    growths.set(loop, trips * round - own);
    askForUnrolling(loop.latch);
  }
}
