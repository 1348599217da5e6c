// SPIRV-Tools' text format to a binary. Only the syntax is checked, so that invalid modules can be written on purpose.
import { refuse } from '../../support/diagnostic.ts';
import { foreignFormat } from '../../support/foreign-format.ts';
import { LIMITS } from '../../support/limits.ts';
import { SourceText } from '../../support/source-text.ts';
import { suggestion } from '../../support/suggest.ts';
import { Op, OperandKind } from '../enums.generated.ts';
import { anyExtendedSet } from '../extended-sets.ts';
import { type GrammarEntry, type GrammarTable, INSTRUCTIONS, type Operand } from '../grammar.ts';
import { PAIRS } from '../grammar-table.ts';
import { type ExtendedSet, isIdUse } from '../module.ts';
import { isSpirvBinary } from '../reader.ts';
import { parseVersion, Version } from '../version.ts';
import { type Id, MAX_INSTRUCTION_WORDS, WordBuffer, writeModule } from '../words.ts';
import { IdTable } from './id-table.ts';
import { Char, Lexer } from './lexer.ts';
import { describeNumberType, LITERAL_FLOAT, type NumberType, numberType, parseNumber, UINT32 } from './numbers.ts';

export interface AssembleOptions {
  /** The input's name, for errors. */
  readonly file?: string;
  /** Such as `1.4`. By default the version in the text's header comment, else 1.6. */
  readonly version?: string;
  /** Ids written as numbers keep them. By default all ids are numbered in order of first use. */
  readonly preserveNumericIds?: boolean;
}

const NO_RESULT = -1;

/** A word such as `Volatile|Aligned` or `fmax`, and the operands that follow it. */
interface Enumerant {
  readonly table: GrammarTable;
  readonly value: number;
  readonly parameters: readonly Operand[];
}

class Assembler {
  readonly output = new WordBuffer();
  private readonly source: SourceText;
  private readonly lexer: Lexer;
  private readonly ids: IdTable;
  /** By the lexer's symbol. */
  private readonly opcodes = new Map<number, GrammarEntry>();
  private readonly enumerants = new Map<number, Enumerant>();
  private readonly numberTypes = new Map<Id, NumberType>();
  private readonly sets = new Map<Id, ExtendedSet>();
  /** The instruction being written: its name, its offset in the output, and its result's key. */
  private name = '';
  private at = 0;
  private result = NO_RESULT;
  /** After a word such as `!7` the grammar no longer says what follows. */
  private isRaw = false;

  constructor(source: SourceText, lexer: Lexer, ids: IdTable) {
    this.source = source;
    this.lexer = lexer;
    this.ids = ids;
  }

  instruction(): void {
    const { lexer, output } = this;
    const start = lexer.start;
    this.isRaw = lexer.first === Char.Bang;
    if (this.isRaw) {
      while (this.lexer.isOperand) this.rawOperand();
      return;
    }
    this.result = lexer.first === Char.Percent ? this.resultKey() : NO_RESULT;
    const entry = this.opcode();
    this.name = entry.name;
    this.at = output.length;
    output.word(0);
    this.operands(entry.operands, 0);
    while (this.isRaw && this.lexer.isOperand) this.rawOperand();
    if (this.lexer.isOperand && lexer.first !== Char.Bang) {
      const isNextLine = this.source.slice(start, lexer.start).includes('\n');
      lexer.refuse(
        isNextLine ? `expected an instruction, found ${this.found()}` : `too many operands for ${entry.name}`,
      );
    }
    const count = output.length - this.at;
    if (count > MAX_INSTRUCTION_WORDS)
      this.source.refuse(start, `an instruction has at most ${MAX_INSTRUCTION_WORDS} words`);
    output.words[this.at] = entry.value | (count << 16);
    if (!this.isRaw) this.remember(entry);
  }

  private resultKey(): number {
    const { lexer } = this;
    const key = this.ids.key();
    lexer.advance();
    if (lexer.first !== Char.Equals || lexer.end !== lexer.start + 1)
      lexer.refuse(`expected '=', found ${this.found()}`);
    lexer.advance();
    return key;
  }

