// Inlines calls. Only the functions that stay are expanded, straight from their callees' own bodies, so the work is
// linear in the size of the result however deep the calls go.
import { type Caller, CallWalk, calleeOf } from '../../ir/call-walk.ts';
import { DeferralFailed } from '../../ir/deferral.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { instructionCount } from '../../ir/rewrite.ts';
import { LIMITS } from '../../support/limits.ts';
import { expandCalls } from './expand-calls.ts';

/** Reports recursion and excessive growth as problems. A `byval` argument is copied with `llvm.memcpy`. */
export class Inliner {
  private readonly module: Module;
  private readonly mustInline: (fn: IrFunction) => boolean;
  private readonly walk = new CallWalk();
  /** With the instructions that each has once its own calls are inlined. */
  private readonly inlined = new Map<IrFunction, number>();
  private total = 0;

  /** Kernels and the callers of an inlined function are inlined too. */
  constructor(module: Module, mustInline: (fn: IrFunction) => boolean) {
    this.module = module;
    this.mustInline = mustInline;
  }

  /** Gives the kernels and the functions that they still call, but for those that it has given before. */
  inlineInto(kernels: readonly IrFunction[]): IrFunction[] {
    const { module, inlined } = this;
    const groups = this.walk.from(kernels);
    for (const group of groups) this.refuseRecursion(group);
    if (module.problems.length > 0) return [];
    const staying: IrFunction[] = [];
    const expanded: IrFunction[] = [];
    for (const [{ fn, calls }] of groups) {
      const callees = calls.map(calleeOf);
      // Its body is gone, or is no longer as it was written.
      if (module.deferral && callees.some(({ isKernel }) => isKernel)) throw new DeferralFailed();
      const added = callees.reduce((sum, callee) => sum + (inlined.get(callee) ?? 0), 0);
      const size = instructionCount(fn) + added;
      if (!fn.functionType.variadic && (fn.isKernel || added > 0 || this.mustInline(fn))) inlined.set(fn, size);
      if (inlined.has(fn) && !fn.isKernel) continue;
      staying.push(fn);
      if (added === 0) continue;
      if (!this.hasRoomFor(fn, size)) return [];
      expanded.push(fn);
    }
    for (const fn of expanded) expandCalls(module, fn, inlined);
    return staying;
  }

  private refuseRecursion(group: readonly Caller[]): void {
    const members = new Set(group.map(({ fn }) => fn));
    for (const { fn, calls } of group) {
      for (const instruction of calls.filter((call) => members.has(calleeOf(call)))) {
        const message = `this call of '${calleeOf(instruction).name}' is recursive, and the target has no recursion`;
        this.module.problems.push({ message, global: fn, instruction });
      }
    }
  }

  private hasRoomFor(fn: IrFunction, size: number): boolean {
    this.total += size;
    if (this.total <= LIMITS.inlinedInstructions) return true;
    const message = `inlining the calls of '${fn.name}' would give more than ${LIMITS.inlinedInstructions} instructions`;
    this.module.problems.push({ message, global: fn });
    return false;
  }
}
