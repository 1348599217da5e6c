// From the arguments of `compile` to a job.
import { lowerAbi } from '../passes/abi/lower-abi.ts';
import type { BackEnd, DebugFormat } from '../pipeline/pass.ts';
import { refuse } from '../support/diagnostic.ts';
import type { ClientApi } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import type { Job } from './pipeline.ts';

export type CompileInput = string | Uint8Array;

export interface CompileOptions extends TargetChoice {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** The same for each of several inputs. */
  readonly files?: readonly string[];
  /** For SPIR-V input: values by SpecId. A constant that has one, or that sizes an array, is fixed in the result. */
  readonly specConstants?: Readonly<Record<number, number | bigint | boolean>>;
  /** Applies clang's calling convention first, for IR that passes aggregates by value. */
  readonly lowerAbi?: boolean;
  /** Compiles only these kernels and what they reach. A C++ kernel also answers to its name in the source. */
  readonly kernels?: readonly string[];
  /** How many calls deep a recursion may go on a target without a call stack. The default is 128. */
  readonly recursionDepth?: number;
  /** Whether Volute's own optimizer runs. The default is true for Vulkan and WebGPU, and false for OpenCL. */
  readonly optimizer?: boolean;
  /** Keeps all the debug information of the input, and not only its lines: in the target's usual format, or in this one. */
  readonly debugInfo?: boolean | DebugFormat;
}

/** The caller brings the back end, and the reader of what is not LLVM IR, so that a bundle holds only those it needs. */
export function irJobOf(
  given: CompileInput | readonly CompileInput[],
  options: CompileOptions,
  backEndOf: (api: ClientApi) => BackEnd,
  readerOf: (input: CompileInput) => Job['read'],
): Job {
  const environment = resolveTarget(options);
  const inputs: readonly CompileInput[] = Array.isArray(given) ? given : [given];
  const [first = refuse('there is no input to compile'), ...others] = inputs.map((input, index) => ({
    input,
    file: options.files?.[index] ?? (inputs.length > 1 ? `<input ${index + 1}>` : (options.file ?? '<input>')),
    read: readerOf(input),
  }));
  return {
    ...first,
    others,
    environment,
    kernels: options.kernels,
    recursionDepth: options.recursionDepth,
    optimizer: options.optimizer,
    backEnd: backEndOf(environment.api),
    prepare: options.lowerAbi ? lowerAbi : undefined,
  };
}
