// Takes a module through a list of passes, and on to a back end's writer.
import type { IrFunction, Module } from '../ir/module.ts';
import type { BackEnd, Compilation, Pass } from './pass.ts';
import { notePass } from './progress.ts';
import { type Meter, Schedule } from './schedule.ts';

/** A module, some of whose kernels may have yet to be read. */
export interface IrInput {
  readonly module: Module;
  readBody(kernel: IrFunction): void;
}

export interface Observer {
  /** Says after which passes `inspect` wants to see the module, with every body in it. */
  inspects?(pass: Pass): boolean;
  inspect?(pass: Pass, module: Module): void;
  readonly meter?: Meter;
}

const unmetered: Meter = (_, work) => work();

export class Runner<Output> {
  private readonly compilation: Compilation;
  private readonly backEnd: BackEnd<Output>;
  private readonly observer: Observer;
  private readonly meter: Meter;
  private readonly schedule: Schedule;

  constructor(compilation: Compilation, { readBody }: IrInput, backEnd: BackEnd<Output>, observer: Observer = {}) {
    this.compilation = compilation;
    this.backEnd = backEnd;
    this.observer = observer;
    this.meter = observer.meter ?? unmetered;
    this.schedule = new Schedule(compilation.module, readBody, backEnd, this.meter);
  }

  /** Kernels may still be waiting afterwards: `settle` or `write` must follow. */
  run(passes: readonly Pass[]): void {
    const { compilation, schedule, observer } = this;
    const { module } = compilation;
    for (const pass of passes) {
      const isWhole = !schedule.isStopped && pass.needsWholeModule?.(compilation);
      if (isWhole) this.settle();
      if (schedule.isStopped) return;
      schedule.add(pass, () => pass.start(compilation));
      notePass(module, pass);
      const isInspected = observer.inspects?.(pass);
      if (isWhole || isInspected) this.settle();
      if (isInspected && module.problems.length === 0) observer.inspect?.(pass, module);
    }
  }

  /** Leaves every body in memory and up to date. */
  settle(): void {
    this.schedule.runKernels();
  }

  /** Gives nothing if the module's problems say why. */
  write(): Output | undefined {
    const { compilation, backEnd, schedule, meter } = this;
    if (schedule.isStopped || backEnd.writerNeedsWholeModule?.(compilation)) this.settle();
    if (schedule.isStopped) return undefined;
    const writer = meter('write', () => backEnd.startWriting(compilation));
    schedule.runKernels((kernel) => writer.writeKernel(kernel));
    const output = schedule.isStopped ? undefined : meter('write', () => writer.finish());
    return compilation.module.problems.length === 0 ? output : undefined;
  }
}
