// Compiles a file of any kind that `volute compile` takes, loading only the reader and back end that it needs.

import type { Inspection } from '../api/inspect.ts';
import { compileJob, type Job } from '../api/pipeline.ts';
import { warningsOf } from '../api/problems.ts';
import type { SpecValues } from '../api/spirv-input.ts';
import { isBitcode } from '../front/llvm/bitcode/read-bitcode.ts';
import { type ReadOptions, readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import type { BackEnd, PassOptions } from '../pipeline/pass.ts';
import type { Compiled } from '../source/compile-units.ts';
import { SOURCE_EXTENSIONS } from '../source/languages.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { displayName, readInput } from './files.ts';
import { isCompilable, isKernelSource, isMlir } from './input-kind.ts';
import { reportDiagnostics } from './report.ts';
import type { ClangOptions } from './source.ts';

export interface FileOptions extends TargetChoice, ClangOptions, PassOptions, Inspection {
  readonly lowerAbi?: boolean;
  readonly kernels?: readonly string[];
  /** Further files, which are linked with the one that is compiled. */
  readonly linked?: readonly string[];
  readonly specConstants?: SpecValues;
  /** Changes to the checked module, before any pass sees it. */
  readonly edit?: Job['prepare'];
}

/** IR of this size takes a noticeable time. */
const LONG_INPUT_BYTES = 200_000;

export async function loadBackEnd({ api }: TargetEnvironment): Promise<BackEnd> {
  if (api === 'vulkan') return (await import('../back/vulkan/index.ts')).VULKAN;
  if (api === 'webgpu') return (await import('../back/wgsl/index.ts')).WGSL;
  return (await import('../back/opencl/index.ts')).OPENCL;
}

/** A file whose name does not say what it is may be source under another extension. */
function readUnknownKind(bytes: Uint8Array, file: string, options: ReadOptions): Module {
  try {
    return readModule(bytes, file, options);
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    const message = `this was read as LLVM IR; other input needs a name that ends in ${SOURCE_EXTENSIONS.join(', ')} or .mlir`;
    throw new VoluteError([...error.diagnostics, { severity: 'note', file, message }]);
  }
}

async function loadReader(path: string, bytes: Uint8Array, options: FileOptions): Promise<Job['read']> {
  if (isSpirvBinary(bytes)) return (await import('../api/spirv-input.ts')).spirvReader(options.specConstants);
  return isCompilable(path) || isBitcode(bytes) ? undefined : readUnknownKind;
}

/** `inputs` are the IR or SPIR-V of the file, and then of those that are linked with it. */
export async function loadJob(path: string, inputs: readonly Uint8Array[], options: FileOptions): Promise<Job> {
  const environment = resolveTarget(options);
  const load = async (name: string, index: number): Promise<Pick<Job, 'input' | 'read' | 'file'>> => ({
    input: inputs[index],
    read: await loadReader(name, inputs[index], options),
    file: displayName(name),
  });
  const [first, ...others] = await Promise.all([path, ...(options.linked ?? [])].map(load));
  return {
    ...first,
    others,
    environment,
    kernels: options.kernels,
    recursionDepth: options.recursionDepth,
    optimizer: options.optimizer,
    backEnd: await loadBackEnd(environment),
    prepare: options.lowerAbi ? (await import('../passes/abi/lower-abi.ts')).lowerAbi : options.edit,
    keepsAuxData: options.keepsAuxData,
    allowUnknownIntrinsics: options.allowUnknownIntrinsics,
  };
}

async function compileThroughIr(path: string, inputs: readonly Uint8Array[], options: FileOptions): Promise<Compiled> {
  const plain = await loadJob(path, inputs, options);
  const job = options.debugInfo ? (await import('../api/debug-info.ts')).withDebugInfo(plain, options) : plain;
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

export interface CompiledFile {
  readonly binary: Uint8Array;
  /** The inputs, and then the headers that it includes. */
  readonly filesRead: readonly string[];
}

/** The bitcode of kernel source, and any other file as it is. */
export async function irOfFile(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  if (!isKernelSource(path)) return bytes;
  const unit = (await import('./source.ts')).sourceUnitOf(path, options);
  const { bitcode, warnings } = await unit.translateFor(resolveTarget(options));
  reportDiagnostics(warnings);
  return bitcode;
}

/** `bytes` are the file's, which the caller has read. Shows the warnings. */
export async function compileFileListing(path: string, bytes: Uint8Array, options: FileOptions): Promise<CompiledFile> {
  const file = displayName(path);
  if (isMlir(path, bytes)) {
    if (options.linked?.length) refuse('an MLIR module cannot be compiled together with other inputs', { file });
    if (options.kernels) refuse('the kernels of an MLIR module cannot be compiled apart', { file });
    return {
      binary: (await import('../api/mlir.ts')).compileMlir(bytes, { ...options, file }).binary,
      filesRead: [path],
    };
  }
  const compile = async (inputs: readonly Uint8Array[]): Promise<Compiled> => {
    const work = (): Promise<Compiled> => compileThroughIr(path, inputs, options);
    const isLong = inputs.some(({ length }) => length > LONG_INPUT_BYTES) && !options.printAfter && !options.timePasses;
    return isLong ? (await import('./progress.ts')).withProgress(`compiling ${file}`, work) : work();
  };
  const paths = [path, ...(options.linked ?? [])];
  const contents = [bytes, ...(await Promise.all(paths.slice(1).map(readInput)))];
  const { binary, warnings, filesRead } = paths.some(isKernelSource)
    ? await (await import('./source.ts')).compileSourceFiles(paths, contents, options, compile)
    : { ...(await compile(contents)), filesRead: paths };
  reportDiagnostics(warnings);
  return { binary, filesRead };
}

export async function compileFile(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  return (await compileFileListing(path, bytes, options)).binary;
}
