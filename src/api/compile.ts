import { OPENCL } from '../back/opencl/index.ts';
import { VULKAN } from '../back/vulkan/index.ts';
import { WGSL } from '../back/wgsl/index.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import { lowerAbi } from '../passes/abi/lower-abi.ts';
import type { BackEnd } from '../pipeline/pass.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { refuse } from '../support/diagnostic.ts';
import type { ClientApi } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { liftModule } from '../tools/lift/index.ts';
import { settleDoubts } from './doubts.ts';
import { checkModule, compileJob, type Job, RECOMPILING } from './pipeline.ts';
import { warningsOf } from './problems.ts';
import { type CompileResult, resultOf } from './result.ts';
import { spirvReader } from './spirv-input.ts';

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
}

const BACK_ENDS: Readonly<Partial<Record<ClientApi, BackEnd>>> = { vulkan: VULKAN, webgpu: WGSL };

function isSpirv(input: string | Uint8Array): input is Uint8Array {
  return typeof input !== 'string' && isSpirvBinary(input);
}

/** The checked IR of any input that `compile` takes. */
export function readIr(input: string | Uint8Array, file: string): Module {
  return checkModule(isSpirv(input) ? liftModule(input, file, RECOMPILING) : readModule(input, file));
}

export function jobOf(given: CompileInput | readonly CompileInput[], options: CompileOptions): Job {
  const environment = resolveTarget(options);
  const inputs: readonly CompileInput[] = Array.isArray(given) ? given : [given];
  const [first = refuse('there is no input to compile'), ...others] = inputs.map((input, index) => ({
    input,
    file: options.files?.[index] ?? (inputs.length > 1 ? `<input ${index + 1}>` : (options.file ?? '<input>')),
    read: isSpirv(input) ? spirvReader(options.specConstants) : undefined,
  }));
  return {
    ...first,
    others,
    environment,
    kernels: options.kernels,
    recursionDepth: options.recursionDepth,
    backEnd: BACK_ENDS[environment.api] ?? OPENCL,
    prepare: options.lowerAbi ? lowerAbi : undefined,
  };
}

/**
 * Compiles LLVM IR, as text or bitcode, or retargets an OpenCL SPIR-V module. Several inputs are linked into one module.
 * Throws `VoluteError` if the input is refused.
 */
export function compile(input: CompileInput | readonly CompileInput[], options: CompileOptions = {}): CompileResult {
  const job = jobOf(input, options);
  const { module, output } = compileJob(job);
  if (module.doubts.length > 0) settleDoubts(module, job.environment, output);
  return resultOf(output, warningsOf(module));
}
