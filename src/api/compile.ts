import { OPENCL } from '../back/opencl/index.ts';
import { VULKAN } from '../back/vulkan/index.ts';
import { WGSL } from '../back/wgsl/index.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import { lowerAbi } from '../passes/abi/lower-abi.ts';
import type { BackEnd } from '../pipeline/pass.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import type { ClientApi } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { liftModule } from '../tools/lift/index.ts';
import { settleDoubts } from './doubts.ts';
import { checkModule, compileJob, type Job, RECOMPILING } from './pipeline.ts';
import { warningsOf } from './problems.ts';
import { type CompileResult, resultOf } from './result.ts';

export interface CompileOptions extends TargetChoice {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** Applies clang's calling convention first, for IR that passes aggregates by value. */
  readonly lowerAbi?: boolean;
  /** Compiles only these kernels and what they reach. A C++ kernel also answers to its name in the source. */
  readonly kernels?: readonly string[];
  /** How many calls deep a recursion may go on a target without a call stack. The default is 128. */
  readonly recursionDepth?: number;
}

const BACK_ENDS: Readonly<Partial<Record<ClientApi, BackEnd>>> = { vulkan: VULKAN, webgpu: WGSL };

function liftInput(input: Uint8Array, file: string): Module {
  return liftModule(input, file, RECOMPILING);
}

function isSpirv(input: string | Uint8Array): input is Uint8Array {
  return typeof input !== 'string' && isSpirvBinary(input);
}

/** The checked IR of any input that `compile` takes. */
export function readIr(input: string | Uint8Array, file: string): Module {
  return checkModule(isSpirv(input) ? liftInput(input, file) : readModule(input, file));
}

export function jobOf(input: string | Uint8Array, options: CompileOptions): Job {
  const environment = resolveTarget(options);
  return {
    input,
    file: options.file ?? '<input>',
    environment,
    kernels: options.kernels,
    recursionDepth: options.recursionDepth,
    backEnd: BACK_ENDS[environment.api] ?? OPENCL,
    read: isSpirv(input) ? liftInput : undefined,
    prepare: options.lowerAbi ? lowerAbi : undefined,
  };
}

/** Compiles LLVM IR, as text or bitcode, or retargets an OpenCL SPIR-V module. Throws `VoluteError` if the input is refused. */
export function compile(input: string | Uint8Array, options: CompileOptions = {}): CompileResult {
  const job = jobOf(input, options);
  const { module, output } = compileJob(job);
  if (module.doubts.length > 0) settleDoubts(module, job.environment, output);
  return resultOf(output, warningsOf(module));
}
