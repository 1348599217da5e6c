// Compiles a file of any kind that `volute compile` takes, loading only the reader and back end that it needs.
import {
  type BackEnd,
  type BackEndOptions,
  checkModule,
  compileIr,
  type IrSource,
  RECOMPILING,
} from '../api/pipeline.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import { Capability } from '../spirv/enums.generated.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { VoluteError } from '../support/diagnostic.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import type { ClangOptions } from './clang.ts';
import { displayName } from './files.ts';
import { isCompilable, isKernelSource, isMlir, SOURCE_EXTENSIONS } from './input-kind.ts';

export interface FileOptions extends TargetChoice, ClangOptions, BackEndOptions {
  readonly lowerAbi?: boolean;
}

async function loadBackEnd({ api }: TargetEnvironment): Promise<BackEnd> {
  if (api === 'vulkan') return (await import('../back/vulkan/index.ts')).compileVulkan;
  return (await import('../back/opencl/index.ts')).compileOpenCl;
}

/** A file whose name does not say what it is may be source under another extension. */
function readUnknownKind(bytes: Uint8Array, file: string, defers: boolean): Module {
  try {
    return readModule(bytes, file, { defers });
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    const message = `this was read as LLVM IR; other input needs a name that ends in ${SOURCE_EXTENSIONS.join(', ')} or .mlir`;
    throw new VoluteError([...error.diagnostics, { severity: 'note', file, message }]);
  }
}

async function loadReader(
  path: string,
  bytes: Uint8Array,
  environment: TargetEnvironment,
  options: FileOptions,
): Promise<(defers: boolean) => Module> {
  const file = displayName(path);
  if (isSpirvBinary(bytes)) {
    const { liftModule } = await import('../tools/lift/index.ts');
    return () => liftModule(bytes, file, RECOMPILING);
  }
  if (!isCompilable(path)) return (defers) => readUnknownKind(bytes, file, defers);
  const hasGenericPointers = environment.api === 'vulkan' || environment.allowsCapability(Capability.GenericPointer);
  const ir = isKernelSource(path)
    ? (await import('./clang.ts')).sourceToBitcode(path, options, hasGenericPointers)
    : bytes;
  return (defers) => readModule(ir, file, { defers });
}

async function compileThroughIr(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  const environment = resolveTarget(options);
  const read = await loadReader(path, bytes, environment, options);
  const abi = options.lowerAbi && (await import('../passes/abi/lower-abi.ts'));
  const source: IrSource = (defers) => (abi ? abi.lowerAbi(checkModule(read(false))) : checkModule(read(defers)));
  const { module, binary } = compileIr(source, environment, await loadBackEnd(environment), options);
  if (module.doubts.length > 0) (await import('../api/doubts.ts')).settleDoubts(module, environment, binary);
  return binary;
}

/** `bytes` are the file's, which the caller has read. */
export async function compileFile(path: string, bytes: Uint8Array, options: FileOptions): Promise<Uint8Array> {
  if (isMlir(path, bytes))
    return (await import('../api/mlir.ts')).compileMlir(bytes, { ...options, file: displayName(path) }).binary;
  if (!isKernelSource(path)) return compileThroughIr(path, bytes, options);
  const { withSourcePlaces } = await import('./source-places.ts');
  return withSourcePlaces(options, (clangOptions) => compileThroughIr(path, bytes, { ...options, ...clangOptions }));
}
