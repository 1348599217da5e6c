// Constants and constant expressions.

import type { Constant } from '../../../ir/constant.ts';
import { isBinary, isCast, Opcode, Predicate } from '../../../ir/opcode.ts';
import { isPackable, type NumberArrayType, packedElements, setPacked } from '../../../ir/packed-array.ts';
import { type FloatType, type IntType, isBool, memberCount, memberType, type Type } from '../../../ir/type.ts';
import { isFirstClass, resultType } from '../../../ir/typing.ts';
import { tabulated } from '../../../support/arrays.ts';
import { LIMITS } from '../../../support/limits.ts';
import { floatLiteralBits } from '../float-literal.ts';
import { FLAGS, FLOAT_PREDICATES, INTEGER_PREDICATES, OPCODES } from '../keywords.ts';
import { BLOCK_ADDRESS, castOfBytes, constantExpression, KEPT_FLAGS, shuffleMask } from '../normalize.ts';
import { printName } from '../print/names.ts';
import { printType } from '../print/types.ts';
import { type Lexer, Token } from './lexer.ts';
import type { Parser } from './parser.ts';
import { parseType } from './types.ts';

const CONSTANT_WORDS: ReadonlySet<string> = new Set(
  'true false null none undef poison zeroinitializer c splat asm blockaddress dso_local_equivalent no_cfi'.split(' '),
);
const PREFIXED_LITERAL = /^[usf]0x[\da-fA-F]+$/;

/** Whether the current word begins a value. */
export function atValueWord({ lexer: { word } }: Parser): boolean {
  return CONSTANT_WORDS.has(word) || OPCODES.has(word) || PREFIXED_LITERAL.test(word);
}

export function parseFlags(lexer: Lexer, op: Opcode): number {
  let flags = 0;
  for (let flag = FLAGS.get(lexer.word); flag !== undefined; flag = FLAGS.get(lexer.word)) {
    flags |= flag;
    lexer.next();
  }
  return flags & KEPT_FLAGS[op];
}

/** 0 unless the operation is a comparison. */
export function parsePredicate(lexer: Lexer, op: Opcode): number {
  if (op === Opcode.FCmp) return lexer.takeChoice(FLOAT_PREDICATES, "a predicate such as 'oeq'");
  return op === Opcode.ICmp ? Predicate.Eq + lexer.takeChoice(INTEGER_PREDICATES, "a predicate such as 'eq'") : 0;
}

function notOfType(lexer: Lexer, type: Type): never {
  return lexer.expected(`a value of type ${printType(type)}`);
}

/** Decimal, or hexadecimal after `u` or `s`; the highest set bit of the latter is its sign. */
function longInteger(lexer: Lexer): bigint {
  const { text } = lexer;
  if (text.length > LIMITS.integerBits) lexer.fail('the number is too long');
  if (lexer.is(Token.Integer)) return BigInt(text);
  const value = BigInt(text.slice(1));
  return text[0] === 's' ? BigInt.asIntN(value.toString(2).length, value) : value;
}

function parseInteger({ lexer, constants }: Parser, type: IntType): Constant {
  const isExact = lexer.is(Token.Integer) && Number.isSafeInteger(lexer.number);
  const constant = constants.int(type, isExact ? lexer.number : longInteger(lexer));
  lexer.next();
  return constant;
}

function parseFloatLiteral(parser: Parser, type: FloatType): Constant {
  return parser.constants.floatFromBits(type, parseFloatBits(parser, type));
}

function parseFloatBits({ lexer, types }: Parser, type: FloatType): bigint {
  const { start } = lexer;
  let text = lexer.word;
  lexer.next();
  if (text.endsWith('nan') && lexer.accept(Token.LeftParen)) {
    text += `(${lexer.text})`;
    lexer.next();
    lexer.expect(Token.RightParen);
  }
  return floatLiteralBits(types, type, text) ?? lexer.fail(`invalid constant for type ${type.format}`, start);
}

/** A type that a value can have. */
export function parseValueType(parser: Parser): Type {
  const { start } = parser.lexer;
  const type = parseType(parser);
  return isFirstClass(type) ? type : parser.lexer.fail(`a value cannot have type ${printType(type)}`, start);
}

export function parseTypedConstant(parser: Parser): Constant {
  return parseConstant(parser, parseValueType(parser));
}

