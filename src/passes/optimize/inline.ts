// Inlines calls. Only the functions that stay are expanded, straight from their callees' own bodies, so the work is
// linear in the size of the result however deep the calls go.
import { CallWalk, calleeOf, refuseRecursion } from '../../analysis/calls.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { instructionCount } from '../../ir/rewrite.ts';
import { LIMITS } from '../../support/limits.ts';
import { expandCalls } from './expand-calls.ts';

/** `size` counts the instructions that the function has once its own calls are inlined. */
type Choice = (fn: IrFunction, size: number) => boolean;

/** In instructions, of which most only move values in and out of variables. */
const LARGEST_HELPER = 400;

/** No optimizer has been through it, so it may hide a constant or an index that the passes on its caller could use. */
export function isUnoptimizedHelper(fn: IrFunction, size: number): boolean {
  return size <= LARGEST_HELPER && fn.blocks[0].instructions[0].op === Opcode.Alloca;
}

/** Reports recursion and excessive growth as problems. A `byval` argument is copied with `llvm.memcpy`. */
export class Inliner {
  private readonly module: Module;
  private readonly mustInline: (fn: IrFunction) => boolean;
  private readonly isWorthIt: Choice;
  private readonly walk = new CallWalk();
  /** With the instructions that each has once its own calls are inlined. */
  private readonly inlined = new Map<IrFunction, number>();
  /** Those of them whose callers must be inlined too. */
  private readonly forced = new Set<IrFunction>();
  private total = 0;
  /** What has been refused may be reached again, so nothing more is inlined. */
  private hasFailed = false;

  /** The callers of a function that must be inlined are inlined too. Requires that no kernel is called. */
  constructor(module: Module, mustInline: (fn: IrFunction) => boolean, isWorthIt: Choice = () => false) {
    this.isWorthIt = isWorthIt;
    this.module = module;
    this.mustInline = mustInline;
  }

  /** Gives the functions that the kernel still calls, but for those that it has given before. */
  inlineInto(kernel: IrFunction): IrFunction[] {
    const { module, inlined, forced } = this;
    const groups = this.walk.from([kernel]);
    if (refuseRecursion(module, groups, 'the target has no recursion')) this.hasFailed = true;
    const staying: IrFunction[] = [];
    const expanded: IrFunction[] = [];
    if (this.hasFailed) return staying;
    for (const [{ fn, calls }] of groups) {
      const added = calls.reduce((sum, call) => sum + (inlined.get(calleeOf(call)) ?? 0), 0);
      const size = instructionCount(fn) + added;
      const isCallee = fn !== kernel && !fn.functionType.variadic;
      if (isCallee && (calls.some((call) => forced.has(calleeOf(call))) || this.mustInline(fn))) forced.add(fn);
      if (forced.has(fn) || (isCallee && this.isWorthIt(fn, size))) {
        inlined.set(fn, size);
        continue;
      }
      if (fn !== kernel) staying.push(fn);
      if (added === 0) continue;
      if (!this.hasRoomFor(fn, size)) return [];
      expanded.push(fn);
    }
    for (const fn of expanded) expandCalls(module, fn, inlined);
    return staying;
  }

  private hasRoomFor(fn: IrFunction, size: number): boolean {
    this.total += size;
    if (this.total <= LIMITS.inlinedInstructions) return true;
    const message = `inlining the calls of '${fn.name}' would give more than ${LIMITS.inlinedInstructions} instructions`;
    this.module.problems.push({ message, global: fn });
    this.hasFailed = true;
    return false;
  }
}
