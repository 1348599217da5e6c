// Decides when each function takes each pass. Kernels wait, and go through the passes a batch at a time, from reading
// to writing: a batch is then done with before it leaves the processor's cache or the garbage collector has to copy it.
// All other functions take each pass as it starts. The order changes nothing in the result.
import type { IrFunction, Module } from '../ir/module.ts';
import { recordProblem } from '../ir/problem.ts';
import type { BackEnd, FunctionStep, Pass, PassWork } from './pass.ts';

/** Kernels that take each step together, since the code of all the steps does not fit the cache either. */
export const KERNELS_IN_A_BATCH = 32;

/** Runs a piece of the work that goes by this name. */
export type Meter = <T>(name: string, work: () => T) => T;

interface Stage extends PassWork {
  readonly pass: Pass;
}

/** Functions that have taken the stages before `next`. */
interface Group {
  readonly functions: readonly IrFunction[];
  readonly next: number;
}

type Policy = Pick<BackEnd, 'addedFunctions' | 'survivesRefusals'>;

export class Schedule {
  private readonly module: Module;
  private readonly readBody: FunctionStep;
  private readonly policy: Policy;
  private readonly meter: Meter;
  /** Those that the kernels have yet to take. */
  private stages: Stage[] = [];
  private readonly waitingForKernels: Group[] = [];
  private readonly refused = new Set<IrFunction>();
  /** After a refusal that is not a kernel's alone, nothing goes past the stage where it happened. */
  private lastStage = Number.POSITIVE_INFINITY;

  constructor(module: Module, readBody: FunctionStep, policy: Policy, meter: Meter) {
    this.module = module;
    this.readBody = readBody;
    this.policy = policy;
    this.meter = meter;
  }

  get isStopped(): boolean {
    return this.lastStage !== Number.POSITIVE_INFINITY;
  }

  /** Starts the pass, and takes all functions but the kernels through it. */
  add(pass: Pass, start: () => FunctionStep | PassWork | undefined): void {
    const { module, stages } = this;
    const known = module.problems.length;
    let work: FunctionStep | PassWork | undefined;
    try {
      work = this.meter(pass.name, start);
    } catch (error) {
      recordProblem(module.problems, error);
      this.lastStage = stages.length;
    }
    if (module.problems.length > known) this.noteRefusal(pass, stages.length);
    if (!work) return;
    stages.push(typeof work === 'function' ? { pass, step: work } : { pass, ...work });
    this.advance({ functions: module.functions.filter((fn) => !isKernelDefinition(fn)), next: stages.length - 1 });
  }

  /** Brings every kernel up to date, and hands it to `write`. */
  runKernels(write?: FunctionStep): void {
    const { module, waitingForKernels } = this;
    const kernels = module.functions.filter(isKernelDefinition);
    for (let first = 0; first < kernels.length; first += KERNELS_IN_A_BATCH) {
      const batch = kernels.slice(first, first + KERNELS_IN_A_BATCH);
      this.meter('read', () => {
        for (const kernel of batch) if (kernel.isBodyAway) this.readBody(kernel);
      });
      this.advance({ functions: batch, next: 0 });
      if (write && !this.isStopped) this.meter('write', () => this.write(batch, write));
    }
    // The loop also meets the groups that it adds.
    for (const group of waitingForKernels) this.advance(group);
    waitingForKernels.length = 0;
    for (const { pass, finish } of this.stages) if (finish && !this.isStopped) this.meter(pass.name, finish);
    this.stages = [];
    if (this.refused.size > 0) this.lastStage = -1;
  }

  private advance({ functions, next }: Group): void {
    const { module, stages } = this;
    for (let index = next; index < stages.length && index <= this.lastStage; index++) {
      const count = module.functions.length;
      this.meter(stages[index].pass.name, () => this.takeStage(functions, index));
      if (module.functions.length === count) continue;
      const added = { functions: module.functions.slice(count), next: index + 1 };
      if (added.next === stages.length) continue;
      if (this.policy.addedFunctions === 'first') this.advance(added);
      else this.waitingForKernels.push(added);
    }
  }

  private takeStage(functions: readonly IrFunction[], index: number): void {
    const { pass, step } = this.stages[index];
    const { problems } = this.module;
    for (const fn of functions) {
      if ((fn.isDeclaration && !pass.seesDeclarations) || this.refused.has(fn)) continue;
      const known = problems.length;
      try {
        step(fn);
      } catch (error) {
        recordProblem(problems, error, fn);
        this.refused.add(fn);
      }
      if (problems.length > known) this.noteRefusal(pass, index, fn);
    }
  }

  private noteRefusal({ isGate }: Pass, stage: number, fn?: IrFunction): void {
    if (!isGate && this.policy.survivesRefusals) return;
    if (fn) this.refused.add(fn);
    if (isGate || !fn?.isKernel) this.lastStage = Math.min(this.lastStage, stage);
  }

  private write(batch: readonly IrFunction[], write: FunctionStep): void {
    const { problems, doubts } = this.module;
    for (const kernel of batch) {
      if (this.refused.has(kernel)) continue;
      write(kernel);
      // An error, and a doubt that proves right, is shown with its instruction.
      if (problems.length + doubts.length === 0) kernel.dropBody();
    }
  }
}

function isKernelDefinition(fn: IrFunction): boolean {
  return fn.isKernel && !fn.isDeclaration;
}