function checkType(lexer: Lexer, start: number, actual: Type, wanted: Type): void {
  if (actual !== wanted) lexer.fail(`expected type ${printType(wanted)}, found ${printType(actual)}`, start);
}

function parseMemberType(parser: Parser, type: Type, index: number): Type {
  const { lexer } = parser;
  const { start } = lexer;
  if (index >= memberCount(type)) lexer.fail(`too many elements for type ${printType(type)}`);
  checkType(lexer, start, parseType(parser), memberType(type, index));
  return memberType(type, index);
}

function parseMember(parser: Parser, type: Type, index: number): Constant {
  return parseConstant(parser, parseMemberType(parser, type, index));
}

/** After the bracket at `start`. Plain numbers become no constants of their own, unless something else is among them. */
function parseLongArray(parser: Parser, type: NumberArrayType, start: number): Constant {
  const { lexer, constants } = parser;
  const { element } = type;
  const tooFew = (): never => lexer.fail(`too few elements for type ${printType(type)}`, start);
  if (type.length > lexer.source.bytes.length) tooFew();
  const bits = packedElements(type);
  const others = new Map<number, Constant>();
  let count = 0;
  do {
    parseMemberType(parser, type, count);
    if (element.kind === 'float' && lexer.is(Token.Float)) setPacked(bits, count, parseFloatBits(parser, element));
    else if (element.kind === 'int' && lexer.is(Token.Integer)) {
      setPacked(bits, count, Number.isSafeInteger(lexer.number) ? lexer.number : longInteger(lexer));
      lexer.next();
    } else {
      lexer.descend();
      others.set(count, parseConstant(parser, element));
      lexer.ascend();
    }
    count++;
  } while (lexer.accept(Token.Comma));
  if (!lexer.accept(Token.RightBracket)) lexer.expected("',' or ']'");
  if (count < type.length) tooFew();
  const numbers = constants.packed(type, bits);
  if (others.size === 0) return numbers;
  const elementAt = (index: number): Constant => others.get(index) ?? (constants.member(numbers, index) as Constant);
  return constants.composite(type, tabulated(count, elementAt));
}

function parseComposite(parser: Parser, type: Type): Constant {
  const { lexer } = parser;
  const { start } = lexer;
  const isPacked = type.kind === 'struct' && type.packed;
  const open = type.kind === 'struct' ? Token.LeftBrace : type.kind === 'array' ? Token.LeftBracket : Token.Less;
  if (type.kind !== 'struct' && type.kind !== 'array' && type.kind !== 'vector') notOfType(lexer, type);
  if ((isPacked && !lexer.accept(Token.Less)) || !lexer.accept(open)) notOfType(lexer, type);
  if (isPackable(type)) return parseLongArray(parser, type, start);
  // Each closing bracket comes two characters after its opening one.
  const elements = lexer.list(open + 2, (index) => parseMember(parser, type, index));
  if (isPacked) lexer.expect(Token.Greater);
  if (elements.length < memberCount(type)) lexer.fail(`too few elements for type ${printType(type)}`, start);
  return parser.constants.composite(type, elements);
}

function parseString({ lexer, types, constants }: Parser): Constant {
  const bytes = lexer.takeBytes();
  const type = types.array(types.i8, bytes.length);
  // A copy, since these may be the caller's own bytes.
  if (isPackable(type)) return constants.packed(type, new Uint8Array(bytes));
  return constants.composite(
    type,
    Array.from(bytes, (byte) => constants.int(types.i8, byte)),
  );
}

function parseCastExpression(parser: Parser, op: Opcode, flags: number): Constant {
  const { lexer } = parser;
  lexer.descend();
  const operand = parseTypedConstant(parser);
  lexer.ascend();
  lexer.expectWord('to');
  const type = parseValueType(parser);
  lexer.expect(Token.RightParen);
  const cast = parser.hasByteTypes ? castOfBytes(op, operand.type, type) : op;
  return constantExpression(parser.constants, cast, type, [operand], { flags });
}

/** How many operands an operation has, for those that may be constant expressions and have a fixed number. */
export function operandCount(op: Opcode): number | undefined {
  if (op === Opcode.FNeg || op === Opcode.ExtractValue) return 1;
  if (op === Opcode.Select || op === Opcode.InsertElement || op === Opcode.ShuffleVector) return 3;
  const isPair = op === Opcode.ICmp || op === Opcode.FCmp || op === Opcode.ExtractElement || op === Opcode.InsertValue;
  return isPair || isBinary(op) ? 2 : undefined;
}

