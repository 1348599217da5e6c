// clang, which is fetched only for a call whose answer is not known yet.
import { browserToolchain, loadClang } from '../../src/source/browser-toolchain.ts';
import type { ClangCall, ClangOutcome, Toolchain } from '../../src/source/toolchain.ts';
import { keyOf, type Recording } from './source-unit.ts';

/** From the build, as JSON: the `Recording` of the examples. */
declare const RECORDED_EXAMPLES: string;

/** Enough for the calls that one text takes, and for undoing an edit or two. */
const CALLS_KEPT = 16;

const recording: Recording = JSON.parse(RECORDED_EXAMPLES);
const recent = new Map<string, ClangOutcome>();

/** `signal` spares the compilation of text that has changed while clang was on its way. */
export function thriftyToolchain(onProgress: (share: number) => void, signal?: AbortSignal): Toolchain {
  const toolchain = browserToolchain({});
  const runClang = async (call: ClangCall): Promise<ClangOutcome> => {
    const key = keyOf(call);
    if (key in recording) {
      const { ir, log } = recording[key];
      return { bitcode: ir ? new TextEncoder().encode(ir) : undefined, log, filesRead: [] };
    }
    await loadClang(onProgress);
    signal?.throwIfAborted();
    const outcome = recent.get(key) ?? (await toolchain.runClang(call));
    recent.set(key, outcome);
    if (recent.size > CALLS_KEPT) recent.delete([...recent.keys()][0]);
    return outcome;
  };
  return { ...toolchain, runClang };
}
