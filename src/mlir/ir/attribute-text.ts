// Attributes as MLIR writes them.

import { versionText } from '../../spirv/version.ts';
import { type Attribute, type AttributeOf, elementsOf, fieldsOf, integerValue, RECORDS } from './attributes.ts';
import { ENUMS } from './enums.ts';
import { floatText } from './floats.ts';
import { nameText, quote, symbolText } from './name-text.ts';
import { typeText } from './type-text.ts';
import type { StructDecoration } from './types.ts';
import { isBool, scalarOf, shapeOf, type Type } from './types.ts';

/** Whether a number shows its type: always, unless it is the default one, or never. */
type TypeSuffix = 'typed' | 'short' | 'bare';

/** Resource limits at their default are not written. */
const DEFAULT_LIMITS: readonly string[] = [
  'max_compute_shared_memory_size = 16384',
  'max_compute_workgroup_invocations = 128',
  'max_compute_workgroup_size = [128 : i32, 128 : i32, 64 : i32]',
  'subgroup_size = 32',
];

function numberText(type: Type, bits: bigint): string {
  if (type.kind === 'float') return floatText(type, bits);
  return String(isBool(type) ? bits === 1n : integerValue(type, bits));
}

function denseText({ type, elements }: AttributeOf<'dense'>): string {
  let texts = elements.map((bits) => numberText(scalarOf(type), bits));
  for (const size of elements.length > 1 ? (shapeOf(type) ?? []).toReversed() : []) {
    const row = (_: unknown, index: number): string => `[${texts.slice(index * size, (index + 1) * size).join(', ')}]`;
    texts = Array.from({ length: texts.length / size }, row);
  }
  return `dense<${texts.join('')}> : ${typeText(type)}`;
}

/** Sorted by name, with the braces. */
export function dictionaryText(entries: Iterable<readonly [string, Attribute]>): string {
  const texts = [...entries]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => (value.kind === 'unit' ? nameText(name) : `${nameText(name)} = ${attributeText(value)}`));
  return `{${texts.join(', ')}}`;
}

function fieldText(value: Attribute): string {
  if (value.kind === 'denseArray') return `[${elementsOf(value).map(fieldText).join(', ')}]`;
  if (value.kind !== 'enum') return attributeText(value, 'bare');
  const name = value.enumeration.nameOf(value.value);
  return value.enumeration.title.endsWith('CacheControl') ? `${name}` : `<${name}>`;
}

function recordText({ mnemonic, fields }: AttributeOf<'record'>): string {
  const texts = fieldsOf(RECORDS[mnemonic][1]).flatMap(({ name }) => {
    const value = fields.get(name);
    return value ? `${name} = ${fieldText(value)}` : [];
  });
  const shown = texts.filter((text) => mnemonic !== 'resource_limits' || !DEFAULT_LIMITS.includes(text));
  return `#spirv.${mnemonic}<${shown.join(', ')}>`;
}

function targetEnvText({ triple, api, vendor, deviceType, deviceId, limits }: AttributeOf<'targetEnv'>): string {
  const device = vendor && [vendor, ...(deviceType ? [deviceType, deviceId ?? []] : [])].flat().join(':');
  const parts = [attributeText(triple), api && `api=${api}`, device, recordText(limits)];
  return `#spirv.target_env<${parts.filter((part) => part).join(', ')}>`;
}

export function attributeText(attribute: Attribute, suffix: TypeSuffix = 'typed'): string {
  switch (attribute.kind) {
    case 'unit':
      return 'unit';
    case 'number': {
      const { type, bits } = attribute;
      const text = numberText(type, bits);
      const isDefault = (type.key === 'i64' || type.key === 'f64') && !text.startsWith('0x');
      return isBool(type) || suffix === 'bare' || (suffix === 'short' && isDefault) ? text : `${text} : ${type.key}`;
    }
    case 'string':
      return quote(attribute.value);
    case 'type':
      return typeText(attribute.type);
    case 'symbol':
      return [attribute.name, ...(attribute.nested ?? [])].map(symbolText).join('::');
    case 'array':
      return `[${attribute.elements.map((element) => attributeText(element, 'short')).join(', ')}]`;
    case 'dictionary':
      return dictionaryText(attribute.entries);
    case 'dense':
      return denseText(attribute);
    case 'denseArray': {
      const texts = attribute.elements.map((bits) => numberText(attribute.element, bits));
      return `array<${attribute.element.key}${texts.length > 0 ? ': ' : ''}${texts.join(', ')}>`;
    }
    case 'enum':
      return `#spirv.${attribute.enumeration.mnemonic}<${attribute.enumeration.nameOf(attribute.value)}>`;
    case 'record':
      return recordText(attribute);
    case 'vce': {
      const capabilities = attribute.capabilities.map((capability) => ENUMS.Capability.nameOf(capability)).join(', ');
      return `#spirv.vce<v${versionText(attribute.version)}, [${capabilities}], [${attribute.extensions.join(', ')}]>`;
    }
    case 'targetEnv':
      return targetEnvText(attribute);
    case 'variableAbi': {
      const storage = attribute.storage === undefined ? '' : `, ${ENUMS.StorageClass.nameOf(attribute.storage)}`;
      return `#spirv.interface_var_abi<(${attribute.set}, ${attribute.binding})${storage}>`;
    }
    case 'other':
      return attribute.text;
  }
}

export function structDecoration(decoration: StructDecoration['decoration'], value?: Attribute): StructDecoration {
  return { decoration, value, valueText: value && attributeText(value, 'bare') };
}
