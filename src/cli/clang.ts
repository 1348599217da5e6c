// The optional front end: kernel source to LLVM bitcode, through a clang on PATH.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { cudaArguments, instantiations } from '../front/cuda/clang-arguments.ts';
import { type Diagnostic, refuse, VoluteError } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { cudaFolders } from './cuda-folders.ts';
import { extensionOf, type SourceExtension } from './input-kind.ts';
import { reportDiagnostics } from './report.ts';

export interface ClangOptions {
  /** The program to run. The default is the newest clang on PATH. */
  readonly clang?: string;
  /** Passed after Volute's own, so they win. */
  readonly clangArguments?: readonly string[];
  /** A CUDA toolkit, whose headers then come before the package's. The default is CUDA_PATH. */
  readonly cudaPath?: string;
  /** Those that are instances of a CUDA template are made, whether or not the file uses them. */
  readonly kernels?: readonly string[];
}

const OPEN_CL = ['--target=spir64', '-cl-kernel-arg-info'];
const OFFLOAD = ['-nogpulib', '-nogpuinc', '-fno-discard-value-names'];

/** Each language without any header of ours. */
const LANGUAGES: Readonly<Record<SourceExtension, readonly string[]>> = {
  '.cl': ['-x', 'cl', '-cl-std=CL3.0', ...OPEN_CL],
  '.clcpp': ['-x', 'clcpp', '-cl-std=CLC++2021', ...OPEN_CL],
  '.hip': ['-x', 'hip', '--offload=spirv64', '--offload-device-only', ...OFFLOAD],
  '.cu': [
    '-x',
    'cuda',
    '--cuda-device-only',
    '--cuda-gpu-arch=sm_70',
    '--cuda-feature=+ptx64',
    '-Wno-unknown-cuda-version',
    ...OFFLOAD,
  ],
};

/** PATH may name what is missing, unreadable or no folder. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Distributions name each release `clang-N`, and their plain `clang` is often the oldest. */
function newestClang(): string {
  const versions = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap(namesIn)
    .flatMap((name) => /^clang-(\d+)$/.exec(name)?.[1] ?? []);
  return versions.length > 0 ? `clang-${Math.max(...versions.map(Number))}` : 'clang';
}

/** `file:line:column: severity: message`, each followed by its source line. */
function parseDiagnostics(output: string): Diagnostic[] {
  const pattern = /^(.+?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)(?:\n *\d+ \| (.*))?/gm;
  return [...output.matchAll(pattern)].map(([, file, line, column, severity, message, sourceLine]) => ({
    severity: severity as Diagnostic['severity'],
    message,
    file,
    line: Number(line),
    column: Number(column),
    ...(sourceLine !== undefined && { sourceLine }),
  }));
}

/** `sequel` is source that follows the file's. */
function attempt(path: string, options: ClangOptions, flags: readonly string[], sequel?: string): Buffer | VoluteError {
  const program = options.clang ?? process.env.VOLUTE_CLANG ?? newestClang();
  // Clang takes `-k.cl` for a flag, and `@k.cl` for a file of flags, even as the base name that it hands to itself.
  const input = /^[-@]/.test(path) ? `./${path}` : path;
  const args = [
    ...flags,
    '-fno-color-diagnostics',
    '-o',
    '-',
    ...(options.clangArguments ?? []),
    ...(sequel || basename(path).startsWith('@') ? ['-include', input, '-'] : [input]),
  ];
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    input: sequel,
    maxBuffer: LIMITS.inputBytes,
  });
  if (error) {
    refuse(
      `a ${extensionOf(path)} file needs clang, and '${program}' could not be run: install clang, or name one with --clang`,
      { file: path },
    );
  }
  const diagnostics = parseDiagnostics(stderr.toString());
  if (status === 0) {
    reportDiagnostics(diagnostics);
    return stdout;
  }
  if (diagnostics.some(({ severity }) => severity === 'error')) return new VoluteError(diagnostics);
  const message = `${program} failed: ${stderr.toString().trim() || (signal ?? `exit status ${status}`)}`;
  return new VoluteError([{ severity: 'error', message, file: path }]);
}

function withToolkitAdvice(error: VoluteError): VoluteError {
  const { file } = error.diagnostics.find(({ message }) => /^'(cu|nv|thrust\/).*' file not found/.test(message)) ?? {};
  const message = "if this header is a CUDA toolkit's, name a toolkit that has it with --cuda-path";
  return file ? new VoluteError([...error.diagnostics, { severity: 'note', file, message }]) : error;
}

/**
 * Gives clang's output, and shows its warnings. `step` are the flags that say what to make.
 * A CUDA or HIP file may declare for itself what the headers do, so it is tried both with and without them. HIP goes
 * without first, since it then has another target, with other builtins.
 */
function runClang(path: string, options: ClangOptions, step: readonly string[]): Buffer {
  const extension = extensionOf(path) as SourceExtension;
  const bare = LANGUAGES[extension];
  const isOffload = extension === '.cu' || extension === '.hip';
  const usual = isOffload ? cudaArguments(cudaFolders(path, options.cudaPath), options.clangArguments) : bare;
  const sequel = isOffload && instantiations(options.kernels ?? []);
  // Where a name is not C++ for a kernel, the error comes later, with the list of kernels.
  const instantiated = sequel && attempt(path, options, [...usual, ...step], sequel);
  if (instantiated instanceof Buffer) return instantiated;
  const ways = new Set(extension === '.hip' ? [bare, usual] : [usual, bare]);
  let failure: VoluteError | undefined;
  for (const way of ways) {
    const outcome = attempt(path, options, [...way, ...step, ...(way === usual ? [] : ['-Wfatal-errors'])]);
    if (!(outcome instanceof VoluteError)) return outcome;
    if (way === usual) failure = outcome;
  }
  throw isOffload && failure ? withToolkitAdvice(failure) : failure;
}

/** `hasGenericPointers` is false for OpenCL 1.2, whose C has none either. */
export function sourceToBitcode(path: string, options: ClangOptions, hasGenericPointers: boolean): Uint8Array {
  const standard = extensionOf(path) === '.cl' && !hasGenericPointers ? ['-cl-std=CL1.2'] : [];
  return runClang(path, options, [...standard, '-O2', '-c', '-emit-llvm']);
}

/** The source and the headers that it includes, from the make rule that clang writes. */
export function includedFiles(path: string, options: ClangOptions): string[] {
  const rule = runClang(path, options, ['-w', '-MM', '-MT', 'x']).toString().slice('x:'.length);
  return (rule.match(/(?:\\.|[^\s\\])+/g) ?? []).map((name) => name.replace(/\\([ #])/g, '$1'));
}
