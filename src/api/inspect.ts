// Ways to see inside the pipeline: running chosen passes, and printing, verifying and timing each.

import { verifyModule } from '../analysis/verify/index.ts';
import { printModule } from '../front/llvm/print/module.ts';
import type { Module } from '../ir/module.ts';
import { promoteAllocas, removeDeadCode, simplify } from '../passes/optimize/index.ts';
import type { BackEnd, Pass } from '../pipeline/pass.ts';
import { passNamed, withRequirements } from '../pipeline/progress.ts';
import type { Observer } from '../pipeline/run.ts';
import type { Meter } from '../pipeline/schedule.ts';
import { VoluteError } from '../support/diagnostic.ts';
import { type Job, withRunner } from './pipeline.ts';
import { throwProblems } from './problems.ts';

export interface Inspection {
  /** The names of passes, or `all`. */
  readonly printAfter?: readonly string[];
  readonly verifyEach?: boolean;
  readonly timePasses?: boolean;
}

/** Text that Volute reads back, and that a compilation goes on from. */
export function printIr(module: Module): string {
  return printModule(module, { withPassState: true });
}

/** The back end's own in order, each once, and then the optimizations that suit any. */
export function availablePasses({ passes }: BackEnd<unknown>): Pass[] {
  return [...new Set([...passes, promoteAllocas, simplify, removeDeadCode])];
}

/** The IR after the named passes and those that they require. */
export function runPasses(job: Job<unknown>, names: readonly string[]): string {
  const { module } = withRunner(job, (runner, module) => {
    runner.run(withRequirements(module, ['verify', ...names], availablePasses(job.backEnd)));
    runner.settle();
  });
  return printIr(module);
}

/** Ill-formed IR after a pass is a fault of that pass, not of the input. */
function verifyAfter({ name }: Pass, module: Module): void {
  verifyModule(module);
  try {
    throwProblems(module);
  } catch (error) {
    throw error instanceof VoluteError ? new Error(`the IR is ill-formed after '${name}':\n${error.message}`) : error;
  }
}

export class Inspector implements Observer {
  readonly meter: Meter | undefined;
  private readonly inspection: Inspection;
  private readonly print: (text: string) => void;
  private readonly milliseconds = new Map<string, number>();

  /** Refuses the name of a pass that the back end lacks. */
  constructor(inspection: Inspection, backEnd: BackEnd<unknown>, print: (text: string) => void) {
    for (const name of inspection.printAfter ?? []) if (name !== 'all') passNamed(name, backEnd.passes);
    this.inspection = inspection;
    this.print = print;
    this.meter = inspection.timePasses ? (name, work) => this.time(name, work) : undefined;
  }

  inspects(pass: Pass): boolean {
    return this.inspection.verifyEach === true || this.prints(pass);
  }

  inspect(pass: Pass, module: Module): void {
    if (this.prints(pass)) this.print(`; *** IR after ${pass.name} ***\n${printIr(module)}\n`);
    if (this.inspection.verifyEach) verifyAfter(pass, module);
  }

  /** In the order in which they first ran. */
  printTimes(): void {
    if (!this.meter) return;
    const total = [...this.milliseconds.values()].reduce((sum, time) => sum + time, 0);
    const line = ([name, time]: readonly [string, number]): string =>
      `${time.toFixed(2).padStart(10)} ms ${((100 * time) / total).toFixed(1).padStart(5)}%  ${name}\n`;
    this.print([...this.milliseconds, ['total', total] as const].map(line).join(''));
  }

  private prints({ name }: Pass): boolean {
    return this.inspection.printAfter?.some((wanted) => wanted === name || wanted === 'all') === true;
  }

  private time<T>(name: string, work: () => T): T {
    const start = performance.now();
    const result = work();
    this.milliseconds.set(name, (this.milliseconds.get(name) ?? 0) + performance.now() - start);
    return result;
  }
}
