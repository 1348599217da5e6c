// Reads an operation's custom form as its syntax lays it out, then works out the types that the form leaves out.

import { builtinKindOf, fixedTypeOf } from '../dialect/constraints.ts';
import {
  type Attribute,
  arrayAttribute,
  enumAttribute,
  type Field,
  stringAttribute,
  typeAttribute,
} from '../ir/attributes.ts';
import type { KnownTypes, OpDefinition } from '../ir/definition.ts';
import { type Enumeration, enumerationTitled } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { I32, type Type } from '../ir/types.ts';
import { parseDictionary, parseNumber } from './attribute-parser.ts';
import { DIRECTIVES } from './directives.ts';
import { parseQuotedEnumerant } from './enumerants.ts';
import type { Argument } from './operation-parser.ts';
import type { Parser, Use } from './parser.ts';
import { parseEnumAttribute } from './spirv-attributes.ts';
import { type Part, syntaxOf } from './syntax.ts';
import { startsType } from './type-parser.ts';

/** What has been read of an operation. Uses and types go by the signature's names, or by `*` for all operands. */
export interface Draft {
  readonly op: Operation;
  readonly definition: OpDefinition;
  readonly uses: Map<string, Use[]>;
  readonly types: Map<string, Type[]>;
  /** The storage classes written before pointer operands. */
  readonly storages: number[];
  /** For the entry block of the region to come. */
  readonly arguments: Argument[];
  /** Whether a gpu.func declares memory of its own. */
  hasAttributions: boolean;
}

function isList({ definition }: Draft, name: string): boolean {
  return name === '*' || definition.valueField(name)?.quantifier === '*';
}

function parseTypes(parser: Parser, draft: Draft, name: string): Type[] {
  if (isList(draft, name)) return startsType(parser) ? parser.list(() => parser.type()) : [];
  const start = parser.at;
  const type = parser.type();
  const kind = builtinKindOf(draft.definition.valueField(name));
  if (kind && type.kind !== kind) {
    parser.fail(`invalid kind of type specified: expected builtin.${kind}, but found ${cite(type)}`, start);
  }
  return [type];
}

function parseBareEnumerant(parser: Parser, name: string, enumeration: Enumeration): Attribute {
  const start = parser.at;
  const words = [parser.word()];
  while (enumeration.isMask && parser.accept('|')) words.push(parser.word());
  const text = words.join('|');
  const value = enumeration.parse(text) ?? parser.fail(`invalid ${name} attribute specification: ${text}`, start);
  return enumAttribute(enumeration, value);
}

function parseOfSort(parser: Parser, sort: string | undefined): Attribute {
  if (sort === 'I32' || sort === 'I32s') return parseNumber(parser, I32);
  if (sort === 'Symbol' || sort === 'Symbols') return parser.attributeOf('symbol');
  return sort?.endsWith('Type') ? typeAttribute(parser.type()) : parser.attribute();
}

function parseAttributePart(parser: Parser, { definition }: Draft, { sigil, name }: Part): Attribute {
  const sort = definition.attributeField(name)?.sort;
  const enumeration = sort ? enumerationTitled(sort) : undefined;
  if (sigil === '@') return stringAttribute(parser.symbolName());
  if (sigil === '*') return arrayAttribute(parser.next === ')' ? [] : parser.list(() => parseOfSort(parser, sort)));
  if (!enumeration) return sort === 'I32s' ? parser.attribute() : parseOfSort(parser, sort);
  if (sigil === '#') return parseEnumAttribute(parser, enumeration);
  return (sigil === '"' ? parseQuotedEnumerant : parseBareEnumerant)(parser, name, enumeration);
}

function parseGroup(parser: Parser, draft: Draft, parts: readonly Part[]): void {
  const [first] = parts;
  if (first.sigil === 'literal' ? parser.sees(first.name) : parser.next === first.sigil) {
    for (const part of parts) parsePart(parser, draft, part);
    return;
  }
  // An attribute that the operation must have is left out when it is empty or zero.
  for (const { sigil, name } of parts) {
    const field = draft.definition.attributeField(name);
    if (sigil === 'literal' || field?.quantifier !== '') continue;
    const enumeration = enumerationTitled(field.sort);
    if (sigil === '*') draft.op.attributes.set(name, arrayAttribute([]));
    else if (sigil === '=' && enumeration) draft.op.attributes.set(name, enumAttribute(enumeration, 0));
  }
}

function parsePart(parser: Parser, draft: Draft, part: Part): void {
  const { sigil, name } = part;
  if (sigil === 'literal') parser.expect(name);
  else if (sigil === 'group') parseGroup(parser, draft, part.parts);
  else if (sigil === '&') DIRECTIVES[name].parse(parser, draft);
  else if (sigil === '%') draft.uses.set(name, isList(draft, name) ? parser.uses() : [parser.use()]);
  else if (sigil === '!') draft.types.set(name, parseTypes(parser, draft, name));
  else if (sigil !== '{') draft.op.attributes.set(name, parseAttributePart(parser, draft, part));
  else if (name ? parser.accept(name) : parser.next === '{') parseDictionary(parser, draft.op.attributes);
}

function inferTypes(parser: Parser, { op, definition, types }: Draft): KnownTypes {
  const known: KnownTypes = new Map();
  for (const [name, [type]] of types) if (type) known.set(name, type);
  for (const rule of definition.family.rules ?? []) {
    const problem = rule.infer?.(known, op);
    if (problem) parser.fail(problem, op.offset);
  }
  return known;
}

export function parseCustomForm(parser: Parser, op: Operation): Operation {
  const definition = op.definition as OpDefinition;
  const draft: Draft = {
    op,
    definition,
    uses: new Map(),
    types: new Map(),
    storages: [],
    arguments: [],
    hasAttributions: false,
  };
  parser.customOp = op.name;
  for (const part of syntaxOf(definition.family)) parsePart(parser, draft, part);
  const { uses, types } = draft;
  const known = inferTypes(parser, draft);
  const typesOf = ({ name, sort, quantifier }: Field): Type[] =>
    types.get(name) ?? (quantifier && !uses.has(name) ? [] : [known.get(name) ?? fixedTypeOf(sort) ?? []].flat());
  if (definition.operands.length > 0) {
    const allUses = uses.get('*') ?? definition.operands.flatMap(({ name }) => uses.get(name) ?? []);
    op.operands = parser.resolveAll(allUses, types.get('*') ?? definition.operands.flatMap(typesOf), op.offset);
  }
  for (const type of definition.results.flatMap(typesOf)) op.addResult(type);
  parser.customOp = undefined;
  return op;
}
