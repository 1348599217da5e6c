// A toolkit's `grid_group::sync` finds its memory through `%envreg`, and traps where that is zero, as it is here.
import type { Module } from '../../ir/module.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';

const WARNING = 'no launch is cooperative here, so a thread stops where it waits for the whole grid';

function readsLaunchState(value: Value): boolean {
  const callee = value.kind === 'instruction' ? value.operands.at(-1) : undefined;
  return callee?.kind === 'asm' && callee.text.includes('%envreg2;');
}

/** Every `this_grid()` reads the register, but once optimized only a barrier uses what it has read. */
export function warnOfGridBarriers(module: Module): void {
  for (const fn of module.definitions) {
    forEachInstruction(fn, (instruction) => {
      if (instruction.operands.some(readsLaunchState))
        module.warnings.push({ message: WARNING, global: fn, instruction });
    });
  }
}
