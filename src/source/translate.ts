// The optional front end: kernel source to LLVM bitcode, through whichever clang the toolchain has.
import type { CompileOptions } from '../api/job.ts';
import { cudaArguments, instantiations } from '../front/cuda/clang-arguments.ts';
import { findCallees } from '../front/import/callees.ts';
import { startReading } from '../front/llvm/read.ts';
import { type Diagnostic, VoluteError } from '../support/diagnostic.ts';
import { LANGUAGES, type SourceLanguage } from './languages.ts';
import { joinLaunchBrackets } from './spaced-launches.ts';
import { takesStructs } from './takes-structs.ts';
import type { MemoryFiles, Toolchain } from './toolchain.ts';

export interface Source {
  readonly file: string;
  readonly language: SourceLanguage;
  /** If given, `file` is one of these. If not, it is on disk. */
  readonly files?: MemoryFiles;
  /** Passed after Volute's own, so they win. */
  readonly clangArguments?: readonly string[];
  /** Those that are instances of a CUDA template are made, whether or not the file uses them. */
  readonly kernels?: readonly string[];
  readonly debugInfo?: CompileOptions['debugInfo'];
}

export interface Translation {
  readonly bitcode: Uint8Array;
  readonly warnings: readonly Diagnostic[];
  /** The source and the headers that it includes, as far as they are on disk. */
  readonly filesRead: readonly string[];
}

/** Not `-g`, which gives optimized device code only lines. */
const DEBUG_TYPES = ['-Xclang', '-debug-info-kind=standalone', '-fdebug-compilation-dir=.'];
const TO_BITCODE = ['-O2', '-c', '-emit-llvm', '-fno-color-diagnostics'];

/** `file:line:column: severity: message`, each followed by its source line. */
function parseDiagnostics(log: string): Diagnostic[] {
  const pattern = /^(.+?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)(?:\n *\d+ \| (.*))?/gm;
  return [...log.matchAll(pattern)].map(([, file, line, column, severity, message, sourceLine]) => ({
    severity: severity as Diagnostic['severity'],
    message,
    file,
    line: Number(line),
    column: Number(column),
    ...(sourceLine !== undefined && { sourceLine }),
  }));
}

/** The functions that are declared but neither defined nor builtins. */
function countImports({ bitcode }: Translation, file: string): number {
  const { module } = startReading(bitcode, file, { leavesBodies: true });
  const builtins = findCallees(module);
  return module.functions.filter((fn) => fn.isDeclaration && !builtins.has(fn) && !fn.name.startsWith('llvm.')).length;
}

class Translator {
  private readonly source: Source;
  private readonly toolchain: Toolchain;
  private readonly extraFlags: readonly string[];
  private readonly replacements = new Map<string, string>();

  constructor(source: Source, toolchain: Toolchain, extraFlags: readonly string[]) {
    this.source = source;
    this.toolchain = toolchain;
    this.extraFlags = extraFlags;
  }

  /**
   * In C99 a plain `inline` function has no body of its own, so a call that is not inlined finds none. OpenCL drivers
   * take it all the same. GNU's older rule gives it a body, but exports it, and so is only the second try.
   */
  async openCl(): Promise<Translation | VoluteError> {
    const { language, file } = this.source;
    const { flags } = LANGUAGES[language];
    const usual = await this.attempt(flags);
    const imports = usual instanceof VoluteError || language !== 'opencl' ? 0 : countImports(usual, file);
    if (imports === 0) return usual;
    const withBodies = await this.attempt([...flags, '-fgnu89-inline']);
    return withBodies instanceof VoluteError || countImports(withBodies, file) >= imports ? usual : withBodies;
  }

  /**
   * A CUDA or HIP file may declare for itself what the headers do, so it is tried both with and without them. HIP goes
   * without first, since it then has another target, with other builtins.
   */
  async offload(): Promise<Translation | VoluteError> {
    const { language, file, clangArguments, kernels = [] } = this.source;
    const withHeaders = cudaArguments(this.toolchain.cudaFolders(file), clangArguments);
    const attemptBare = (): Promise<Translation | VoluteError> =>
      this.attempt([...LANGUAGES[language].flags, '-Wfatal-errors']);
    const sequel = instantiations(kernels);
    // Where a name is not C++ for a kernel, the error comes later, with the list of kernels.
    const early = sequel ? await this.attempt(withHeaders, sequel) : undefined;
    if (early && !(early instanceof VoluteError)) return early;
    const first = language === 'hip' ? await attemptBare() : undefined;
    if (first && !(first instanceof VoluteError)) return first;
    const usual = await this.attempt(withHeaders);
    const last = usual instanceof VoluteError && !first ? await attemptBare() : usual;
    return last instanceof VoluteError ? usual : last;
  }

  private async attempt(languageFlags: readonly string[], sequel?: string): Promise<Translation | VoluteError> {
    const { file, files, clangArguments = [] } = this.source;
    const flags = [...languageFlags, ...TO_BITCODE, ...this.extraFlags, ...clangArguments];
    const { toolchain, replacements } = this;
    const { bitcode, log, filesRead } = await toolchain.runClang({ flags, file, sequel, files, replacements });
    const diagnostics = parseDiagnostics(log);
    if (bitcode) return { bitcode, warnings: diagnostics, filesRead };
    if (this.mendsLaunches(diagnostics)) return this.attempt(languageFlags, sequel);
    if (diagnostics.some(({ severity }) => severity === 'error')) return new VoluteError(diagnostics);
    return new VoluteError([{ severity: 'error', message: `clang failed: ${log.trim()}`, file }]);
  }

  /** Says whether another attempt may get further. */
  private mendsLaunches(diagnostics: readonly Diagnostic[]): boolean {
    const { source, toolchain, replacements } = this;
    const known = replacements.size;
    for (const path of new Set(diagnostics.flatMap(({ file }) => file ?? []))) {
      const text = source.files?.get(path.replace(/^(\.\/)+/, '')) ?? toolchain.readText(path) ?? '';
      const mended = joinLaunchBrackets(text);
      if (mended !== text) replacements.set(path, mended);
    }
    return replacements.size > known;
  }
}

/** Throws `VoluteError` with clang's diagnostics. */
export async function translate(
  source: Source,
  toolchain: Toolchain,
  extraFlags: readonly string[] = [],
): Promise<Translation> {
  const isOffload = source.language === 'cuda' || source.language === 'hip';
  const withFlags = (flags: readonly string[]): Promise<Translation | VoluteError> =>
    new Translator(source, toolchain, flags)[isOffload ? 'offload' : 'openCl']();
  const outcome = await withFlags(source.debugInfo ? [...extraFlags, ...DEBUG_TYPES] : extraFlags);
  if (outcome instanceof VoluteError) throw outcome;
  // Debug information would slow every compilation, and only those with structs need it.
  const lacksTypes = !source.debugInfo && takesStructs(outcome.bitcode, source.file, source.kernels);
  const typed = lacksTypes ? await withFlags([...extraFlags, ...DEBUG_TYPES]) : outcome;
  return typed instanceof VoluteError ? outcome : typed;
}
