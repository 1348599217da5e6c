// Numbers as they are written, and their bits once their type is known.
import { type Attribute, widthOf } from '../ir/attributes.ts';
import { note } from '../ir/failure.ts';
import { floatBits } from '../ir/floats.ts';
import { cite } from '../ir/type-text.ts';
import { isBool, type Type } from '../ir/types.ts';
import type { Parser } from './parser.ts';

const LITERAL = /0x[\dA-Fa-f]+|\d+(?:\.\d*(?:[eE][+-]?\d+)?)?|(?:true|false)\b/y;

function floatLiteralBits(parser: Parser, { text, isNegative, offset }: Literal, type: Type): bigint {
  if (text.includes('.')) {
    const bits = floatBits(type, isNegative ? -Number(text) : Number(text));
    return bits ?? parser.fail(`give a constant of type ${cite(type)} as hexadecimal bits`, offset);
  }
  if (!text.startsWith('0x')) {
    const hint = note(offset, 'add a trailing dot to make the literal a float');
    parser.fail('unexpected decimal integer literal for a floating point value', offset, hint);
  }
  if (isNegative) parser.fail('hexadecimal float literal should not have a leading minus', offset);
  const bits = parser.toBigInt(text);
  return bits >> BigInt(widthOf(type)) ? parser.fail('hexadecimal float constant out of range for type', offset) : bits;
}

/** A number whose type comes later. */
export interface Literal {
  readonly text: string;
  readonly isNegative: boolean;
  readonly offset: number;
}

export function parseLiteral(parser: Parser): Literal {
  const isNegative = parser.accept('-');
  const offset = parser.at;
  const text = parser.match(LITERAL) ?? parser.fail('expected constant integer or floating point value');
  return { text, isNegative, offset };
}

export function literalBits(parser: Parser, literal: Literal, type: Type): bigint {
  const { text, isNegative, offset } = literal;
  if (text === 'true' || text === 'false') {
    return isBool(type)
      ? BigInt(text === 'true')
      : parser.fail("expected i1 type for 'true' or 'false' values", offset);
  }
  if (type.kind === 'float') return floatLiteralBits(parser, literal, type);
  if (text.includes('.')) parser.fail('floating point value not valid for specified type', offset);
  if (type.kind !== 'integer' && type.key !== 'index')
    parser.fail('integer literal not valid for specified type', offset);
  const sign = type.kind === 'integer' ? type.sign : 's';
  if (isNegative && sign === 'u') parser.fail('negative integer literal not valid for unsigned integer type', offset);
  const value = isNegative ? -parser.toBigInt(text) : parser.toBigInt(text);
  const width = widthOf(type);
  const kept = isNegative || sign === 's' ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  if (kept !== value) parser.fail('integer constant out of range for attribute', offset);
  return BigInt.asUintN(width, value);
}

/** Numbers of a known type, up to a closing token. */
export function parseDenseArray(parser: Parser, element: Type, closer: string): Attribute {
  const elements = parser.listUntil(closer, () => literalBits(parser, parseLiteral(parser), element));
  return { kind: 'denseArray', element, elements };
}
