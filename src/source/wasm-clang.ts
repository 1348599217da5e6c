// clang built for WebAssembly, from the optional package `@yowasp/clang`. It sees only the files that it is given.
import type { runLLVM, Tree } from '@yowasp/clang';
import { type ClangCall, type ClangOutcome, inputArguments, prerequisitesOf, replacementFlags } from './toolchain.ts';

export const WASM_CLANG = '@yowasp/clang';

/** Where the package keeps clang's own headers. */
const BUILTIN_HEADERS = '/usr/include';
/** Host code is parsed against the C and C++ libraries that the package has for WASI. */
const HOST_LIBRARY = ['cuda_wrappers', 'wasm32-wasip1/c++/v1', 'c++/v1', '.', 'wasm32-wasip1'].map(
  (folder) => `${BUILTIN_HEADERS}/${folder}`,
);
const [BITCODE, RULE] = ['volute.bc', 'volute.d'];

export interface WasmClang {
  readonly runLLVM: typeof runLLVM;
}

export interface WasmSurroundings {
  /** By absolute path. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  readonly workingFolder: string;
  readonly onProgress?: (share: number) => void;
}

const OPEN_CL = ['-finclude-default-header', '-fdeclare-opencl-builtins', '-ffp-contract=on'];
const OFFLOAD = [
  '-aux-triple',
  'x86_64-pc-linux-gnu',
  '-fcuda-is-device',
  '-fcuda-allow-variadic-functions',
  '-fcxx-exceptions',
  '-fexceptions',
  '-D__wasi__',
  // Without these, WASI's headers refuse or warn of what host code commonly uses, such as `clock`.
  ...['PROCESS_CLOCKS', 'SIGNAL', 'MMAN', 'GETPID'].map((feature) => `-D_WASI_EMULATED_${feature}`),
];

/** What the driver adds for each `-x`. */
const BY_LANGUAGE: Readonly<Record<string, readonly string[]>> = {
  cl: OPEN_CL,
  clcpp: OPEN_CL,
  cuda: ['-triple', 'nvptx64-nvidia-cuda', ...OFFLOAD],
  hip: ['-triple', 'spirv64', '-cuid=volute', '-fhip-new-launch-api', ...OFFLOAD],
};

/** The driver's flags that the compiler proper spells otherwise, or has no use for. It takes the others as they are. */
const RESPELLED: readonly (readonly [flag: RegExp, replacement: string])[] = [
  [/^--target=(.*)/, '-triple $1'],
  [/^--(?:cuda-gpu|offload)-arch=(sm_.*)/, '-target-cpu $1'],
  [/^--cuda-feature=(.*)/, '-target-feature $1'],
  [/^-emit-llvm$/, '-emit-llvm-bc'],
  [/^-gline-tables-only$/, '-debug-info-kind=line-tables-only -dwarf-version=5'],
  [/^-g$/, '-debug-info-kind=constructor -dwarf-version=5'],
  [/^-fno-strict-aliasing$/, '-relaxed-aliasing'],
  [
    /^(-c|-Xclang|-nogpu(lib|inc)|--offload=.*|--(cuda|offload)-device-only|-fno-(color-diagnostics|discard-value-names))$/,
    '',
  ],
];

/** The package's driver asserts on CUDA and HIP, and is a second run of clang, so this does its job. */
function compilerArguments(flags: readonly string[]): string[] {
  const respell = (flag: string): string[] => {
    const [pattern, replacement = ''] = RESPELLED.find(([candidate]) => candidate.test(flag)) ?? [];
    return pattern ? flag.replace(pattern, replacement).split(' ').filter(Boolean) : [flag];
  };
  const language = flags[flags.indexOf('-x') + 1];
  const isOffload = language === 'cuda' || language === 'hip';
  return [
    ...['-cc1', ...BY_LANGUAGE[language], '-fgnuc-version=4.2.1', '-fno-threadsafe-statics', '-ferror-limit', '19'],
    ...(flags.includes('-fno-discard-value-names') ? [] : ['-discard-value-names']),
    ...flags.flatMap(respell),
    ...(isOffload ? HOST_LIBRARY : [BUILTIN_HEADERS]).flatMap((folder) => ['-internal-isystem', folder]),
  ];
}

function treeOf(files: WasmSurroundings['files'], emptyFolder: string): Tree {
  const root: Tree = Object.create(null);
  const folderAt = (parts: readonly string[]): Tree =>
    parts.filter(Boolean).reduce((folder, part) => {
      folder[part] ??= Object.create(null);
      return folder[part] as Tree;
    }, root);
  folderAt(emptyFolder.split('/'));
  for (const [path, content] of files) {
    const parts = path.split('/');
    folderAt(parts.slice(0, -1))[parts[parts.length - 1]] = content;
  }
  return root;
}

/** `filesRead` are as clang names them, without its own headers. */
export async function runWasmClang(
  clang: WasmClang,
  call: ClangCall,
  surroundings: WasmSurroundings,
): Promise<ClangOutcome> {
  const { workingFolder, onProgress } = surroundings;
  const files = new Map(surroundings.files);
  const replacing = replacementFlags(call, (name, text) => {
    files.set(`/${name}`, text);
    return `/${name}`;
  });
  const outputs = ['-o', `/${BITCODE}`, '-dependency-file', `/${RULE}`, '-MT', 'x', '-sys-header-deps'];
  const args = [
    ...compilerArguments([...call.flags, ...replacing]),
    '-working-directory',
    workingFolder,
    ...outputs,
    ...inputArguments(call),
  ];
  const decoder = new TextDecoder();
  let unread = new TextEncoder().encode(call.sequel ?? '');
  let log = '';
  const note = (bytes: Uint8Array | null): void => {
    log += decoder.decode(bytes ?? undefined, { stream: bytes !== null });
  };
  try {
    const after = await clang.runLLVM(['clang', ...args], treeOf(files, workingFolder), {
      stdin(length) {
        const bytes = unread.subarray(0, length);
        unread = unread.subarray(length);
        return bytes.length > 0 ? bytes : null;
      },
      stdout: note,
      stderr: note,
      decodeASCII: false,
      fetchProgress: ({ doneLength, totalLength }) => onProgress?.(Math.min(doneLength / totalLength, 1)),
    });
    const named = prerequisitesOf(decoder.decode(after?.[RULE] as Uint8Array));
    const filesRead = named.filter((name) => !name.startsWith(`${BUILTIN_HEADERS}/`));
    return { bitcode: after?.[BITCODE] as Uint8Array, log, filesRead };
  } catch (error) {
    return { bitcode: undefined, log: log || String(error), filesRead: [] };
  }
}
