// From the editor's text to what the compiler takes: LLVM IR, or a valid SPIR-V module.
import { compileMlir } from '../../src/api/mlir.ts';
import { assemble, type Diagnostic, VoluteError, validate } from '../../src/index.ts';
import type { Toolchain } from '../../src/source/toolchain.ts';
import type { Translation } from '../../src/source/translate.ts';
import { LINE_TABLES } from '../../src/source/unit.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { readModule } from '../../src/spirv/reader.ts';
import { resolveTarget } from '../../src/target/resolve.ts';
import { hasHostCode, isSource, type Language } from '../languages.ts';
import { DERIVED, EDITED } from '../problems.ts';
import { languageOf, type Request } from '../work.ts';
import { despiteHostCode } from './host-code.ts';
import { sourceUnit } from './source-unit.ts';

export interface Input {
  readonly language: Language;
  readonly code: string | Uint8Array;
  /** The name of `code` in diagnostics. */
  readonly file: string;
  /** Present if `code` is SPIR-V. */
  readonly module?: Uint8Array;
  readonly warnings: readonly Diagnostic[];
}

/** The validator names a byte, and the editor wants a line. */
function placedInText(fault: Diagnostic, binary: Uint8Array, text: string): Diagnostic {
  const index = readModule(binary, DERIVED, anyExtendedSet).instructions.indexOf((fault.byteOffset ?? 0) / 4);
  const starts = text.split('\n').flatMap((line, number) => {
    const [, indent] = /^(\s*)(%\S+\s*=\s*)?Op[A-Z]/.exec(line) ?? [];
    return indent === undefined ? [] : { file: EDITED, line: number + 1, column: indent.length + 1 };
  });
  return { ...fault, ...starts[index] };
}

function assembled(text: string): Uint8Array {
  const binary = assemble(text, { file: EDITED, preserveNumericIds: true });
  const faults = validate(binary, { file: DERIVED, scalarBlockLayout: true });
  if (faults.length > 0) throw new VoluteError(faults.map((fault) => placedInText(fault, binary, text)));
  return binary;
}

/** Source keeps its line numbers, and with `checks` its bugs too, which an optimizer might remove. */
export async function inputOf(request: Request, toolchain: Toolchain, checks = false): Promise<Input> {
  const { text, target } = request;
  const language = languageOf(request);
  if (language === 'llvm') return { language, code: text, file: EDITED, warnings: [] };
  if (isSource(language)) {
    const translate = (source: string): Promise<Translation> => {
      const unit = sourceUnit(source, language, toolchain);
      return checks ? unit.translateForEmulator(true) : unit.translateFor(resolveTarget({ target }), LINE_TABLES);
    };
    const { bitcode, warnings } = await (hasHostCode(language) ? despiteHostCode(text, translate) : translate(text));
    return { language, code: bitcode, file: DERIVED, warnings };
  }
  const module = language === 'mlir' ? compileMlir(text, { file: EDITED }).binary : assembled(text);
  return { language, code: module, file: DERIVED, module, warnings: [] };
}
