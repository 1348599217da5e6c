// The `volute/source` entry point in a browser. Whatever is exported here must keep working in every later release.
import { type CompileSource, type SourceOptions, sourceCompiler } from './compile-source.ts';
import type { ClangCall, ClangOutcome, Toolchain } from './toolchain.ts';
import { runWasmClang } from './wasm-clang.ts';

export type { CompiledSource, SourceOptions } from './compile-source.ts';
export type { SourceLanguage } from './languages.ts';

const [WORKING_FOLDER, HEADER_FOLDER] = ['/source', '/volute/include'];

function browserToolchain({ onProgress }: SourceOptions): Toolchain {
  return {
    async runClang(call: ClangCall): Promise<ClangOutcome> {
      const [clang, { HEADERS }] = await Promise.all([import('@yowasp/clang'), import('./packed-headers.ts')]);
      const files = new Map([
        ...Object.entries(HEADERS).map(([name, text]) => [`${HEADER_FOLDER}/${name}`, text] as const),
        ...[...(call.files ?? [])].map(([name, text]) => [`${WORKING_FOLDER}/${name}`, text] as const),
      ]);
      return {
        ...(await runWasmClang(clang, call, { files, workingFolder: WORKING_FOLDER, onProgress })),
        filesRead: [],
      };
    },
    cudaFolders: () => ({ headers: HEADER_FOLDER }),
    readText: () => undefined,
  };
}

/** Compiles OpenCL C, C++ for OpenCL, CUDA or HIP text. Rejects with `VoluteError` if it is refused. */
export const compileSource: CompileSource = sourceCompiler(browserToolchain);
