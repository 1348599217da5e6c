// The steps of a compilation, for the library and the command line alike. The caller brings the back end and the rarely
// needed parts, so that the command line loads only what an input takes.

import { linkModules } from '../front/link-modules.ts';
import {
  type DebugReaders,
  type PartlyRead,
  type ReadOptions,
  readModule,
  startReading,
  wholeInput,
} from '../front/llvm/read.ts';
import { selectKernels } from '../front/select-kernels.ts';
import type { Module } from '../ir/module.ts';
import { verification } from '../passes/verify.ts';
import type { BackEnd, Compilation, PassOptions } from '../pipeline/pass.ts';
import { isResumed, remainingPasses } from '../pipeline/progress.ts';
import { type Observer, Runner } from '../pipeline/run.ts';
import { KERNELS_IN_A_BATCH } from '../pipeline/schedule.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { throwProblems } from './problems.ts';

/** How SPIR-V is lifted when it is the input of a compilation. */
export const RECOMPILING = { builtins: 'spirv', recompile: true } as const;

export interface JobInput {
  readonly input: string | Uint8Array;
  readonly file: string;
  /** For an input that is not LLVM IR. */
  readonly read?: (input: Uint8Array, file: string, options: ReadOptions) => Module;
}

export interface Job<Output = Uint8Array> extends JobInput, PassOptions {
  /** Further inputs, which are linked with the first. */
  readonly others?: readonly JobInput[];
  readonly environment: TargetEnvironment;
  readonly backEnd: BackEnd<Output>;
  /** Only these and what they reach. */
  readonly kernels?: readonly string[];
  /** Changes the checked module before any pass sees it. */
  readonly prepare?: (module: Module) => Module;
  readonly observer?: Observer;
  readonly debugReaders?: DebugReaders;
}

export interface Compiled<Output = Uint8Array> {
  /** What is left of it, for its doubts. */
  readonly module: Module;
  readonly output: Output;
}

/** Refuses a module that is not well formed, and brings it into the form that passes require. */
export function checkModule(module: Module): Module {
  module.functions.forEach(verification(module));
  throwProblems(module);
  return module;
}

function readLinked(inputs: readonly JobInput[], debugReaders: DebugReaders | undefined): Module {
  const modules: Module[] = [];
  for (const { input, file, read } of inputs) {
    const options = { sibling: modules[0], debugReaders };
    modules.push(checkModule(read ? read(input as Uint8Array, file, options) : readModule(input, file, options)));
  }
  return linkModules(modules);
}

function readInput(job: Job<unknown>): PartlyRead {
  const { input, file, read, others = [], prepare, kernels, debugReaders } = job;
  const kernelsAtOnce = prepare ? undefined : KERNELS_IN_A_BATCH;
  const whole =
    others.length > 0
      ? readLinked([job, ...others], debugReaders)
      : read?.(input as Uint8Array, file, { debugReaders });
  const source = whole
    ? wholeInput(whole)
    : startReading(input, file, { kernelsAtOnce, leavesBodies: !!kernels, debugReaders });
  if (kernels) selectKernels(source.module, kernels, source.readBody);
  return prepare ? wholeInput(prepare(checkModule(source.module))) : source;
}

/** Reads the input, and lets `use` take it through passes. Throws `VoluteError` if any of them refuses it. */
export function withRunner<Output, Result>(
  job: Job<Output>,
  use: (runner: Runner<Output>, module: Module) => Result,
): Compiled<Result> {
  const { backEnd, observer, file } = job;
  const source = observer?.meter ? observer.meter('read', () => readInput(job)) : readInput(job);
  const { module } = source;
  const environment = backEnd.environmentFor?.(module, job.environment) ?? job.environment;
  const compilation: Compilation = { module, environment, options: job };
  const isEdited = isResumed(module);
  // Passes trust what those before them guarantee, and someone may have edited this IR in between.
  if (isEdited) module.doubts.push({ becomes: 'OpFunction' });
  try {
    const output = use(new Runner(compilation, source, backEnd, observer), module);
    throwProblems(module);
    return { module, output };
  } catch (error) {
    if (!isEdited || error instanceof VoluteError) throw error;
    return refuse(`the IR does not hold what the passes that it names guarantee (${error})`, { file });
  }
}

export function compileJob<Output>(job: Job<Output>): Compiled<Output> {
  return withRunner(job, (runner, module) => {
    runner.run(remainingPasses(module, job.backEnd.passes));
    return runner.write() as Output;
  });
}
