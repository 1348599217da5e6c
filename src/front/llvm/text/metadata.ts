// Metadata. A node is read only if something that is kept uses it; of debug info, only source locations and
// structs are read here, and the rest in ../debug.
import { type Attachments, type Metadata, type MetadataNode, metadataNode } from '../../../ir/annotation.ts';
import { IrFunction } from '../../../ir/module.ts';
import type { SourceLocation } from '../../../support/diagnostic.ts';
import { DEBUG_WORDS, type DebugNode, noteStructs } from '../debug-structs.ts';
import { DROPPED_ATTACHMENTS, sourceLocation, sourcePath } from '../normalize.ts';
import { parseConstant, parseValueType } from './constants.ts';
import { type Name, Token } from './lexer.ts';
import { type Entity, TOP_LEVEL } from './outline.ts';
import type { Parser } from './parser.ts';

export function atNodeReference({ lexer }: Parser): boolean {
  return lexer.is(Token.Metadata) && typeof lexer.name === 'number';
}

export function definitionOf({ lexer, nodeDefinitions }: Parser): Entity {
  return nodeDefinitions.get(lexer.name) ?? lexer.fail(`use of undefined metadata '!${lexer.name}'`);
}

/** A tuple, or a debug node such as `!DIFile(…)`, which gives no operands. */
function parseOperands(parser: Parser): Metadata[] {
  const { lexer } = parser;
  lexer.acceptWord('distinct');
  if (lexer.accept(Token.Metadata)) {
    if (!lexer.is(Token.LeftParen)) lexer.expected("'('");
    lexer.skipBracketed();
    return [];
  }
  if (!lexer.accept(Token.Bang)) lexer.expected('a metadata node');
  lexer.expect(Token.LeftBrace);
  return lexer.list(Token.RightBrace, () => parseMetadata(parser));
}

export function parseNode(parser: Parser): MetadataNode {
  const { lexer, nodes } = parser;
  if (!atNodeReference(parser)) return metadataNode(parseOperands(parser));
  let node = nodes.get(lexer.name);
  if (!node) {
    node = metadataNode([]);
    nodes.set(lexer.name, node);
    parser.unreadNodes.push([node, definitionOf(parser)]);
  }
  lexer.next();
  return node;
}

/** A function's own value is read as null. */
export function parseMetadata(parser: Parser): Metadata {
  const { lexer } = parser;
  const { start } = lexer;
  if (lexer.acceptWord('null')) return null;
  if (lexer.accept(Token.Bang)) {
    if (lexer.is(Token.String)) return lexer.takeString();
    lexer.seek(start);
  }
  if (lexer.is(Token.Bang) || lexer.is(Token.Metadata) || lexer.word === 'distinct') return parseNode(parser);
  const type = parseValueType(parser);
  return parser.scope && lexer.accept(Token.Local) ? null : parseConstant(parser, type);
}

export function parseUnreadNodes(parser: Parser): void {
  const { lexer } = parser;
  for (const [node, { body, end }] of parser.unreadNodes) {
    lexer.seek(body);
    for (const operand of parseOperands(parser)) node.operands.push(operand);
    if (lexer.start !== end) lexer.expected(TOP_LEVEL);
  }
}

/** Where the value of each field of a debug node starts. */
type DebugFields = ReadonlyMap<Name, number>;

/** Consumes a debug node that is written in place. */
function parseFields({ lexer }: Parser): DebugFields {
  const fields = new Map<Name, number>();
  lexer.acceptWord('distinct');
  if (!lexer.accept(Token.Metadata) || !lexer.accept(Token.LeftParen)) return fields;
  while (!lexer.accept(Token.RightParen)) {
    if (lexer.is(Token.End)) lexer.expected("')'");
    if (lexer.is(Token.Label)) fields.set(lexer.name, lexer.end);
    if (lexer.is(Token.LeftParen)) lexer.skipBracketed();
    else lexer.next();
  }
  return fields;
}

/** Reads the fields of the node that is named or written here. A named one is read once. */
function fromDebugNode<T>(parser: Parser, known: Map<Name, T>, read: (fields: DebugFields) => T): T {
  const { lexer } = parser;
  if (!atNodeReference(parser)) return read(parseFields(parser));
  const { name } = lexer;
  if (!known.has(name)) {
    lexer.descend();
    known.set(
      name,
      lexer.detour(definitionOf(parser).body, () => read(parseFields(parser))),
    );
    lexer.ascend();
  }
  lexer.next();
  return known.get(name) as T;
}

