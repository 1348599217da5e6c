// Full debug information in IR text.
import { SubprogramFlag } from '../../../ir/debug-entries.ts';
import { parseOperations } from '../../../ir/debug-expression.ts';
import { type DebugEntry, DebugInfo } from '../../../ir/debug-info.ts';
import { Instruction } from '../../../ir/instruction.ts';
import type { Block, GlobalValue, IrFunction } from '../../../ir/module.ts';
import type { Value } from '../../../ir/value.ts';
import { parseValueType } from '../text/constants.ts';
import { type Lexer, type Name, Token } from '../text/lexer.ts';
import { atNodeReference, definitionOf, parseMetadata } from '../text/metadata.ts';
import { parseValue } from '../text/operands.ts';
import type { Parser } from '../text/parser.ts';
import { BodyNotes, type NotedRecord } from './notes.ts';
import { type Field, LAYOUT_OF_KIND } from './records.ts';
import { numberOfWord } from './words.ts';

/** Before `spFlags`, a subprogram had a field for each. */
const OLD_SUBPROGRAM_FLAGS: ReadonlyMap<Name, number> = new Map([
  ['isLocal', SubprogramFlag.Local],
  ['isDefinition', SubprogramFlag.Definition],
  ['isOptimized', SubprogramFlag.Optimized],
]);

const RECORD = /^(?:dbg_|llvm\.dbg\.)(declare|addr|value|assign)$/;

/** Up to the comma or the parenthesis that ends it. */
function skipValue(lexer: Lexer): void {
  while (!lexer.is(Token.Comma) && !lexer.is(Token.RightParen)) {
    if (lexer.is(Token.End)) lexer.expected("')'");
    if (lexer.is(Token.LeftParen) || lexer.is(Token.LeftBrace) || lexer.is(Token.LeftBracket)) lexer.skipBracketed();
    else lexer.next();
  }
}

/** A number, or words and numbers between bars. */
function parseNumber(lexer: Lexer): number {
  let value = 0;
  do {
    if (!lexer.is(Token.Integer) && !lexer.is(Token.Word)) break;
    value += lexer.is(Token.Integer) ? Math.max(lexer.number, 0) : numberOfWord(lexer.word);
    lexer.next();
  } while (lexer.accept(Token.Bar));
  return Math.min(value, Number.MAX_SAFE_INTEGER);
}

/** With or without a type. Undefined for any other value, such as the variable that holds an array's length. */
function integerHere(lexer: Lexer): bigint | undefined {
  if (/^i\d+$/.test(lexer.word)) lexer.next();
  if (lexer.word === 'true' || lexer.word === 'false') return BigInt(lexer.word === 'true');
  return lexer.is(Token.Integer) ? BigInt.asIntN(64, BigInt(lexer.text)) : undefined;
}

export class TextDebugReader {
  private readonly parser: Parser;
  private readonly lexer: Lexer;
  private readonly info = new DebugInfo();
  private readonly entries = new Map<Name, DebugEntry>();
  private readonly lists = new Map<Name, (DebugEntry | undefined)[]>();
  /** With the place of each one's definition. */
  private readonly unread: [DebugEntry, number][] = [];
  private notes = new BodyNotes();

  constructor(parser: Parser) {
    this.parser = parser;
    this.lexer = parser.lexer;
    parser.module.debugInfo = this.info;
  }

  /** At the list of `!llvm.dbg.cu`. */
  readUnits(): void {
    for (const unit of this.list()) if (unit) this.info.units.push(unit);
    this.readUnread();
  }

  /** At the node of a `!dbg`, where it stays. */
  attach(owner: object): void {
    const entry = this.lexer.detour(this.lexer.start, () => this.entry());
    if (owner instanceof Instruction) this.notes.places.set(owner, entry);
    else if (entry && 'linkage' in owner && !this.info.globals.has(owner as GlobalValue))
      this.info.globals.set(owner as GlobalValue, entry);
  }

  /** Consumes the records and the calls of debug intrinsics that come next. */
  readRecords(block: Block): void {
    const { lexer } = this;
    for (;;) {
      const { start } = lexer;
      lexer.acceptWord('tail');
      const isCall = lexer.acceptWord('call') && lexer.acceptWord('void') && lexer.is(Token.Global);
      const name = String(lexer.name);
      if (isCall ? !name.startsWith('llvm.') || !RECORD.test(name) : !lexer.is(Token.Hash)) {
        lexer.seek(start);
        return;
      }
      lexer.next();
      const kind = RECORD.exec(name)?.[1];
      if (!lexer.is(Token.LeftParen)) lexer.expected("'('");
      if (kind) this.notes.records.push(this.record(block, kind, isCall));
      else lexer.skipBracketed();
    }
  }

  finishBody(fn: IrFunction): void {
    this.readUnread();
    this.notes.finish(fn);
    this.notes = new BodyNotes();
  }

