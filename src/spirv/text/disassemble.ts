import { TextBuffer } from '../../support/text-buffer.ts';
import { anyExtendedSet } from '../extended-sets.ts';
import { GENERATORS } from '../generators.generated.ts';
import type { SpirvModule } from '../module.ts';
import { readModule } from '../reader.ts';
import { versionText } from '../version.ts';
import { FriendlyNames } from './friendly-names.ts';
import { Colour, Printer } from './printer.ts';

export interface DisassembleOptions {
  /** The input's name, for errors. */
  readonly file?: string;
  /** Numbers for all ids, in place of friendly names. */
  readonly rawId?: boolean;
  /** The comment with version, generator and bound. On by default. */
  readonly header?: boolean;
  /** Terminal colours. */
  readonly color?: boolean;
}

const OPCODE_COLUMN = 15;
const NEWLINE = 10;

function headerText({ version, generator, bound, words }: SpirvModule): string {
  const tool = generator >>> 16;
  return [
    '; SPIR-V',
    `; Version: ${versionText(version)}`,
    `; Generator: ${GENERATORS[tool] ?? `Unknown(${tool})`}; ${generator & 0xffff}`,
    `; Bound: ${bound}`,
    `; Schema: ${words[4]}\n`,
  ].join('\n');
}

/** The text as bytes, in which the module's strings are unchanged even where they are not UTF-8. */
export function disassembleToBytes(binary: Uint8Array, options: DisassembleOptions = {}): Uint8Array {
  const { file = '<input>', rawId = false, header = true, color } = options;
  const module = readModule(binary, file, anyExtendedSet);
  const names = rawId ? undefined : new FriendlyNames(module);
  const out = new TextBuffer(binary.length * 4);
  const printer = new Printer(module, out, { names, colour: color, indent: OPCODE_COLUMN });
  if (header) {
    printer.paint(Colour.Comment);
    out.ascii(headerText(module));
    printer.paint(Colour.Plain);
  }
  for (let index = 0; index < module.instructions.length; index++) {
    printer.instruction(module.instructions[index]);
    out.byte(NEWLINE);
  }
  return out.view();
}

/** A module as text, in SPIRV-Tools' format. The module need not be valid. */
export function disassemble(binary: Uint8Array, options: DisassembleOptions = {}): string {
  return new TextDecoder().decode(disassembleToBytes(binary, options));
}