function parseExpression(parser: Parser, op: Opcode, start: number): Constant {
  const { lexer, constants } = parser;
  const flags = parseFlags(lexer, op);
  const subop = parsePredicate(lexer, op);
  if (lexer.acceptWord('inrange') && lexer.is(Token.LeftParen)) lexer.skipBracketed();
  lexer.expect(Token.LeftParen);
  if (isCast(op)) return parseCastExpression(parser, op, flags);
  const operands: Constant[] = [];
  let indices: number[] = [];
  let elementType: Type | undefined;
  lexer.list(Token.RightParen, (index) => {
    lexer.acceptWord('inrange');
    if (op === Opcode.GetElementPtr && index === 0) elementType = parseType(parser);
    else if (lexer.is(Token.Integer)) indices.push(lexer.takeUnsigned());
    else operands.push(parseTypedConstant(parser));
  });
  const isComplete = elementType ? operands.length > 0 : operands.length === operandCount(op);
  if (!isComplete) lexer.fail('this is no valid constant expression', start);
  parser.subject = start;
  if (op === Opcode.ShuffleVector) indices = shuffleMask(constants, operands.pop() as Constant);
  const type = resultType(parser.types, op, operands, indices);
  return constantExpression(constants, op, type, operands, { subop, flags, elementType, indices });
}

export function parseGlobalReference({ lexer, globals }: Parser): Constant {
  const { start } = lexer;
  const name = lexer.takeName(Token.Global, "a global's name");
  return globals.get(name) ?? lexer.fail(`use of undefined value '@${printName(name)}'`, start);
}

function parseSplat(parser: Parser, type: Type): Constant {
  const { lexer } = parser;
  if (type.kind !== 'vector') lexer.fail(`a splat cannot have type ${printType(type)}`);
  lexer.expect(Token.LeftParen);
  const lane = parseMember(parser, type, 0);
  lexer.expect(Token.RightParen);
  return parser.constants.splat(type, lane);
}

/** A constant whose own form says what type it has; undefined if there is none here. */
function parseSelfTypedConstant(parser: Parser): Constant | undefined {
  const { lexer } = parser;
  const { start } = lexer;
  if (lexer.is(Token.Global) || lexer.acceptWord('dso_local_equivalent') || lexer.acceptWord('no_cfi')) {
    return parseGlobalReference(parser);
  }
  if (lexer.acceptWord('c')) return parseString(parser);
  const op = OPCODES.get(lexer.word);
  if (op === undefined) return undefined;
  lexer.next();
  return parseExpression(parser, op, start);
}

function wordConstant({ lexer: { word }, constants }: Parser, type: Type): Constant | undefined {
  if (word === 'poison') return constants.poison(type);
  if (word === 'undef') return constants.undef(type);
  if (word === 'true' || word === 'false') return isBool(type) ? constants.bool(word === 'true') : undefined;
  const isZero =
    word === 'zeroinitializer' ||
    (word === 'null' && type.kind === 'pointer') ||
    (word === 'none' && type.kind === 'token');
  return isZero ? constants.zero(type) : undefined;
}

export function parseConstant(parser: Parser, type: Type): Constant {
  const { lexer } = parser;
  const { token, word, start } = lexer;
  if (token === Token.Integer) return type.kind === 'int' ? parseInteger(parser, type) : notOfType(lexer, type);
  if (token === Token.Float) return type.kind === 'float' ? parseFloatLiteral(parser, type) : notOfType(lexer, type);
  if (token !== Token.Word && token !== Token.Global) return parseComposite(parser, type);
  const simple = wordConstant(parser, type);
  if (simple) {
    lexer.next();
    return simple;
  }
  if (lexer.acceptWord('splat')) return parseSplat(parser, type);
  if (word === 'blockaddress') lexer.fail(BLOCK_ADDRESS);
  if (word[1] === '0' && PREFIXED_LITERAL.test(word)) {
    if (type.kind === 'float') return parseFloatLiteral(parser, type);
    if (type.kind === 'int' && word[0] !== 'f') return parseInteger(parser, type);
  }
  const constant = parseSelfTypedConstant(parser) ?? notOfType(lexer, type);
  checkType(lexer, start, constant.type, type);
  return constant;
}
