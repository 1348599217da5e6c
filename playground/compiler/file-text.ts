// A file as text for the editor. Its content says what it is, whatever its name.
import { printIr } from '../../src/api/inspect.ts';
import { isBitcode } from '../../src/front/llvm/bitcode/read-bitcode.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { disassemble } from '../../src/index.ts';
import { isSpirvBinary } from '../../src/spirv/reader.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import { foreignFormat } from '../../src/support/foreign-format.ts';
import type { Refusal } from '../messages.ts';
import { DERIVED, diagnosticsOf } from '../problems.ts';
import { plainText } from '../work.ts';

function decode(bytes: Uint8Array): string {
  if (isSpirvBinary(bytes)) return disassemble(bytes);
  // Unchecked, so that a fault gets a line in the editor.
  if (isBitcode(bytes)) return printIr(readModule(bytes, DERIVED));
  if (bytes.includes(0)) refuse(foreignFormat(bytes) ?? 'the file is neither text, nor LLVM bitcode, nor SPIR-V');
  return plainText(new TextDecoder().decode(bytes));
}

export async function textOfFile(bytes: Uint8Array): Promise<{ text: string } | Refusal> {
  try {
    return { text: decode(bytes) };
  } catch (error) {
    const [{ severity, message, byteOffset }] = diagnosticsOf(error);
    return {
      problems: [{ severity, message: byteOffset === undefined ? message : `at byte ${byteOffset}, ${message}` }],
    };
  }
}
