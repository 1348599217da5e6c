// The Khronos translator's own text: a line for each instruction, with its word count and its operands mostly as numbers.
import { OperandKind } from '../enums.generated.ts';
import { anyExtendedSet } from '../extended-sets.ts';
import { enumerants, instructionOf } from '../grammar.ts';
import type { SpirvModule } from '../module.ts';
import { readModule } from '../reader.ts';

const HEADER_WORDS = 5;
const NAMED_KINDS: readonly OperandKind[] = [OperandKind.Capability, OperandKind.Decoration, OperandKind.LinkageType];

function operandText(module: SpirvModule, position: number): string | number {
  const [kind, word] = [module.kinds[position], module.words[position]];
  if (kind === OperandKind.LiteralString) return `"${module.string(position).replaceAll('"', '\\"')}"`;
  if (NAMED_KINDS.includes(kind)) return enumerants(kind).nameOf(word);
  if (kind !== OperandKind.LiteralExtInstInteger) return word;
  return module.extendedSets.get(module.words[position - 1])?.instructions?.get(word)?.name ?? word;
}

function instructionText(module: SpirvModule, at: number): string {
  const parts: (string | number)[] = [module.end(at) - at, instructionOf(module.opcode(at)).name.slice('Op'.length)];
  for (let position = at + 1; position < module.end(at); ) {
    parts.push(operandText(module, position));
    position = module.kinds[position] === OperandKind.LiteralString ? module.stringEnd(position) : position + 1;
  }
  return parts.join(' ');
}

export function translatorText(binary: Uint8Array, file: string): string {
  const module = readModule(binary, file, anyExtendedSet);
  const lines = Array.from(module.instructions, (at) => instructionText(module, at));
  return [module.words.subarray(0, HEADER_WORDS).join(' '), ...lines].map((line) => `${line} \n`).join('');
}
