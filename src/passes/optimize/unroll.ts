// Unrolls loops in full. The loop's own blocks become its last round, so the code after it keeps its operands.
import { type SimpleLoop, simpleLoopsOf } from '../../analysis/simple-loops.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { copyRound, decideBranch, enterLoop, inflowOf } from './copy-round.ts';
import { hintUnrolling } from './hint-unrolling.ts';
import { promoteAllocas } from './promote.ts';
import { simplify } from './simplify.ts';
import { planUnrolling, type Unrolling } from './unroll-plan.ts';

/** A plan takes one level of a nest. */
const MAX_PLANS = 12;
/** In instructions, for one function. */
const MAX_GROWTH = 24_000;

/** With several exits, any round may be the last. So what is used after the loop goes through a variable. */
function passResultsInMemory(module: Module, fn: IrFunction, loop: SimpleLoop): void {
  const builder = new Builder(module, fn);
  const variables = new Map<Value, Instruction>();
  const uses = fn.blocks.flatMap((block) =>
    block.instructions.flatMap((user) =>
      user.operands.flatMap((value, index) => {
        const place = user.op === Opcode.Phi ? user.targets[index] : block;
        return loop.defines(value) && !loop.holds(place) ? [{ user, index, value, place }] : [];
      }),
    ),
  );
  for (const { user, index, value, place } of uses) {
    const variable = variables.get(value) ?? builder.alloca(value.type);
    variables.set(value, variable);
    const at = place.instructions.indexOf(user.op === Opcode.Phi ? place.terminator : user);
    const load = builder.insertAt(place, at, () => builder.load(value.type, variable));
    user.operands = user.operands.with(index, load);
  }
  for (const block of loop.blocks) {
    for (const value of block.instructions.filter((each) => variables.has(each))) {
      const at = Math.max(block.instructions.indexOf(value) + 1, phisOf(block).length);
      builder.insertAt(block, at, () => builder.store(value, variables.get(value) as Value));
    }
  }
}

function unroll(fn: IrFunction, { loop, test, trips }: Unrolling): void {
  let inflow = inflowOf(loop);
  for (let round = 1; round < trips; round++) inflow = copyRound(fn, loop, test, inflow);
  enterLoop(loop, inflow);
  decideBranch(test, test.successors[loop.holds(test.successors[0]) ? 1 : 0]);
  loop.latch.terminator.metadata = undefined;
}

/** `takesHints` says that the target can ask its driver to unroll a loop. */
export function unrollLoops(module: Module, fn: IrFunction, takesHints: boolean): void {
  let growth = 0;
  let loops = simpleLoopsOf(fn);
  for (let plans = 0; plans < MAX_PLANS && loops.length > 0; plans++) {
    const planned = planUnrolling(module, fn, loops, takesHints);
    const withOneExit = planned.filter(({ loop }) => loop.exiting.length === 1);
    const known = growth;
    // One with several exits adds edges to the blocks after it, which may be the next loop's. So it goes alone.
    for (const unrolling of withOneExit.length > 0 ? withOneExit : planned.slice(0, 1)) {
      const { loop, trips } = unrolling;
      if (growth + trips * loop.size > MAX_GROWTH) continue;
      growth += trips * loop.size;
      if (loop.exiting.length > 1) passResultsInMemory(module, fn, loop);
      unroll(fn, unrolling);
    }
    if (growth === known) break;
    orderBlocks(fn);
    simplify(module, fn);
    promoteAllocas(module, fn);
    loops = simpleLoopsOf(fn);
  }
  if (growth > 0) fn.isOptimized = false;
  if (takesHints) hintUnrolling(module, loops);
}
