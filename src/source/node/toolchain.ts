// The toolchain in Node: the system's clang, or else the WebAssembly one, behind the cache.
import { readFileSync } from 'node:fs';
import { refuse } from '../../support/diagnostic.ts';
import type { ClangCall, ClangOutcome, Toolchain } from '../toolchain.ts';
import { WASM_CLANG } from '../wasm-clang.ts';
import { type Clang, runCached } from './cache.ts';
import { cudaFolders } from './cuda-folders.ts';
import { findSystemClang } from './system-clang.ts';
import { findWasmClang } from './wasm-clang.ts';

export interface ToolchainOptions {
  /** The program to run. The default is VOLUTE_CLANG, then the newest clang on PATH, then `@yowasp/clang`. */
  readonly clang?: string;
  /** A CUDA toolkit, whose headers then come before the package's. The default is CUDA_PATH. */
  readonly cudaPath?: string;
  readonly onProgress?: (share: number) => void;
}

function findClang({ clang, onProgress }: ToolchainOptions, file: string): Clang {
  const named = clang ?? (process.env.VOLUTE_CLANG || undefined);
  const system = named === WASM_CLANG ? undefined : findSystemClang(named);
  const found = system ?? (named === undefined || named === WASM_CLANG ? findWasmClang(onProgress) : undefined);
  const lack = named === undefined ? 'there is none on PATH' : `'${named}' could not be run`;
  const advice = `install clang, name one with --clang, or run 'npm install ${WASM_CLANG}' for one that needs only Node`;
  return found ?? refuse(`kernel source needs clang, and ${lack}: ${advice}`, { file });
}

export function nodeToolchain(options: ToolchainOptions): Toolchain {
  return {
    runClang: (call: ClangCall): Promise<ClangOutcome> => runCached(findClang(options, call.file), call),
    cudaFolders: (file) => cudaFolders(file, options.cudaPath),
    readText(path: string): string | undefined {
      try {
        return readFileSync(path, 'utf8');
      } catch {
        return undefined;
      }
    },
  };
}
