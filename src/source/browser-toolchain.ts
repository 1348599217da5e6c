// clang in a page or a worker: the WebAssembly build, with Volute's headers beside the source in memory.
import { refuse } from '../support/diagnostic.ts';
import type { ClangCall, ClangOutcome, Toolchain } from './toolchain.ts';
import { runWasmClang, type WasmClang, type WasmSurroundings } from './wasm-clang.ts';

const [WORKING_FOLDER, HEADER_FOLDER] = ['/source', '/volute/include'];

type OnProgress = WasmSurroundings['onProgress'];

interface Loaded {
  readonly clang: WasmClang;
  readonly headers: Readonly<Record<string, string>>;
}

let loading: Promise<Loaded> | undefined;
const listeners = new Set<OnProgress>();

async function fetchClang(): Promise<Loaded> {
  const [clang, { HEADERS: headers }] = await Promise.all([import('@yowasp/clang'), import('./packed-headers.ts')]);
  // Without arguments it only loads.
  await clang.runLLVM(undefined, undefined, {
    fetchProgress({ doneLength, totalLength }) {
      for (const listener of listeners) listener?.(Math.min(doneLength / totalLength, 1));
    },
  });
  return { clang, headers };
}

/** The package would fetch its 100 MB for each call that starts before the first has ended. */
export function loadClang(onProgress: OnProgress): Promise<Loaded> {
  listeners.add(onProgress);
  loading ??= fetchClang().catch((error: unknown) => {
    loading = undefined;
    return refuse(`the WebAssembly clang could not be loaded (${error})`);
  });
  return loading.finally(() => listeners.delete(onProgress));
}

export function browserToolchain({ onProgress }: { readonly onProgress?: OnProgress }): Toolchain {
  return {
    async runClang(call: ClangCall): Promise<ClangOutcome> {
      const { clang, headers } = await loadClang(onProgress);
      const files = new Map([
        ...Object.entries(headers).map(([name, text]) => [`${HEADER_FOLDER}/${name}`, text] as const),
        ...[...(call.files ?? [])].map(([name, text]) => [`${WORKING_FOLDER}/${name}`, text] as const),
      ]);
      return { ...(await runWasmClang(clang, call, { files, workingFolder: WORKING_FOLDER })), filesRead: [] };
    },
    cudaFolders: () => ({ headers: HEADER_FOLDER }),
    readText: () => undefined,
  };
}