  private opcode(): GrammarEntry {
    const { lexer } = this;
    const symbol = lexer.symbol();
    let entry = this.opcodes.get(symbol);
    if (!entry) {
      if (lexer.first !== Char.UpperO) lexer.refuse(`expected an instruction, found ${this.found()}`);
      entry = this.lookUp(INSTRUCTIONS, lexer.text(), 'opcode');
      this.opcodes.set(symbol, entry);
    }
    if (entry.hasResult !== (this.result !== NO_RESULT)) {
      lexer.refuse(
        entry.hasResult ? `${entry.name} needs a result: %name = ${entry.name}` : `${entry.name} has no result`,
      );
    }
    lexer.advance();
    return entry;
  }

  /** What later literals and extended instructions depend on. */
  private remember({ value: op, hasResultType }: GrammarEntry): void {
    const { at, output } = this;
    const { words } = output;
    if (hasResultType) this.ids.setType(words[at + 2], words[at + 1]);
    else if (op === Op.TypeInt || op === Op.TypeFloat) {
      this.numberTypes.set(words[at + 1], numberType(op, words.subarray(at + 2, output.length)));
    } else if (op === Op.ExtInstImport) {
      const name = new TextDecoder().decode(words.subarray(at + 2, output.length)).replace(/\0+$/, '');
      this.sets.set(words[at + 1], { name, instructions: anyExtendedSet(name) });
    }
  }

  private operands(operands: readonly Operand[], first: number): void {
    for (let index = first; index < operands.length; index++) {
      const { kind, quantifier, enumerants } = operands[index];
      if (kind === OperandKind.IdResult) this.output.word(this.ids.idOf(this.result));
      else if (quantifier === '' || (quantifier === '?' && this.lexer.isOperand)) this.operand(kind, enumerants);
      else while (!this.isRaw && this.lexer.isOperand) this.operand(kind, enumerants);
    }
  }

  private operand(kind: OperandKind, enumerants: GrammarTable | undefined): void {
    const { lexer } = this;
    if (this.isRaw) return;
    if (!this.lexer.isOperand) this.source.refuse(lexer.previousEnd, `${this.name} needs another operand`);
    if (lexer.first === Char.Bang) this.rawOperand();
    else if (isIdUse(kind)) this.id();
    else if (enumerants) this.enumerant(enumerants);
    else if (kind === OperandKind.LiteralInteger) this.number(UINT32);
    else if (kind === OperandKind.LiteralString) this.string();
    else if (kind === OperandKind.LiteralFloat) this.number(LITERAL_FLOAT);
    else if (kind === OperandKind.LiteralContextDependentNumber) this.number(this.typeOfLiteral());
    else if (kind === OperandKind.LiteralExtInstInteger) this.extendedInstruction();
    else if (kind === OperandKind.LiteralSpecConstantOpInteger) this.specConstantOperation();
    else for (const half of PAIRS[kind] ?? []) this.operand(half, undefined);
  }

  private rawOperand(): void {
    const { lexer } = this;
    this.isRaw = true;
    if (lexer.first === Char.Percent) this.id();
    else if (lexer.first === Char.Quote) this.string();
    else {
      const text = lexer.text().replace(/^!/, '');
      const types = [UINT32, { ...UINT32, signed: true }, LITERAL_FLOAT];
      const words = types.map((type) => parseNumber(text, type)).find((parsed) => parsed);
      this.output.list(
        words ?? lexer.refuse(`after a '!' word come only numbers, strings and ids, not ${this.found()}`),
      );
      lexer.advance();
    }
  }

  private id(): void {
    if (this.lexer.first !== Char.Percent) this.lexer.refuse(`expected an id such as %name, found ${this.found()}`);
    this.output.word(this.ids.idOf(this.ids.key()));
    this.lexer.advance();
  }

