// Types and their definitions.
import { FLOAT_BITS, type FloatFormat, type StructType, type Type } from '../../../ir/type.ts';
import { defaultAddressSpace, SCALABLE_VECTOR } from '../normalize.ts';
import { printName } from '../print/names.ts';
import { checkedAddressSpace, checkedType, checkNesting } from '../type-checks.ts';
import { type Name, Token } from './lexer.ts';
import { TOP_LEVEL } from './outline.ts';
import type { Parser } from './parser.ts';

function checked<T extends Type>(parser: Parser, start: number, type: T): T {
  parser.subject = start;
  return checkedType(type);
}

function wordType(parser: Parser, word: string): Type | undefined {
  const { types } = parser;
  if (word === 'void' || word === 'label' || word === 'metadata' || word === 'token') return types.simple(word);
  if (Object.hasOwn(FLOAT_BITS, word)) return types.float(word as FloatFormat);
  if (!/^[ib]\d+$/.test(word)) return undefined;
  parser.hasByteTypes ||= word[0] === 'b';
  return checked(parser, parser.lexer.start, types.int(Number(word.slice(1))));
}

function findWordType(parser: Parser): Type | undefined {
  const { word } = parser.lexer;
  const known = parser.wordTypes.get(word);
  if (known) return known;
  const type = wordType(parser, word);
  if (type) parser.wordTypes.set(word, type);
  return type;
}

/** Whether the current word begins a type. */
export function atTypeWord(parser: Parser): boolean {
  return parser.lexer.word === 'ptr' || parser.lexer.word === 'target' || findWordType(parser) !== undefined;
}

/** An optional `addrspace(n)`. */
export function parseAddressSpace(parser: Parser, otherwise = 0): number {
  const { lexer } = parser;
  if (!lexer.acceptWord('addrspace')) return otherwise;
  lexer.expect(Token.LeftParen);
  parser.subject = lexer.start;
  let addressSpace: number;
  if (lexer.is(Token.String)) {
    const letter = lexer.takeString();
    if (letter !== 'A' && letter !== 'G' && letter !== 'P') lexer.fail('unknown address space', parser.subject);
    addressSpace = defaultAddressSpace(parser.module.layout, letter as 'A' | 'G' | 'P');
  } else addressSpace = checkedAddressSpace(lexer.takeUnsigned());
  lexer.expect(Token.RightParen);
  return addressSpace;
}

function parseMembers(parser: Parser, packed: boolean): Type[] {
  parser.lexer.expect(Token.LeftBrace);
  const members = parser.lexer.list(Token.RightBrace, () => parseType(parser));
  if (packed) parser.lexer.expect(Token.Greater);
  return members;
}

/** An array or a vector, after its opening bracket. */
function parseSequence(parser: Parser, close: Token): Type {
  const { lexer, types } = parser;
  if (lexer.word === 'vscale') lexer.fail(SCALABLE_VECTOR);
  const length = lexer.takeUnsigned();
  lexer.expectWord('x');
  lexer.descend();
  const element = parseType(parser);
  lexer.ascend();
  lexer.expect(close);
  return close === Token.Greater ? types.vector(element, length) : types.array(element, length);
}

function parseTargetType(parser: Parser): Type {
  const { lexer } = parser;
  const types: Type[] = [];
  const literals: number[] = [];
  let name = '';
  lexer.expect(Token.LeftParen);
  lexer.list(Token.RightParen, (index) => {
    if (index === 0) name = lexer.takeString();
    else if (lexer.is(Token.Integer) || literals.length > 0) literals.push(lexer.takeUnsigned() >>> 0);
    else types.push(parseType(parser));
  });
  return parser.types.target(name, types, literals);
}

function namedType(parser: Parser, name: Name, start: number): Type {
  return parser.namedTypes.get(name) ?? parser.lexer.fail(`use of undefined type '%${printName(name)}'`, start);
}

export function parseBaseType(parser: Parser): Type {
  const { lexer, types } = parser;
  const { start, name } = lexer;
  if (lexer.is(Token.Word)) {
    if (lexer.acceptWord('ptr')) return types.pointer(parseAddressSpace(parser));
    const type = findWordType(parser);
    if (!type) return lexer.acceptWord('target') ? parseTargetType(parser) : lexer.expected('a type');
    lexer.next();
    return type;
  }
  if (lexer.accept(Token.Local)) return namedType(parser, name, start);
  if (lexer.accept(Token.LeftBracket)) return checked(parser, start, parseSequence(parser, Token.RightBracket));
  const isAngled = lexer.accept(Token.Less);
  if (lexer.is(Token.LeftBrace)) return checked(parser, start, types.struct(parseMembers(parser, isAngled), isAngled));
  return isAngled ? checked(parser, start, parseSequence(parser, Token.Greater)) : lexer.expected('a type');
}

/** After the opening parenthesis. Says whether the list ends in `...`. */
export function parseParameterList(parser: Parser, readParameter: () => void): boolean {
  const { lexer } = parser;
  let variadic = false;
  lexer.list(Token.RightParen, () => {
    if (variadic) lexer.fail("nothing may follow '...'");
    variadic = lexer.acceptWord('...');
    if (!variadic) readParameter();
  });
  return variadic;
}

export function parseType(parser: Parser): Type {
  const { lexer, types } = parser;
  const { start } = lexer;
  let type = parseBaseType(parser);
  let pointee: Type | undefined;
  for (;;) {
    if (lexer.is(Token.Star) || lexer.word === 'addrspace') {
      pointee = type;
      type = types.pointer(parseAddressSpace(parser));
      lexer.expect(Token.Star);
    } else if (lexer.accept(Token.LeftParen)) {
      type = checked(parser, start, parseFunctionType(parser, type));
    } else break;
  }
  parser.pointee = pointee;
  return type;
}

function parseFunctionType(parser: Parser, result: Type): Type {
  const parameters: Type[] = [];
  const variadic = parseParameterList(parser, () => parameters.push(parseType(parser)));
  return parser.types.function(result, parameters, variadic);
}

function atStructBody({ lexer }: Parser): boolean {
  const isAngled = lexer.accept(Token.Less);
  return lexer.is(Token.LeftBrace) || (!isAngled && lexer.word === 'opaque');
}

function parseStructBody(parser: Parser, type: StructType): void {
  if (parser.lexer.acceptWord('opaque')) return;
  type.packed = parser.lexer.accept(Token.Less);
  type.members = parseMembers(parser, type.packed);
  type.opaque = false;
}

/** A struct may be used before its definition; another name for a type may not. */
export function parseTypeDefinitions(parser: Parser): void {
  const { lexer, types, namedTypes, typeDefinitions } = parser;
  const firstType = types.all.length;
  const places = new Map<Type, number>();
  for (const { name, body } of typeDefinitions.values()) {
    lexer.seek(body);
    lexer.expectWord('type');
    if (atStructBody(parser)) namedTypes.set(name, types.namedStruct(typeof name === 'string' ? name : ''));
  }
  for (const { name, start, body, end } of typeDefinitions.values()) {
    lexer.seek(body);
    lexer.next();
    const struct = namedTypes.get(name) as StructType | undefined;
    if (struct) parseStructBody(parser, struct);
    const type = checked(parser, start, struct ?? parseType(parser));
    namedTypes.set(name, type);
    places.set(type, start);
    if (lexer.start !== end) lexer.expected(TOP_LEVEL);
  }
  checkNesting(types.all.slice(firstType), (type, message) => lexer.fail(message, places.get(type) ?? parser.subject));
}
