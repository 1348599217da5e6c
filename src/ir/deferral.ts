// Takes a large module's kernels through the passes a few at a time, from reading to emission. Each is then done with
// before it leaves the processor's cache or the garbage collector has to copy it.
//
// Passes need not know. What they do to each function through `Module.eachFunction` is queued for a deferred kernel.
// Any other look at such a kernel's body first brings all kernels up to date, which ends the deferral.
import type { IrFunction, Module } from './module.ts';

export type FunctionStep = (fn: IrFunction) => void;

/** It is too late to bring the kernels up to date, so the module must be compiled again without deferring. */
export class DeferralFailed extends Error {}

/** Kernels that take each step together, since the code of all the steps does not fit the cache either. */
const BATCH = 32;

export class Deferral {
  private readonly module: Module;
  private readonly kernels: readonly IrFunction[];
  private readonly steps: FunctionStep[];
  /** Whether some function is past a step that the kernels could not make up for. */
  private isCommitted = false;

  constructor(module: Module, kernels: readonly IrFunction[], readBody: FunctionStep) {
    this.module = module;
    this.kernels = kernels;
    this.steps = [readBody];
    for (const kernel of kernels) kernel.deferral = this;
  }

  run(step: FunctionStep): void {
    if (this.isCommitted) throw new DeferralFailed();
    this.isCommitted = true;
    for (const fn of this.module.functions) if (!fn.deferral) step(fn);
    this.isCommitted = false;
    this.steps.push(step);
  }

  catchUp(): void {
    if (this.isCommitted) throw new DeferralFailed();
    this.isCommitted = true;
    for (const batch of this.batches()) this.update(batch);
    this.module.deferral = undefined;
  }

  /** Brings each batch up to date for `emit`, and then drops its bodies. */
  finish(emit: (batch: readonly IrFunction[]) => void): void {
    const { module } = this;
    this.isCommitted = true;
    for (const batch of this.batches()) {
      this.update(batch);
      emit(batch);
      if (module.problems.length > 0) throw new DeferralFailed();
      // A doubt that proves right is shown with its instruction.
      if (module.doubts.length === 0) for (const kernel of batch) kernel.dropBody();
    }
    module.deferral = undefined;
  }

  private *batches(): Generator<IrFunction[]> {
    for (let first = 0; first < this.kernels.length; first += BATCH) yield this.kernels.slice(first, first + BATCH);
  }

  /** Errors are reported together, and a new global would have missed the passes: both take the whole module. */
  private update(batch: readonly IrFunction[]): void {
    const { module } = this;
    const globals = module.functions.length + module.variables.length;
    for (const kernel of batch) kernel.deferral = undefined;
    for (const step of this.steps) {
      for (const kernel of batch) step(kernel);
      const hasGrown = module.functions.length + module.variables.length > globals;
      if (hasGrown || module.problems.length > 0) throw new DeferralFailed();
    }
  }
}
