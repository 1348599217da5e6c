// `compileSource`, for any toolchain.

import { type CompileOptions, compile } from '../api/compile.ts';
import { type CompileResult, resultOf } from '../api/result.ts';
import type { SourceModule } from '../runtime/types.ts';
import { type Diagnostic, refuse } from '../support/diagnostic.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { compileUnits } from './compile-units.ts';
import { type Defines, defineFlags } from './defines.ts';
import { LANGUAGES, languageOf, type SourceLanguage } from './languages.ts';
import type { MemoryFiles, Toolchain } from './toolchain.ts';
import { SourceUnit, VALUE_NAMES } from './unit.ts';

export interface SourceOptions extends Omit<CompileOptions, 'lowerAbi'> {
  /** Default: what the extension of `file` says; without one, CUDA if the text has `__global__`, and else OpenCL C. */
  readonly language?: SourceLanguage;
  readonly defines?: Defines;
  /** The text of each file that `#include` may name. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Passed after Volute's own, so they win. */
  readonly clangArguments?: readonly string[];
  /** In Node: the program to run. The default is the newest clang on PATH, and without one `@yowasp/clang`. */
  readonly clang?: string;
  /** In Node: a CUDA toolkit, whose headers then come before the package's. The default is CUDA_PATH. */
  readonly cudaPath?: string;
  /** Told how much of the WebAssembly clang has been loaded, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

/** Source that clang has accepted. `device.load` compiles it for its device. */
export interface CompiledSource extends SourceModule {
  /** LLVM bitcode. */
  readonly ir: Uint8Array;
  /** clang's. */
  readonly warnings: readonly Diagnostic[];
  /** Rejects with `VoluteError`. */
  compile(target?: TargetChoice): Promise<CompileResult>;
}

export interface CompileSource {
  /** For a target that is known now. */
  (text: string, options: SourceOptions & Required<Pick<TargetChoice, 'target'>>): Promise<CompileResult>;
  (text: string, options?: SourceOptions): Promise<CompiledSource>;
}

function isRelativePath(path: string): boolean {
  return !path.split(/[\\/]/).some((part) => /^\.{0,2}$|[:\0]/.test(part));
}

function memoryFiles(file: string, text: string, headers: Readonly<Record<string, string>>): MemoryFiles {
  const files = new Map<string, string>();
  for (const [given, content] of [...Object.entries(headers), [file, text]]) {
    const name = given.replace(/^(\.\/)+/, '');
    if (!isRelativePath(name)) {
      refuse(`'${given}' cannot name a file in memory: give a relative path without '..'`, { file });
    }
    if (typeof content !== 'string') refuse(`'${given}' must be given as a string`, { file });
    const clash = [...files.keys()].find((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));
    if (clash) refuse(`'${given}' and '${clash}' cannot both be files`, { file });
    files.set(name, content);
  }
  return files;
}

function unitOf(text: string, options: SourceOptions, toolchain: Toolchain): [SourceUnit, string] {
  const { defines = {}, headers = {}, clangArguments = [], kernels, debugInfo } = options;
  const guess = /\b__global__\b/.test(text) ? 'cuda' : 'opencl';
  const language = options.language ?? languageOf(options.file ?? '') ?? guess;
  if (!Object.hasOwn(LANGUAGES, language))
    refuse(`there is no language '${language}'; there are ${Object.keys(LANGUAGES).join(', ')}`);
  const given = options.file?.replace(/^(\.\/)+/, '') || `kernel${LANGUAGES[language].extension}`;
  // A path from elsewhere, such as an absolute one, keeps its last part.
  const file = isRelativePath(given) ? given : given.replace(/.*[\\/:]/s, '');
  const flags = [VALUE_NAMES, '-I.', ...defineFlags(defines, file), ...clangArguments];
  const files = memoryFiles(file, text, headers);
  return [new SourceUnit({ file, language, files, clangArguments: flags, kernels, debugInfo }, toolchain), file];
}

export function sourceCompiler(toolchainFor: (options: SourceOptions) => Toolchain): CompileSource {
  const compileSource = async (text: string, options: SourceOptions = {}): Promise<CompileResult | CompiledSource> => {
    const [unit, file] = unitOf(text, options, toolchainFor(options));
    const { extensions } = options;
    const compileFor = async (choice: TargetChoice = {}): Promise<CompileResult> => {
      const target = { extensions, ...choice };
      const { binary, warnings } = await compileUnits([unit], resolveTarget(target), ([bitcode]) => {
        const { binary, warnings = [] } = compile(bitcode, { ...options, ...target, file });
        return { binary, warnings };
      });
      return resultOf(binary, warnings);
    };
    if (options.target !== undefined) return compileFor({ target: options.target });
    const { bitcode, warnings } = await unit.translateFor();
    return {
      file,
      ir: bitcode,
      warnings,
      compile: compileFor,
      irFor: async (target) =>
        (extensions ?? options.kernels ?? options.recursionDepth ?? options.optimizer ?? options.debugInfo) !==
        undefined
          ? undefined
          : (await unit.translateFor(resolveTarget({ target }))).bitcode,
      emulatorIr: async (checks) => (await unit.translateForEmulator(checks)).bitcode,
      readText: (path) => unit.readText(path),
    };
  };
  return compileSource as CompileSource;
}
