// Compiles a file of any kind that `volute compile` takes, loading only the reader and back end that it needs.

import type { Inspection } from '../api/inspect.ts';
import { compileJob, type Job, type JobInput } from '../api/pipeline.ts';
import { warningsOf } from '../api/problems.ts';
import type { SpecValues } from '../api/spirv-input.ts';
import { isBitcode } from '../front/llvm/bitcode/read-bitcode.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import type { BackEnd, PassOptions } from '../pipeline/pass.ts';
import { Capability } from '../spirv/enums.generated.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import type { ClangOptions } from './clang.ts';
import { displayName, readInput } from './files.ts';
import { isCompilable, isKernelSource, isMlir, SOURCE_EXTENSIONS } from './input-kind.ts';
import { reportDiagnostics } from './report.ts';
import type { Compiled } from './source-places.ts';

export interface FileOptions extends TargetChoice, ClangOptions, PassOptions, Inspection {
  readonly lowerAbi?: boolean;
  readonly kernels?: readonly string[];
  /** Further files, which are linked with the one that is compiled. */
  readonly linked?: readonly string[];
  readonly specConstants?: SpecValues;
}

export async function loadBackEnd({ api }: TargetEnvironment): Promise<BackEnd> {
  if (api === 'vulkan') return (await import('../back/vulkan/index.ts')).VULKAN;
  if (api === 'webgpu') return (await import('../back/wgsl/index.ts')).WGSL;
  return (await import('../back/opencl/index.ts')).OPENCL;
}

/** A file whose name does not say what it is may be source under another extension. */
function readUnknownKind(bytes: Uint8Array, file: string, sibling?: Module): Module {
  try {
    return readModule(bytes, file, { sibling });
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    const message = `this was read as LLVM IR; other input needs a name that ends in ${SOURCE_EXTENSIONS.join(', ')} or .mlir`;
    throw new VoluteError([...error.diagnostics, { severity: 'note', file, message }]);
  }
}

async function loadInput(
  path: string,
  bytes: Uint8Array,
  environment: TargetEnvironment,
  options: FileOptions,
): Promise<Pick<Job, 'input' | 'read'>> {
  if (isSpirvBinary(bytes)) {
    return { input: bytes, read: (await import('../api/spirv-input.ts')).spirvReader(options.specConstants) };
  }
  if (!isKernelSource(path))
    return { input: bytes, read: isCompilable(path) || isBitcode(bytes) ? undefined : readUnknownKind };
  const hasGenericPointers = !environment.runsKernels || environment.allowsCapability(Capability.GenericPointer);
  // People read WGSL.
  const naming = environment.api === 'webgpu' ? ['-fno-discard-value-names'] : [];
  const clangOptions = { ...options, clangArguments: [...naming, ...(options.clangArguments ?? [])] };
  return { input: (await import('./clang.ts')).sourceToBitcode(path, clangOptions, hasGenericPointers) };
}

export async function loadJob(path: string, bytes: Uint8Array, options: FileOptions): Promise<Job> {
  const environment = resolveTarget(options);
  const others: JobInput[] = [];
  for (const other of options.linked ?? []) {
    others.push({
      ...(await loadInput(other, await readInput(other), environment, options)),
      file: displayName(other),
    });
  }
  return {
    others,
    ...(await loadInput(path, bytes, environment, options)),
    file: displayName(path),
    environment,
    kernels: options.kernels,
    recursionDepth: options.recursionDepth,
    backEnd: await loadBackEnd(environment),
    prepare: options.lowerAbi ? (await import('../passes/abi/lower-abi.ts')).lowerAbi : undefined,
    allowUnknownIntrinsics: options.allowUnknownIntrinsics,
  };
}

async function compileThroughIr(path: string, bytes: Uint8Array, options: FileOptions): Promise<Compiled> {
  const job = await loadJob(path, bytes, options);
  const isInspected = options.printAfter || options.verifyEach || options.timePasses;
  const print = (text: string): void => void process.stderr.write(text);
  const observer = isInspected
    ? new (await import('../api/inspect.ts')).Inspector(options, job.backEnd, print)
    : undefined;
  const { module, output } = compileJob({ ...job, observer });
  observer?.printTimes();
  if (module.doubts.length > 0) (await import('../api/doubts.ts')).settleDoubts(module, job.environment, output);
  return { binary: output, warnings: warningsOf(module) };
}

/** `bytes` are the file's, which the caller has read. */
export async function compileFile(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  if (isMlir(path, bytes) && options.linked?.length)
    refuse('an MLIR module cannot be compiled together with other inputs', { file: displayName(path) });
  if (isMlir(path, bytes) && options.kernels)
    refuse('the kernels of an MLIR module cannot be compiled apart', { file: displayName(path) });
  if (isMlir(path, bytes))
    return (await import('../api/mlir.ts')).compileMlir(bytes, { ...options, file: displayName(path) }).binary;
  const compile = (clangOptions: ClangOptions): Promise<Compiled> =>
    compileThroughIr(path, bytes, { ...options, ...clangOptions });
  const { binary, warnings } = await ([path, ...(options.linked ?? [])].some(isKernelSource)
    ? (await import('./source-places.ts')).withSourcePlaces(options, compile)
    : compile(options));
  reportDiagnostics(warnings);
  return binary;
}