  private string(): void {
    const { lexer } = this;
    if (lexer.first !== Char.Quote) lexer.refuse(`expected a string in quotes, found ${this.found()}`);
    const bytes = lexer.stringBytes();
    if (bytes.includes(0)) lexer.refuse('a string cannot hold a zero byte');
    for (let at = 0; at <= bytes.length; at += 4) {
      this.output.word(bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24));
    }
    lexer.advance();
  }

  private number(type: NumberType): void {
    const { lexer } = this;
    const small = type.width === 32 && !type.float ? lexer.smallNumber() : -1;
    if (small >= 0) this.output.word(small);
    else {
      const words = parseNumber(lexer.text(), type);
      this.output.list(words ?? lexer.refuse(`expected a ${describeNumberType(type)}, found ${this.found()}`));
    }
    lexer.advance();
  }

  private typeOfLiteral(): NumberType {
    const first = this.output.words[this.at + 1];
    const isSwitch = this.name === 'OpSwitch';
    const type = this.numberTypes.get(isSwitch ? this.ids.typeOf(first) : first);
    if (isSwitch && (!type || type.float)) this.lexer.refuse('the selector must be an integer that is defined earlier');
    if (!type) return this.lexer.refuse('the type must be an integer or floating-point type that is defined earlier');
    if (type.width > LIMITS.literalBits) this.lexer.refuse(`a number has at most ${LIMITS.literalBits} bits`);
    return type;
  }

  private enumerant(table: GrammarTable): void {
    const symbol = this.lexer.symbol();
    let known = this.enumerants.get(symbol);
    if (known?.table !== table) {
      known = this.parseEnumerant(table);
      this.enumerants.set(symbol, known);
    }
    this.output.word(known.value);
    this.lexer.advance();
    this.operands(known.parameters, 0);
  }

  private parseEnumerant(table: GrammarTable): Enumerant {
    const text = this.lexer.text();
    const names = !table.isMask ? [text] : text === '0' ? [] : text.split('|');
    const what = table.name.includes('.') ? `${table.name} instruction` : table.name;
    const value = names.reduce((bits, name) => bits | this.lookUp(table, name, what).value, 0) >>> 0;
    return { table, value, parameters: (table.entriesOf(value) ?? []).flatMap(({ operands }) => operands) };
  }

  private extendedInstruction(): void {
    const { lexer, output } = this;
    const set = this.sets.get(output.words[output.length - 1]) ?? lexer.refuse('the set must be imported earlier');
    const isNonSemantic = set.name.startsWith('NonSemantic.');
    if (set.instructions && lexer.smallNumber() < 0) {
      this.enumerant(set.instructions);
      if (!isNonSemantic) return;
    } else this.number(UINT32);
    if (!isNonSemantic) this.isRaw = true;
    while (!this.isRaw && this.lexer.isOperand) this.operand(OperandKind.IdRef, undefined);
  }

  private specConstantOperation(): void {
    const entry = this.lookUp(INSTRUCTIONS, `Op${this.lexer.text()}`, 'opcode');
    if (!entry.hasResultType || entry.value === Op.SpecConstantOp) {
      this.lexer.refuse(`${entry.name} cannot make a specialization constant`);
    }
    this.output.word(entry.value);
    this.lexer.advance();
    this.operands(entry.operands, 2);
  }

  private lookUp(table: GrammarTable, name: string, what: string): GrammarEntry {
    const known = (): string[] => table.all().map((entry) => entry.name);
    const shown = name.slice(0, 80);
    return table.named(name) ?? this.lexer.refuse(`unknown ${what} '${shown}'${suggestion(shown, known())}`);
  }

  private found(): string {
    return this.lexer.isAtEnd ? 'the end of the text' : `'${this.lexer.text().slice(0, 80)}'`;
  }
}

function chooseVersion(source: SourceText, firstInstruction: number, asked: string | undefined): Version {
  const stated = asked ?? /^[ \t]*; Version: (\d+\.\d+)\s*$/m.exec(source.slice(0, firstInstruction))?.[1];
  const version = stated === undefined ? Version.V1_6 : parseVersion(stated);
  return version ?? refuse(`unknown SPIR-V version '${stated}'`, { file: source.file });
}

function checkIsText({ bytes, file }: SourceText): void {
  if (isSpirvBinary(bytes)) refuse("this is already a SPIR-V binary; 'volute dis' prints it as text", { file });
  const foreign = foreignFormat(bytes, 'SPIR-V');
  if (foreign) refuse(foreign, { file });
}

/** Text in SPIRV-Tools' format to a binary module. */
export function assemble(text: string | Uint8Array, options: AssembleOptions = {}): Uint8Array {
  const source = new SourceText(text, options.file ?? '<input>');
  checkIsText(source);
  const lexer = new Lexer(source);
  if (lexer.isAtEnd) refuse('the text has no instructions', { file: source.file });
  const version = chooseVersion(source, lexer.start, options.version);
  const ids = new IdTable(lexer);
  if (options.preserveNumericIds) ids.reserveNumbers(new Lexer(source));
  const assembler = new Assembler(source, lexer, ids);
  while (!lexer.isAtEnd) assembler.instruction();
  return writeModule(version, ids.bound, [assembler.output.view()]);
}
