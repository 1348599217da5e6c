// Instructions to SPIRV-Tools' text format. It writes bytes: that is quick, and keeps strings that are not UTF-8.
import { digitCount, type Packed, pack, TextBuffer } from '../../support/text-buffer.ts';
import { Op, OperandKind } from '../enums.generated.ts';
import { enumerantsIfAny, type GrammarTable, instructionOf } from '../grammar.ts';
import { byOpcode, isIdUse, NO_OPERAND, type SpirvModule } from '../module.ts';
import type { Id } from '../words.ts';
import type { FriendlyNames } from './friendly-names.ts';
import { LITERAL_FLOAT, numberText, numberTypeOf } from './numbers.ts';

/** The terminal's select-graphic-rendition codes. */
export enum Colour {
  Plain = 0,
  Number = 31,
  String = 32,
  Id = 33,
  Result = 34,
  Comment = 90,
}

export interface PrinterOptions {
  readonly names?: FriendlyNames;
  readonly colour?: boolean;
  /** The column at which opcodes line up. */
  readonly indent?: number;
}

const SPACE = 32;
const QUOTE = 34;
const BACKSLASH = 92;
const ID_RESULT = pack('%');
const ID_OPERAND = pack(' %');

function enumerantName(table: GrammarTable | undefined, value: number): string {
  return table?.get(value)?.name ?? table?.nameOf(value) ?? String(value);
}

export class Printer {
  private readonly module: SpirvModule;
  private readonly names: FriendlyNames | undefined;
  private readonly colour: boolean;
  /** By the width of what comes before the opcode: the spaces before that. */
  private readonly margins: Packed[];
  private readonly out: TextBuffer;
  private readonly opcodeNames = byOpcode<Packed>();

  constructor(module: SpirvModule, out: TextBuffer, { names, colour = false, indent = 0 }: PrinterOptions) {
    this.module = module;
    this.out = out;
    this.names = names;
    this.colour = colour;
    this.margins = Array.from({ length: indent + 1 }, (_, width) => pack(' '.repeat(indent - width)));
  }

  paint(colour: Colour): void {
    if (this.colour) this.out.ascii(`\x1b[${colour}m`);
  }

  instruction(at: number): void {
    const { module, out } = this;
    const { words, kinds } = module;
    const op = words[at] & 0xffff;
    const result = module.resultId(at);
    const lead = result === 0 ? 0 : (this.names?.get(result)?.length ?? digitCount(result)) + '% = '.length;
    if (lead < this.margins.length) out.put(this.margins[lead]);
    if (result !== 0) this.id(ID_RESULT, result, Colour.Result);
    this.opcodeNames[op] ??= pack(`${result === 0 ? '' : ' = '}${instructionOf(op).name}`);
    out.put(this.opcodeNames[op]);
    for (let position = at + 1, end = at + (words[at] >>> 16); position < end; position++) {
      const kind = kinds[position];
      if (isIdUse(kind)) this.id(ID_OPERAND, words[position], Colour.Id);
      else if (kind !== NO_OPERAND && kind !== OperandKind.IdResult) this.literal(at, position, kind);
    }
  }

  private id(sigil: Packed, id: Id, colour: Colour): void {
    const { out } = this;
    const name = this.names?.get(id);
    if (this.colour) this.paint(colour);
    out.put(sigil);
    if (name === undefined) out.decimal(id);
    else out.ascii(name);
    if (this.colour) this.paint(Colour.Plain);
  }

  private literal(at: number, position: number, kind: OperandKind): void {
    const word = this.module.words[position];
    this.out.byte(SPACE);
    switch (kind) {
      case OperandKind.LiteralString:
        this.string(position);
        break;
      case OperandKind.LiteralInteger:
      case OperandKind.LiteralFloat:
      case OperandKind.LiteralContextDependentNumber:
        this.number(at, position, kind);
        break;
      case OperandKind.LiteralExtInstInteger:
        this.out.ascii(enumerantName(this.extendedSet(at), word));
        break;
      case OperandKind.LiteralSpecConstantOpInteger:
        this.out.ascii(instructionOf(word).name.slice('Op'.length));
        break;
      default: {
        const table = enumerantsIfAny(kind) ?? this.extendedSet(at)?.tableOfKind(kind);
        this.out.ascii(enumerantName(table, word));
      }
    }
  }

  private extendedSet(at: number): GrammarTable | undefined {
    return this.module.extendedSets.get(this.module.words[at + 3])?.instructions;
  }

  private number(at: number, position: number, kind: OperandKind): void {
    const { module } = this;
    const { words } = module;
    this.paint(Colour.Number);
    if (kind === OperandKind.LiteralInteger) this.out.decimal(words[position]);
    else if (kind === OperandKind.LiteralFloat) this.out.ascii(numberText(words, position, LITERAL_FLOAT));
    else {
      const type = module.opcode(at) === Op.Switch ? module.typeOf(words[at + 1]) : words[at + 1];
      this.out.ascii(numberText(words, position, numberTypeOf(module, type)));
    }
    this.paint(Colour.Plain);
  }

  private string(position: number): void {
    const { words } = this.module;
    this.out.byte(QUOTE);
    this.paint(Colour.String);
    for (let index = 0; ; index++) {
      const byte = (words[position + (index >> 2)] >>> (8 * (index & 3))) & 0xff;
      if (byte === 0) break;
      if (byte === QUOTE || byte === BACKSLASH) this.out.byte(BACKSLASH);
      this.out.byte(byte);
    }
    this.paint(Colour.Plain);
    this.out.byte(QUOTE);
  }
}

/** One instruction, for a message. */
export function instructionText(module: SpirvModule, at: number, names?: FriendlyNames): string {
  const out = new TextBuffer();
  new Printer(module, out, { names }).instruction(at);
  return out.toString();
}