  private record(block: Block, kind: string, isCall: boolean): NotedRecord {
    const { lexer } = this;
    let value: Value | undefined;
    lexer.next();
    const operands = lexer.list(Token.RightParen, (index) => {
      lexer.acceptWord('metadata');
      if (index > 0 && lexer.is(Token.Metadata)) return this.entry();
      if (index === 0) value = this.value();
      else skipValue(lexer);
      return undefined;
    });
    const [variable, expression] = operands.filter((entry) => entry);
    const place = isCall ? this.placeOfCall() : operands.at(-1);
    const isAddress = kind === 'declare' || kind === 'addr';
    return { block, index: block.instructions.length, isAddress, variable, expression, value, place };
  }

  private placeOfCall(): DebugEntry | undefined {
    const { lexer } = this;
    let place: DebugEntry | undefined;
    while ((lexer.is(Token.Hash) && typeof lexer.name === 'number') || (lexer.is(Token.Word) && !lexer.startsLine))
      lexer.next();
    while (lexer.accept(Token.Comma)) {
      if (lexer.takeName(Token.Metadata, 'a metadata attachment') === 'dbg') place = this.entry();
      else parseMetadata(this.parser);
    }
    return place;
  }

  private value(): Value | undefined {
    const { lexer, parser } = this;
    const typed = (): Value => parseValue(parser, parseValueType(parser));
    if (!lexer.is(Token.Metadata) && !lexer.is(Token.Bang)) return typed();
    if (lexer.is(Token.Bang) || lexer.name !== 'DIArgList') return void skipValue(lexer);
    lexer.next();
    lexer.expect(Token.LeftParen);
    const values = lexer.list(Token.RightParen, typed);
    return values.length === 1 ? values[0] : undefined;
  }

  /** A node that is named here is read later, so that a long chain takes no stack. */
  private entry(): DebugEntry | undefined {
    const { lexer, parser } = this;
    if (!lexer.is(Token.Metadata) && lexer.word !== 'distinct') return void parseMetadata(parser);
    if (!atNodeReference(parser)) return this.fill({ kind: 'Unknown' });
    let entry = this.entries.get(lexer.name);
    if (!entry) {
      entry = { kind: 'Unknown' };
      this.entries.set(lexer.name, entry);
      this.unread.push([entry, definitionOf(parser).body]);
    }
    lexer.next();
    return entry;
  }

  private readUnread(): void {
    for (let next = this.unread.pop(); next; next = this.unread.pop()) {
      const [entry, definition] = next;
      this.lexer.detour(definition, () => this.fill(entry));
    }
  }

  private list(): (DebugEntry | undefined)[] {
    const { lexer, parser } = this;
    const readTuple = (): (DebugEntry | undefined)[] => {
      lexer.acceptWord('distinct');
      const isTuple = lexer.accept(Token.Bang) && lexer.accept(Token.LeftBrace);
      return isTuple ? lexer.list(Token.RightBrace, () => this.entry()) : [];
    };
    if (!atNodeReference(parser)) return readTuple();
    const { name } = lexer;
    const list = this.lists.get(name) ?? lexer.detour(definitionOf(parser).body, readTuple);
    this.lists.set(name, list);
    return list;
  }

  private fill(entry: DebugEntry): DebugEntry {
    const { lexer } = this;
    const { start } = lexer;
    lexer.acceptWord('distinct');
    const layout = lexer.is(Token.Metadata) ? LAYOUT_OF_KIND.get(String(lexer.name).slice('DI'.length)) : undefined;
    if (!layout) {
      lexer.seek(start);
      parseMetadata(this.parser);
      return entry;
    }
    entry.kind = layout.kind;
    lexer.next();
    lexer.expect(Token.LeftParen);
    if (entry.kind === 'Expression') {
      entry.operations = parseOperations(lexer.list(Token.RightParen, () => parseNumber(lexer)));
      return entry;
    }
    if (entry.kind === 'Subprogram') entry.spFlags = SubprogramFlag.Definition;
    if (entry.kind === 'GlobalVariable') entry.isDefinition = 1;
    lexer.list(Token.RightParen, () => {
      const name = lexer.takeName(Token.Label, "a field's name");
      const field = layout.fields.find((each) => each?.name === name);
      const flag = entry.kind === 'Subprogram' ? OLD_SUBPROGRAM_FLAGS.get(name) : undefined;
      if (field) this.readField(entry, field);
      else if (flag) entry.spFlags = ((entry.spFlags ?? 0) & ~flag) | (parseNumber(lexer) && flag);
      skipValue(lexer);
    });
    return entry;
  }

  private readField(entry: DebugEntry, { form, name }: Field): void {
    const { lexer } = this;
    if (lexer.word === 'null') return;
    if (form === 'text') entry[name] = lexer.takeString();
    else if (form === 'number') entry[name] = parseNumber(lexer);
    else if (form === 'integer') entry[name] = integerHere(lexer);
    else if (form === 'entry') entry[name] = this.entry();
    else entry[name] = this.list();
  }
}
