// Compiles a file of any kind that `volute compile` takes, loading only the reader and back end that it needs.
import { type BackEnd, type BackEndOptions, checkModule, compileModule } from '../api/pipeline.ts';
import { readModule } from '../llvm/read.ts';
import { Capability } from '../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import type { ClangOptions } from './clang.ts';
import { displayName } from './files.ts';
import { isKernelSource } from './input-kind.ts';

export interface FileOptions extends TargetChoice, ClangOptions, BackEndOptions {
  readonly lowerAbi?: boolean;
}

async function loadBackEnd({ api }: TargetEnvironment): Promise<BackEnd> {
  if (api === 'vulkan') return (await import('../vulkan/index.ts')).compileVulkan;
  return (await import('../kernel/index.ts')).compileKernel;
}

/** `bytes` are the file's, which the caller has read. */
export async function compileFile(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  const environment = resolveTarget(options);
  const file = displayName(path);
  const hasGenericPointers = environment.api === 'vulkan' || environment.allowsCapability(Capability.GenericPointer);
  const ir = isKernelSource(path)
    ? (await import('./clang.ts')).sourceToBitcode(path, options, hasGenericPointers)
    : bytes;
  const module = checkModule(readModule(ir, file));
  if (options.lowerAbi) (await import('../passes/abi/lower-abi.ts')).lowerAbi(module);
  return compileModule(module, environment, await loadBackEnd(environment), options);
}