function field<T>({ lexer }: Parser, fields: DebugFields, name: string, read: () => T): T | undefined {
  const offset = fields.get(name);
  if (offset === undefined) return undefined;
  lexer.descend();
  const value = lexer.detour(offset, read);
  lexer.ascend();
  return value;
}

/** The path of a DIFile, or of the file that a scope or a variable names. */
function fileOf(parser: Parser, fields: DebugFields): string {
  const text = (name: string): string => field(parser, fields, name, () => parser.lexer.takeString()) ?? '';
  if (fields.has('filename')) return sourcePath(text('directory'), text('filename'));
  return field(parser, fields, 'file', () => parseFile(parser)) ?? '';
}

function parseFile(parser: Parser): string {
  return fromDebugNode(parser, parser.scopeFiles, (fields) => fileOf(parser, fields));
}

/** From a DILocation, a DISubprogram, or a global variable's expression. */
function parseLocation(parser: Parser): SourceLocation | undefined {
  return fromDebugNode(parser, parser.locations, (fields) => {
    if (fields.has('var')) return field(parser, fields, 'var', () => parseLocation(parser));
    const number = (name: string): number => field(parser, fields, name, () => parser.lexer.takeUnsigned()) ?? 0;
    const file = fields.has('file') ? fileOf(parser, fields) : field(parser, fields, 'scope', () => parseFile(parser));
    return sourceLocation(file ?? '', number('line'), number('column'));
  });
}

/** Reads the node that is named or written here, and stays in place. */
function atNode<T>(parser: Parser, read: () => T): T {
  return parser.lexer.detour(atNodeReference(parser) ? definitionOf(parser).body : parser.lexer.start, read);
}

/** A number, or words and numbers between bars. One that is computed at run time counts as 0. */
function parseDebugNumber({ lexer }: Parser): number {
  let value = 0;
  do {
    const known = Object.hasOwn(DEBUG_WORDS, lexer.word) ? DEBUG_WORDS[lexer.word as keyof typeof DEBUG_WORDS] : 0;
    value += lexer.is(Token.Integer) ? lexer.number : known;
    lexer.next();
  } while (lexer.accept(Token.Bar));
  return value;
}

function parseDebugList(parser: Parser): (DebugNode | undefined)[] {
  const { lexer } = parser;
  if (!lexer.accept(Token.Bang) || !lexer.accept(Token.LeftBrace)) return [];
  return lexer.list(Token.RightBrace, () => {
    const node = debugNodeHere(parser);
    if (atNodeReference(parser)) lexer.next();
    else parseMetadata(parser);
    return node;
  });
}

function debugNodeHere(parser: Parser): DebugNode | undefined {
  const fields = atNode(parser, () => parseFields(parser));
  if (fields.size === 0) return undefined;
  return {
    name: (): string => field(parser, fields, 'name', () => parser.lexer.takeString()) ?? '',
    number: (name) => field(parser, fields, name, () => parseDebugNumber(parser)) ?? 0,
    node: (name) => field(parser, fields, name, () => debugNodeHere(parser)),
    list: (name) => field(parser, fields, name, () => atNode(parser, () => parseDebugList(parser))) ?? [],
  };
}

interface Annotated {
  metadata: Attachments | undefined;
  location: SourceLocation | undefined;
}

/** `!kind !node`. */
export function parseAttachment(parser: Parser, owner: Annotated): void {
  const { lexer } = parser;
  const kind = String(lexer.takeName(Token.Metadata, 'a metadata attachment'));
  if (kind === 'dbg') parser.debug?.attach(owner);
  if (kind === 'dbg' && owner instanceof IrFunction) noteStructs(parser.module, owner, () => debugNodeHere(parser));
  if (kind === 'dbg' && lexer.is(Token.Metadata)) owner.location = parseLocation(parser);
  else if (kind !== 'dbg' && !DROPPED_ATTACHMENTS.has(kind) && !owner.metadata?.has(kind)) {
    owner.metadata = (owner.metadata ?? new Map()).set(kind, parseNode(parser));
  } else if (atNodeReference(parser)) lexer.next();
  else parseOperands(parser);
}
