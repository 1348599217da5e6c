import { attributeText } from '../ir/attribute-text.ts';
import { type Attribute, enumAttribute } from '../ir/attributes.ts';
import type { Enumeration } from '../ir/enums.ts';
import type { Parser } from './parser.ts';

export function parseQuotedEnumerant(parser: Parser, name: string, enumeration: Enumeration): Attribute {
  const start = parser.at;
  const text = parser.attribute();
  if (text.kind !== 'string') return parser.fail(`expected ${name} attribute specified as string`, start);
  const value = enumeration.parse(text.value);
  if (value === undefined) parser.fail(`invalid ${name} attribute specification: ${attributeText(text)}`, start);
  return enumAttribute(enumeration, value);
}
