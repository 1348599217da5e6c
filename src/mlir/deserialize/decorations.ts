// Decorations as attributes, the way ../serialize/decorations.ts reads them.
import { type AppliedDecoration, NO_MEMBER } from '../../spirv/annotations.ts';
import { Decoration, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerantsIfAny } from '../../spirv/grammar.ts';
import { isIdUse, NO_OPERAND } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import {
  type Attribute,
  type Attributes,
  arrayAttribute,
  enumAttribute,
  fieldsOf,
  integerAttribute,
  RECORDS,
  stringAttribute,
  UNIT,
} from '../ir/attributes.ts';
import { ENUMS, enumerationOfKind, snakeCase } from '../ir/enums.ts';
import type { Source } from './source.ts';

const RECORD_MNEMONICS: Readonly<Partial<Record<Decoration, string>>> = {
  [Decoration.LinkageAttributes]: 'linkage_attributes',
  [Decoration.CacheControlLoadINTEL]: 'cache_control_load_intel',
  [Decoration.CacheControlStoreINTEL]: 'cache_control_store_intel',
};

/** A word that is not an id: a string, an enumerant that the dialect has an attribute for, or a number. */
export function literalAt({ binary }: Source, position: number): Attribute {
  const kind = binary.kinds[position];
  if (kind === OperandKind.LiteralString) return stringAttribute(binary.string(position));
  const enumeration = enumerationOfKind(kind);
  const word = binary.words[position];
  return enumeration?.nameOf(word) ? enumAttribute(enumeration, word) : integerAttribute(word);
}

/** The positions at which operands start. */
export function operandPositions({ binary }: Source, start: number, end: number): number[] {
  const positions: number[] = [];
  for (let position = start; position < end; position++)
    if (binary.kinds[position] !== NO_OPERAND) positions.push(position);
  return positions;
}

/** MLIR gives a built-in by its name, and a struct member's by its number. */
function parameterAt(source: Source, position: number, { at, member }: AppliedDecoration): Attribute {
  const kind = source.binary.kinds[position];
  const word = source.binary.words[position];
  if (isIdUse(kind)) return source.global(word, at).value;
  const table = enumerantsIfAny(kind);
  if (table && member !== NO_MEMBER) return integerAttribute(word);
  const name = kind === OperandKind.BuiltIn || !enumerationOfKind(kind) ? table?.get(word)?.name : undefined;
  return name ? stringAttribute(name) : literalAt(source, position);
}

/** The value of one decoration, which may be applied several times. */
function decorationValue(source: Source, uses: readonly AppliedDecoration[]): Attribute {
  const { decoration } = uses[0];
  const mnemonic = RECORD_MNEMONICS[decoration];
  const values = uses.flatMap((applied): Attribute[] => {
    const positions = operandPositions(source, applied.parameters, source.binary.end(applied.at));
    const parameters = positions.map((position) => parameterAt(source, position, applied));
    if (!mnemonic) return parameters;
    const fields = new Map(fieldsOf(RECORDS[mnemonic][1]).map(({ name }, index) => [name, parameters[index]]));
    return [{ kind: 'record', mnemonic, fields }];
  });
  if (values.length === 0) return UNIT;
  return values.length === 1 && !mnemonic?.startsWith('cache') ? values[0] : arrayAttribute(values);
}

/** In the order of the decorations' numbers. */
export function decorationValues(source: Source, all: readonly AppliedDecoration[]): [Decoration, Attribute][] {
  const groups = new Map<Decoration, AppliedDecoration[]>();
  for (const applied of all) {
    if (!groups.get(applied.decoration)?.push(applied)) groups.set(applied.decoration, [applied]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([decoration, uses]) => [decoration, decorationValue(source, uses)]);
}

export function decorationAttributes(source: Source, id: Id): Attributes {
  const values = decorationValues(source, source.annotations.of(id));
  return new Map(values.map(([decoration, value]) => [snakeCase(ENUMS.Decoration.nameOf(decoration) ?? ''), value]));
}
