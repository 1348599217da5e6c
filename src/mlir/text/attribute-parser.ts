// Reads MLIR's own attributes, and hands those of the dialect to spirv-attributes.ts.

import {
  type Attribute,
  type Attributes,
  denseAttribute,
  integerAttribute,
  stringAttribute,
  typeAttribute,
  UNIT,
  widthOf,
} from '../ir/attributes.ts';
import { cite } from '../ir/type-text.ts';
import { DYNAMIC, floatType, I1, I64, isBool, product, scalarOf, shapeOf, type Type } from '../ir/types.ts';
import { type Literal, literalBits, parseDenseArray, parseLiteral } from './literals.ts';
import type { Parser } from './parser.ts';
import { parseSpirvAttribute } from './spirv-attributes.ts';
import { startsType } from './type-parser.ts';

const KEPT_AS_TEXT = /(?:affine_map|affine_set|strided|loc)\b/y;

/** A number with its type, or of the given type without it. */
export function parseNumber(parser: Parser, knownType?: Type): Attribute {
  const literal = parseLiteral(parser);
  const defaultType = literal.text.includes('.') ? floatType(64) : I64;
  const type = knownType ?? (parser.accept(':') ? parser.type() : defaultType);
  return { kind: 'number', type, bits: literalBits(parser, literal, type) };
}

/** Adds nested lists of literals to `literals`, and gives their shape. */
function parseLiteralRows(parser: Parser, literals: Literal[]): number[] {
  if (!parser.accept('[')) {
    literals.push(parseLiteral(parser));
    return [];
  }
  const rows = parser.nested(() => parser.listUntil(']', () => parseLiteralRows(parser, literals)));
  if (rows.some((row) => row.length !== rows[0].length || row.some((size, axis) => size !== rows[0][axis]))) {
    parser.fail('tensor literal is invalid; ranks are not consistent between elements', parser.previousEnd);
  }
  return [rows.length, ...(rows[0] ?? [])];
}

/** Elements in little-endian bytes, as MLIR writes a long list. Booleans are packed eight to a byte. */
function hexElements(hex: string, element: Type, count: number): bigint[] | undefined {
  if (!/^0x[\dA-Fa-f]*$/.test(hex) || hex.length % 2) return undefined;
  const bytes = hex.slice(2).match(/../g) ?? [];
  const size = Math.ceil(widthOf(element) / 8);
  if (isBool(element) && bytes.length === Math.ceil(count / 8)) {
    return Array.from({ length: count }, (_, index) => (BigInt(`0x${bytes[index >> 3]}`) >> BigInt(index & 7)) & 1n);
  }
  if (size === 0 || (bytes.length !== size && bytes.length !== size * count)) return undefined;
  return Array.from({ length: bytes.length / size }, (_, index) => {
    const digits = bytes
      .slice(index * size, (index + 1) * size)
      .reverse()
      .join('');
    return BigInt.asUintN(widthOf(element), BigInt(`0x${digits}`));
  });
}

function parseDense(parser: Parser, start: number): Attribute {
  parser.expect('<', " after 'dense'");
  const literals: Literal[] = [];
  const hex = parser.next === '"' ? parser.string() : undefined;
  const written = hex === undefined && parser.next !== '>' ? parseLiteralRows(parser, literals) : [];
  parser.expect('>');
  parser.expect(':');
  const typeStart = parser.at;
  const type = parser.type();
  const shape = shapeOf(type) ?? parser.fail('elements literal must be a shaped type', typeStart);
  if (shape.includes(DYNAMIC)) parser.fail('elements literal type must have static shape', typeStart);
  const element = scalarOf(type);
  if (hex !== undefined) {
    const elements = hexElements(hex, element, product(shape));
    return denseAttribute(
      type,
      elements ?? parser.fail(`elements hex data size is invalid for provided type: ${cite(type)}`, start),
    );
  }
  if (written.length > 0 ? written.join() !== shape.join() : literals.length === 0 && product(shape) > 0) {
    const [inferred, declared] = [written, shape].map((sizes) => `([${sizes.join(', ')}])`);
    parser.fail(`inferred shape of elements literal ${inferred} does not match type ${declared}`, start);
  }
  return denseAttribute(
    type,
    literals.map((literal) => literalBits(parser, literal, element)),
  );
}

function parseEntry(parser: Parser, entries: Attributes): void {
  const start = parser.at;
  if (parser.next !== '"' && !parser.peekWord()) parser.expected('attribute name');
  const name = parser.next === '"' ? parser.string() : parser.word();
  if (entries.has(name)) parser.fail(`duplicate key '${name}' in dictionary attribute`, start);
  const hasValue = parser.accept('=') || (parser.isLegacy && parser.accept(':'));
  entries.set(name, hasValue ? parser.attribute() : UNIT);
}

/** Adds to `entries`. */
export function parseDictionary(parser: Parser, entries: Attributes = new Map()): Attributes {
  parser.expect('{', ' in attribute dictionary');
  parser.listUntil('}', () => parseEntry(parser, entries), ' in attribute dictionary');
  return entries;
}

function parseSymbol(parser: Parser): Attribute {
  const name = parser.symbolName();
  const nested: string[] = [];
  while (parser.accept('::')) nested.push(parser.symbolName());
  return { kind: 'symbol', name, nested: nested.length > 0 ? nested : undefined };
}

function parseDialectAttribute(parser: Parser): Attribute {
  const start = parser.at;
  const name = parser.prefixedName().slice(1);
  if (name.startsWith('spirv.')) return parseSpirvAttribute(parser, name.slice('spirv.'.length), start);
  const hasBody = parser.text[parser.previousEnd] === '<';
  if (!hasBody && !name.includes('.')) return parser.expandAttributeAlias(name, start);
  parser.checkDialect(name, start, 'attribute');
  return { kind: 'other', text: `#${name}${hasBody ? parser.withoutAliases(parser.balanced()) : ''}` };
}

function parseWordAttribute(parser: Parser): Attribute {
  const start = parser.at;
  if (parser.accept('true')) return integerAttribute(1, I1);
  if (parser.accept('false')) return integerAttribute(0, I1);
  if (parser.accept('unit')) return UNIT;
  if (parser.accept('dense')) return parseDense(parser, start);
  if (parser.accept('array')) {
    parser.expect('<', " after 'array'");
    const element = parser.type();
    if (parser.next !== '>') parser.expect(':', ' after dense array type');
    return parseDenseArray(parser, element, '>');
  }
  const keyword = parser.match(KEPT_AS_TEXT);
  if (keyword && !parser.peek(/[<(]/y)) parser.expected(`'<' or '(' after '${keyword}'`);
  if (keyword) return { kind: 'other', text: keyword + parser.balanced() };
  return startsType(parser) ? typeAttribute(parser.type()) : parser.expected('attribute value');
}

export function parseAttribute(parser: Parser): Attribute {
  if (parser.accept('[')) return { kind: 'array', elements: parser.listUntil(']', () => parser.attribute()) };
  if (parser.next === '{') return { kind: 'dictionary', entries: parseDictionary(parser) };
  if (parser.next === '"') return stringAttribute(parser.string());
  if (parser.next === '@') return parseSymbol(parser);
  if (parser.next === '#') return parseDialectAttribute(parser);
  return parser.peek(/[\d-]/y) ? parseNumber(parser) : parseWordAttribute(parser);
}
