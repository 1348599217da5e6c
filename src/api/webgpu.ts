// `volute/webgpu`: `compile` with the WGSL back end alone, for a page that compiles its own kernels.
import { wgslBackEnd } from '../back/wgsl/back-end.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { refuse } from '../support/diagnostic.ts';
import { reflectWgsl, wgslText } from '../tools/reflect/wgsl.ts';
import { type CompileInput, type CompileOptions, irJobOf } from './job.ts';
import { compileJob } from './pipeline.ts';
import { warningsOf } from './problems.ts';
import type { CompileResult } from './result.ts';

/** Without the optimizer, for a smaller download. */
const WGSL = wgslBackEnd([]);
const FULL = "needs `compile` from 'volute'";

/** As `compile` from 'volute', for LLVM IR alone. The target is 'webgpu', or a WebGPU device's description. */
export function compile(input: CompileInput | readonly CompileInput[], options: CompileOptions = {}): CompileResult {
  if (options.optimizer) refuse(`the optimizer ${FULL}`);
  const job = irJobOf(
    input,
    { ...options, optimizer: false, target: options.target ?? 'webgpu' },
    () => WGSL,
    (each) => (typeof each !== 'string' && isSpirvBinary(each) ? refuse(`SPIR-V input ${FULL}`) : undefined),
  );
  if (job.environment.api !== 'webgpu') refuse(`a target other than WebGPU ${FULL}`);
  const { module, output: binary } = compileJob(job);
  const warnings = warningsOf(module);
  return { binary, reflection: reflectWgsl(wgslText(binary), job.file), ...(warnings.length > 0 && { warnings }) };
}
