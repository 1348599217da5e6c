import { OPENCL } from '../back/opencl/index.ts';
import { VULKAN } from '../back/vulkan/index.ts';
import { WGSL } from '../back/wgsl/index.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import type { BackEnd } from '../pipeline/pass.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import type { ClientApi } from '../target/environment.ts';
import { liftModule } from '../tools/lift/index.ts';
import { withDebugInfo } from './debug-info.ts';
import { settleDoubts } from './doubts.ts';
import { type CompileInput, type CompileOptions, irJobOf } from './job.ts';
import { checkModule, compileJob, type Job, RECOMPILING } from './pipeline.ts';
import { warningsOf } from './problems.ts';
import { type CompileResult, resultOf } from './result.ts';
import { spirvReader } from './spirv-input.ts';

export type { CompileInput, CompileOptions };

const BACK_ENDS: Readonly<Partial<Record<ClientApi, BackEnd>>> = { vulkan: VULKAN, webgpu: WGSL };

function isSpirv(input: string | Uint8Array): input is Uint8Array {
  return typeof input !== 'string' && isSpirvBinary(input);
}

/** The checked IR of any input that `compile` takes. */
export function readIr(input: string | Uint8Array, file: string): Module {
  return checkModule(isSpirv(input) ? liftModule(input, file, RECOMPILING) : readModule(input, file));
}

export function jobOf(given: CompileInput | readonly CompileInput[], options: CompileOptions): Job {
  const readerOf = (input: CompileInput): Job['read'] =>
    isSpirv(input) ? spirvReader(options.specConstants) : undefined;
  return irJobOf(given, options, (api) => BACK_ENDS[api] ?? OPENCL, readerOf);
}

/**
 * Compiles LLVM IR, as text or bitcode, or retargets SPIR-V kernels or compute shaders.
 * Several inputs are linked into one module.
 * Throws `VoluteError` if the input is refused.
 */
export function compile(input: CompileInput | readonly CompileInput[], options: CompileOptions = {}): CompileResult {
  const job = withDebugInfo(jobOf(input, options), { debugInfo: options.debugInfo });
  const { module, output } = compileJob(job);
  if (module.doubts.length > 0) settleDoubts(module, job.environment, output);
  return resultOf(output, warningsOf(module));
}
