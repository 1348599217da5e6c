// The operands of instructions.
import type { Block } from '../../../ir/module.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { parseConstant, parseValueType } from './constants.ts';
import { Token } from './lexer.ts';
import { parseMetadata } from './metadata.ts';
import type { Parser } from './parser.ts';
import type { Scope } from './scope.ts';

export function parseValue(parser: Parser, type: Type): Value {
  const { lexer } = parser;
  const { name, start } = lexer;
  if (type.kind === 'metadata') return { kind: 'metadata', type, metadata: parseMetadata(parser) };
  return lexer.accept(Token.Local) ? (parser.scope as Scope).value(name, type, start) : parseConstant(parser, type);
}

export function parseOperand(parser: Parser): Value {
  return parseValue(parser, parseValueType(parser));
}

/** An operand after a comma. */
export function parseNextOperand(parser: Parser): Value {
  parser.lexer.expect(Token.Comma);
  return parseOperand(parser);
}

export function parseBlockName({ lexer, scope }: Parser): Block {
  const { start } = lexer;
  return (scope as Scope).block(lexer.takeName(Token.Local, "a block's name"), start);
}

export function parseLabel(parser: Parser): Block {
  parser.lexer.expectWord('label');
  return parseBlockName(parser);
}

/** Takes a comma, unless it is the one before an instruction's metadata. */
export function acceptOperandComma({ lexer }: Parser): boolean {
  const { start } = lexer;
  if (!lexer.accept(Token.Comma)) return false;
  if (!lexer.is(Token.Metadata)) return true;
  lexer.seek(start);
  return false;
}

export function parseLabelList(parser: Parser): Block[] {
  parser.lexer.expect(Token.LeftBracket);
  return parser.lexer.list(Token.RightBracket, () => parseLabel(parser));
}
