// Attributes: the constants that operations carry.
import type { Capability } from '../../spirv/enums.generated.ts';
import type { Version } from '../../spirv/version.ts';
import type { Enumeration } from './enums.ts';
import { I32, type Type } from './types.ts';

export type Attributes = Map<string, Attribute>;

export type Attribute =
  | { kind: 'unit' }
  /** An integer, boolean or float, as the unsigned pattern of its bits. */
  | { kind: 'number'; type: Type; bits: bigint }
  | { kind: 'string'; value: string }
  | { kind: 'type'; type: Type }
  | { kind: 'symbol'; name: string; nested?: readonly string[] }
  | { kind: 'array'; elements: readonly Attribute[] }
  | { kind: 'dictionary'; entries: Attributes }
  /** `dense<…> : TYPE`, with a single element when all are equal. */
  | { kind: 'dense'; type: Type; elements: readonly bigint[] }
  /** `array<ELEMENT: …>`. */
  | { kind: 'denseArray'; element: Type; elements: readonly bigint[] }
  | { kind: 'enum'; enumeration: Enumeration; value: number }
  /** `#spirv.MNEMONIC<name = value, …>`; `RECORDS` has the fields. */
  | { kind: 'record'; mnemonic: string; fields: Attributes }
  | { kind: 'vce'; version: Version; capabilities: readonly Capability[]; extensions: readonly string[] }
  | TargetEnvAttribute
  | { kind: 'variableAbi'; set: number; binding: number; storage?: number }
  /** Kept as text: another dialect's attribute, an affine map. */
  | { kind: 'other'; text: string };

interface TargetEnvAttribute {
  kind: 'targetEnv';
  triple: AttributeOf<'vce'>;
  api?: string;
  vendor?: string;
  deviceType?: string;
  deviceId?: number;
  limits: AttributeOf<'record'>;
}

export type AttributeOf<Kind extends Attribute['kind']> = Extract<Attribute, { kind: Kind }>;

/** `ints` is a dense array of i32; a capitalized word names an enumeration; `?` marks a field that may be absent. */
export const RECORDS: Readonly<Record<string, readonly [title: string, fields: string]>> = {
  entry_point_abi: ['EntryPointABI', 'workgroup_size:ints? subgroup_size:int? target_width:int?'],
  linkage_attributes: ['LinkageAttributes', 'linkage_name:string linkage_type:LinkageType'],
  resource_limits: [
    'ResourceLimits',
    'max_compute_shared_memory_size:int? max_compute_workgroup_invocations:int? max_compute_workgroup_size:array? ' +
      'subgroup_size:int? min_subgroup_size:int? max_subgroup_size:int? cooperative_matrix_properties_khr:array? ' +
      'cooperative_matrix_properties_nv:array?',
  ],
  coop_matrix_props_khr: [
    'CooperativeMatrixPropertiesKHR',
    'm_size:int n_size:int k_size:int a_type:type b_type:type c_type:type result_type:type acc_sat:bool scope:Scope',
  ],
  coop_matrix_props_nv: [
    'CooperativeMatrixPropertiesNV',
    'm_size:int n_size:int k_size:int a_type:type b_type:type c_type:type result_type:type scope:Scope',
  ],
  cache_control_load_intel: ['CacheControlLoadINTEL', 'cache_level:int load_cache_control:LoadCacheControl'],
  cache_control_store_intel: ['CacheControlStoreINTEL', 'cache_level:int store_cache_control:StoreCacheControl'],
};

export interface Field {
  readonly name: string;
  readonly sort: string;
  readonly quantifier: '' | '?' | '*';
}

/** Reads a list such as `base:pointer indices:int*`. */
export function fieldsOf(list: string): Field[] {
  return [...list.matchAll(/(\w+):(\w+)([?*]?)/g)].map(([, name, sort, quantifier]) => ({
    name,
    sort,
    quantifier: quantifier as Field['quantifier'],
  }));
}

export const UNIT: Attribute = { kind: 'unit' };

/** `index` counts as 64 bits. */
export function widthOf(type: Type): number {
  return 'width' in type ? type.width : 64;
}

export function integerAttribute(value: number | bigint, type: Type = I32): AttributeOf<'number'> {
  return { kind: 'number', type, bits: BigInt.asUintN(widthOf(type), BigInt(value)) };
}

export function stringAttribute(value: string): Attribute {
  return { kind: 'string', value };
}

export function symbolAttribute(name: string): AttributeOf<'symbol'> {
  return { kind: 'symbol', name };
}

export function typeAttribute(type: Type): Attribute {
  return { kind: 'type', type };
}

export function arrayAttribute(elements: readonly Attribute[]): Attribute {
  return { kind: 'array', elements };
}

export function enumAttribute(enumeration: Enumeration, value: number): Attribute {
  return { kind: 'enum', enumeration, value };
}

export function dictionaryAttribute(entries: Iterable<readonly [string, Attribute]>): Attribute {
  return { kind: 'dictionary', entries: new Map(entries) };
}

export function denseAttribute(type: Type, elements: readonly bigint[]): Attribute {
  const isSplat = elements.length > 1 && elements.every((bits) => bits === elements[0]);
  return { kind: 'dense', type, elements: isSplat ? [elements[0]] : elements };
}

/** The value that bits stand for in an integer type; signless counts as signed. */
export function integerValue(type: Type, bits: bigint): bigint {
  return type.kind === 'integer' && (type.sign === 'u' || type.width === 1) ? bits : BigInt.asIntN(widthOf(type), bits);
}

/** Of an integer or an enumerant. */
export function numberOf(attribute: Attribute | undefined): number | undefined {
  if (attribute?.kind === 'enum') return attribute.value;
  if (attribute?.kind !== 'number' || attribute.type.kind === 'float') return undefined;
  return Number(integerValue(attribute.type, attribute.bits));
}

/** Of a string or a symbol. */
export function textOf(attribute: Attribute | undefined): string | undefined {
  return attribute?.kind === 'string' ? attribute.value : attribute?.kind === 'symbol' ? attribute.name : undefined;
}

/** Of an array or a dense array; none for anything else. */
export function elementsOf(attribute: Attribute | undefined): readonly Attribute[] {
  if (attribute?.kind !== 'denseArray') return attribute?.kind === 'array' ? attribute.elements : [];
  return attribute.elements.map((bits) => ({ kind: 'number', type: attribute.element, bits }));
}

export function numbersOf(attribute: Attribute | undefined): number[] {
  return elementsOf(attribute).map((element) => numberOf(element) ?? 0);
}

/** Of a dictionary or a record; none for anything else. */
export function entriesOf(attribute: Attribute | undefined): Attributes {
  if (attribute?.kind === 'record') return attribute.fields;
  return attribute?.kind === 'dictionary' ? attribute.entries : new Map();
}

/** The type that a number or a dense attribute has. */
export function typeOfValue(attribute: Attribute | undefined): Type | undefined {
  return attribute?.kind === 'number' || attribute?.kind === 'dense' ? attribute.type : undefined;
}
