// Inlines nearly all calls, since only a kernel can wait, and only its variables are checked one by one.
import { CallWalk, calleeOf, withCallers } from '../../../analysis/calls.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { instructionCount, someInstruction } from '../../../ir/rewrite.ts';
import { boundRecursion, recursiveGroups } from '../../../passes/calls/recursion.ts';
import { expandCalls } from '../../../passes/optimize/expand-calls.ts';
import { isCollective } from './collectives.ts';

/** Of all the copies of one function together. */
const MOST_INLINED = 50_000;

/** They can then be inlined. */
export function boundWaitingRecursion(module: Module): void {
  const groups = recursiveGroups(module);
  if (groups.length === 0) return;
  const waiting = withCallers(
    module,
    module.definitions.filter((fn) => someInstruction(fn, isCollective)),
  );
  boundRecursion(
    module,
    undefined,
    groups.filter(([fn]) => waiting.has(fn)),
  );
}

/** A function stays if it is recursive, or if its copies would be too many and it never waits. No kernel is called. */
export function inlineCalls(module: Module): void {
  const groups = new CallWalk().from(module.definitions.filter(({ isKernel }) => isKernel));
  const callCounts = new Map<IrFunction, number>();
  for (const callee of groups.flat().flatMap(({ calls }) => calls.map(calleeOf))) {
    callCounts.set(callee, (callCounts.get(callee) ?? 0) + 1);
  }
  const inlined = new Map<IrFunction, number>();
  const waiting = new Set<IrFunction>();
  for (const group of groups) {
    for (const { fn, calls } of group) {
      const callees = calls.map(calleeOf);
      const size = callees.reduce((sum, callee) => sum + (inlined.get(callee) ?? 0), instructionCount(fn));
      const copies = callCounts.get(fn) ?? 0;
      if (someInstruction(fn, isCollective) || callees.some((callee) => waiting.has(callee))) waiting.add(fn);
      const isRecursive = group.length > 1 || callees.includes(fn);
      if (!isRecursive && (waiting.has(fn) || copies === 1 || size * copies <= MOST_INLINED)) inlined.set(fn, size);
    }
  }
  for (const { fn, calls } of groups.flat()) {
    const stays = fn.isKernel || !inlined.has(fn);
    if (stays && calls.some((call) => inlined.has(calleeOf(call)))) expandCalls(module, fn, inlined);
  }
}
