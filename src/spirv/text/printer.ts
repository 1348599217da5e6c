// Instructions to SPIRV-Tools' text format. It writes bytes: that is quick, and keeps strings that are not UTF-8.
import { Op, OperandKind } from '../enums.generated.ts';
import { enumerantsIfAny, type GrammarTable, instructionOf } from '../grammar.ts';
import { isIdUse, NO_OPERAND, type SpirvModule } from '../module.ts';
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
const PERCENT = 37;
const ZERO = 48;
const BACKSLASH = 92;

function digitCount(value: number): number {
  let count = 1;
  for (let bound = 10; value >= bound; bound *= 10) count++;
  return count;
}

export class Printer {
  private readonly module: SpirvModule;
  private readonly names: FriendlyNames | undefined;
  private readonly colour: boolean;
  private readonly indent: number;
  private bytes = new Uint8Array(1024);
  private length = 0;

  constructor(module: SpirvModule, { names, colour = false, indent = 0 }: PrinterOptions) {
    this.module = module;
    this.names = names;
    this.colour = colour;
    this.indent = indent;
  }

  result(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** ASCII only. */
  text(text: string): void {
    this.reserve(text.length);
    const { bytes } = this;
    let { length } = this;
    for (let index = 0; index < text.length; index++) bytes[length++] = text.charCodeAt(index);
    this.length = length;
  }

  paint(colour: Colour): void {
    if (this.colour) this.text(`\x1b[${colour}m`);
  }

  instruction(at: number): void {
    const { module } = this;
    const result = module.resultId(at);
    const lead = result === 0 ? 0 : (this.names?.get(result)?.length ?? digitCount(result)) + '% = '.length;
    for (let column = lead; column < this.indent; column++) this.byte(SPACE);
    if (result !== 0) {
      this.id(result, Colour.Result);
      this.text(' = ');
    }
    this.text(instructionOf(module.opcode(at)).name);
    for (let position = at + 1, end = module.end(at); position < end; position++) {
      const kind = module.kinds[position];
      if (kind === NO_OPERAND || kind === OperandKind.IdResult) continue;
      this.byte(SPACE);
      if (isIdUse(kind)) this.id(module.words[position], Colour.Id);
      else this.literal(at, position, kind);
    }
  }

  private id(id: Id, colour: Colour): void {
    const name = this.names?.get(id);
    this.paint(colour);
    this.byte(PERCENT);
    if (name === undefined) this.decimal(id);
    else this.text(name);
    this.paint(Colour.Plain);
  }

  private literal(at: number, position: number, kind: OperandKind): void {
    const word = this.module.words[position];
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
        this.text(this.extendedSet(at)?.nameOf(word) ?? String(word));
        break;
      case OperandKind.LiteralSpecConstantOpInteger:
        this.text(instructionOf(word).name.slice('Op'.length));
        break;
      default: {
        const table = enumerantsIfAny(kind) ?? this.extendedSet(at)?.tableOfKind(kind);
        this.text(table?.nameOf(word) ?? String(word));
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
    if (kind === OperandKind.LiteralInteger) this.decimal(words[position]);
    else if (kind === OperandKind.LiteralFloat) this.text(numberText(words, position, LITERAL_FLOAT));
    else {
      const type = module.opcode(at) === Op.Switch ? module.typeOf(words[at + 1]) : words[at + 1];
      this.text(numberText(words, position, numberTypeOf(module, type)));
    }
    this.paint(Colour.Plain);
  }

  private string(position: number): void {
    const { words } = this.module;
    this.byte(QUOTE);
    this.paint(Colour.String);
    for (let index = 0; ; index++) {
      const byte = (words[position + (index >> 2)] >>> (8 * (index & 3))) & 0xff;
      if (byte === 0) break;
      if (byte === QUOTE || byte === BACKSLASH) this.byte(BACKSLASH);
      this.byte(byte);
    }
    this.paint(Colour.Plain);
    this.byte(QUOTE);
  }

  private decimal(value: number): void {
    const count = digitCount(value);
    this.reserve(count);
    let rest = value;
    for (let place = this.length + count - 1; place >= this.length; place--) {
      this.bytes[place] = ZERO + (rest % 10);
      rest = (rest / 10) >>> 0;
    }
    this.length += count;
  }

  private byte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array((this.length + count) * 4);
    grown.set(this.bytes);
    this.bytes = grown;
  }
}

/** One instruction, for a message. */
export function instructionText(module: SpirvModule, at: number, names?: FriendlyNames): string {
  const printer = new Printer(module, { names });
  printer.instruction(at);
  return new TextDecoder().decode(printer.result());
}
