// Reads MLIR's own types, and hands those of the dialect to spirv-types.ts.

import { LIMITS } from '../../support/limits.ts';
import { excessOf, floatType, functionType, integerType, isNumber, makeType, type Type } from '../ir/types.ts';
import type { Parser } from './parser.ts';
import { parseRankedShape, parseShape } from './shapes.ts';
import { parseSpirvType } from './spirv-types.ts';

const FLOAT_NAME = /^(?:f(16|32|64|80|128)|bf(16)|tf(32)|f([468])E\dM\d\w*)$/;
const TYPE_WORD = /^([su]?i\d+|index|none|vector|tensor|memref|complex|tuple)$/;

export function startsType(parser: Parser): boolean {
  const word = parser.peekWord() ?? '';
  return parser.next === '!' || parser.next === '(' || TYPE_WORD.test(word) || FLOAT_NAME.test(word);
}

function parseVector(parser: Parser): Type {
  parser.expect('<', ' in vector type');
  const start = parser.at;
  const scalable = parser.match(/\[\d+\]x/y);
  const shape = scalable ? [Number.parseInt(scalable.slice(1), 10)] : parseShape(parser, false);
  const element = parser.type();
  parser.expect('>', ' in vector type');
  if (!isNumber(element) && element.kind !== 'other') {
    parser.fail("failed to verify 'elementType': VectorElementTypeInterface instance", start);
  }
  if (shape.includes(0)) parser.fail('vector types must have positive constant sizes', start);
  return makeType({ kind: 'vector', shape, isScalable: scalable !== undefined, element });
}

function parseTensor(parser: Parser): Type {
  parser.expect('<', ' in tensor type');
  const shape = parseRankedShape(parser);
  const element = parser.type();
  parser.expect('>', ' in tensor type');
  return makeType({ kind: 'tensor', shape, element });
}

function parseTypesInParentheses(parser: Parser): Type[] {
  parser.expect('(');
  return parser.listUntil(')', () => parser.type());
}

/** The right side of an arrow. */
function parseResultTypes(parser: Parser): Type[] {
  return parser.next === '(' ? parseTypesInParentheses(parser) : [parser.type()];
}

function parseDialectType(parser: Parser): Type {
  const start = parser.at;
  const name = parser.prefixedName().slice(1);
  if (name.startsWith('spirv.')) return parseSpirvType(parser, name.slice('spirv.'.length), start);
  const hasBody = parser.text[parser.previousEnd] === '<';
  if (!hasBody && !name.includes('.')) {
    return parser.typeAliases.get(name) ?? parser.fail(`undefined symbol alias id '${name}'`, start);
  }
  parser.checkDialect(name, start, 'type');
  return makeType({ kind: 'other', text: `!${name}${hasBody ? parser.withoutAliases(parser.balanced()) : ''}` });
}

function parseWordType(parser: Parser): Type {
  const start = parser.at;
  const word = parser.word();
  const float = FLOAT_NAME.exec(word);
  if (float) return floatType(Number(float.slice(1).join('')), word);
  if (word === 'vector') return parseVector(parser);
  if (word === 'tensor') return parseTensor(parser);
  if (word === 'index' || word === 'none') return makeType({ kind: 'other', text: word });
  const [, sign, digits] = /^([su]?)i(\d+)$/.exec(word) ?? [];
  if (digits === undefined) {
    if (parser.next !== '<') parser.expected(`'<' in ${word} type`);
    return makeType({ kind: 'other', text: word + parser.withoutAliases(parser.balanced()) });
  }
  if (Number(digits) > LIMITS.integerBits)
    parser.fail(`integer bitwidth is limited to ${LIMITS.integerBits} bits`, start);
  return integerType(Number(digits), sign as '' | 's' | 'u');
}

function parseUnchecked(parser: Parser): Type {
  if (parser.next === '!') return parseDialectType(parser);
  if (parser.next !== '(') return startsType(parser) ? parseWordType(parser) : parser.expected('non-function type');
  const inputs = parseTypesInParentheses(parser);
  parser.expect('->', ' in function type');
  return functionType(inputs, parseResultTypes(parser));
}

export function parseType(parser: Parser): Type {
  const start = parser.at;
  const type = parser.nested(() => parseUnchecked(parser));
  const excess = excessOf(type);
  return excess ? parser.fail(excess, start) : type;
}
