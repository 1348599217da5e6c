// Runs in Node when the page is built, so that the examples need no clang.
import { printIr } from '../../src/api/inspect.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { browserToolchain } from '../../src/source/browser-toolchain.ts';
import type { ClangCall, ClangOutcome } from '../../src/source/toolchain.ts';
import { LINE_TABLES } from '../../src/source/unit.ts';
import { detectLanguage, isSource } from '../languages.ts';
import { plainText } from '../work.ts';
import { keyOf, type Recording, sourceUnit } from './source-unit.ts';

/** `remembered` gives what `translate` gave for that key before, or else calls it. */
export async function recordExamples(
  texts: readonly string[],
  remembered: (key: string, translate: () => Promise<ClangOutcome>) => Promise<ClangOutcome>,
): Promise<Recording> {
  const recording: Recording = {};
  const toolchain = browserToolchain({});
  const runClang = async (call: ClangCall): Promise<ClangOutcome> => {
    const outcome = await remembered(keyOf(call), () => toolchain.runClang(call));
    const { bitcode, log } = outcome;
    // Text packs to a fraction of what bitcode does.
    recording[keyOf(call)] = { ir: bitcode && printIr(readModule(bitcode, call.file)), log };
    return outcome;
  };
  for (const text of texts) {
    const language = detectLanguage(text, '');
    if (!isSource(language)) continue;
    const unit = sourceUnit(plainText(text), language, { ...toolchain, runClang });
    await unit.translateFor(undefined, LINE_TABLES);
    await unit.translateForEmulator(true);
  }
  return recording;
}
