import { calledFunction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { CALLS } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';

/** For each function that is called directly, those that call it. */
export function callersOf(module: Module): Map<IrFunction, Set<IrFunction>> {
  const callers = new Map<IrFunction, Set<IrFunction>>();
  for (const fn of module.functions) {
    forEachInstruction(
      fn,
      (call) => {
        const callee = calledFunction(call);
        if (callee) callers.set(callee, (callers.get(callee) ?? new Set<IrFunction>()).add(fn));
      },
      CALLS,
    );
  }
  return callers;
}
