// The `volute/source` entry point in a browser. Whatever is exported here must keep working in every later release.
import { browserToolchain } from './browser-toolchain.ts';
import { type CompileSource, sourceCompiler } from './compile-source.ts';

export type { CompiledSource, SourceOptions } from './compile-source.ts';
export type { SourceLanguage } from './languages.ts';

/** Compiles OpenCL C, C++ for OpenCL, CUDA or HIP text. Rejects with `VoluteError` if it is refused. */
export const compileSource: CompileSource = sourceCompiler(browserToolchain);
