// What turning source into IR needs of its surroundings: a clang, CUDA's headers, and a way to read files.
import type { CudaFolders } from '../front/cuda/clang-arguments.ts';

/** By relative path, with `/` between folders. */
export type MemoryFiles = ReadonlyMap<string, string>;

export interface ClangCall {
  /** As clang's driver takes them, without the input and the output. */
  readonly flags: readonly string[];
  readonly file: string;
  /** Source that follows the file's. */
  readonly sequel?: string;
  /** If given, `file` is one of these, and they stand in for the working folder. */
  readonly files?: MemoryFiles;
  /** Text that clang reads in place of a file's own, by the name that it gives the file. */
  readonly replacements?: ReadonlyMap<string, string>;
}

export interface ClangOutcome {
  /** Undefined if clang failed. */
  readonly bitcode: Uint8Array | undefined;
  /** What it wrote to standard error, or else why it failed. */
  readonly log: string;
  /** The files on disk that it read. */
  readonly filesRead: readonly string[];
}

export interface Toolchain {
  runClang(call: ClangCall): Promise<ClangOutcome>;
  /** `file` is the source's name, for errors. */
  cudaFolders(file: string): CudaFolders;
  readText(path: string): string | undefined;
}

/** clang takes `-k.cl` for a flag, and `@k.cl` for a file of flags, even as the base name that it hands to itself. */
export function inputArguments({ file, sequel }: ClangCall): string[] {
  const plain = /^[-@]/.test(file) ? `./${file}` : file;
  return sequel || /(^|[\\/])@[^\\/]*$/.test(file) ? ['-include', plain, '-'] : [plain];
}

/** `store` puts a replacement in a file of this name, and gives its path. */
export function replacementFlags({ replacements }: ClangCall, store: (name: string, text: string) => string): string[] {
  return [...(replacements ?? [])].flatMap(([path, text], index) => {
    return ['-Xclang', '-remap-file', '-Xclang', `${path};${store(`volute-replacement${index}`, text)}`];
  });
}

/** The names after the colon of the Make rule that clang writes. */
export function prerequisitesOf(rule: string): string[] {
  const names = rule.slice(rule.indexOf(':') + 1).match(/(?:\\.|[^\s\\])+/g) ?? [];
  return [...new Set(names.map((name) => name.replace(/\\([ #])|\$(\$)/g, '$1$2')))].filter((name) => name !== '-');
}

/** The folders that `-I` and its kin name, in order. */
export function includeFolders(flags: readonly string[]): string[] {
  return flags.flatMap((flag, index) => {
    const [, folder] = /^-(?:I|isystem|iquote|idirafter)(.*)/s.exec(flag) ?? [];
    return folder === undefined ? [] : folder || (flags[index + 1] ?? []);
  });
}
