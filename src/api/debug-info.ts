// Makes a job keep all debug information. Only the full `compile` and the command line hold this.
import { DEBUG_READERS } from '../front/llvm/debug/readers.ts';
import type { PassOptions } from '../pipeline/pass.ts';
import { refuse } from '../support/diagnostic.ts';
import { PRESETS } from '../target/presets.ts';
import { resolveTarget } from '../target/resolve.ts';
import type { Job } from './pipeline.ts';

const FORMATS: readonly unknown[] = [true, 'ocl-100', 'nonsemantic-shader-100'];

export function withDebugInfo(job: Job, { debugInfo, extraDebugOperations }: PassOptions): Job {
  const { api, name } = job.environment;
  // WGSL has no place for it.
  if (!debugInfo || api === 'webgpu') return job;
  if (!FORMATS.includes(debugInfo)) refuse(`debugInfo takes ${FORMATS.join(', ')}, not '${debugInfo}'`);
  if (debugInfo === 'ocl-100' && api === 'vulkan') refuse("Vulkan has no debug information in the format 'ocl-100'");
  // To ask for the format is to allow its extension, but a device has it or does not.
  const isAllowed =
    (api === 'vulkan' || debugInfo === 'nonsemantic-shader-100') && PRESETS.some((each) => each.name === name);
  const environment = resolveTarget({
    target: job.environment,
    extensions: isAllowed ? '+SPV_KHR_non_semantic_info' : [],
  });
  return { ...job, environment, debugInfo, extraDebugOperations, debugReaders: DEBUG_READERS };
}
