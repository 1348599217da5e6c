// Types. Two are the same when their keys are; a key is the type's text, with a named struct reduced to its name.
import { FPEncoding, Op, type StorageClass } from '../../spirv/enums.generated.ts';
import { LIMITS } from '../../support/limits.ts';
import type { Attribute } from './attributes.ts';
import { spellType } from './type-text.ts';

export interface Identity {
  readonly key: string;
  /** How many types lie inside one another here. */
  depth: number;
  /** The length of the whole text, or a little more. */
  textLength: number;
}

export interface StructDecoration {
  readonly decoration: number;
  readonly value?: Attribute;
  /** The value as a type's text has it. */
  readonly valueText?: string;
}

export interface StructMember {
  readonly type: Type;
  readonly offset?: number;
  readonly decorations: readonly StructDecoration[];
}

/** In a shape. */
export const DYNAMIC = -1;

/** A number or, beyond MLIR 22, the name of a symbol whose value is known only after specialization. */
export type Size = number | string;

export function countOf(size: Size): number {
  return typeof size === 'number' ? size : DYNAMIC;
}

export type TypeShape =
  | { kind: 'integer'; width: number; sign: '' | 's' | 'u' }
  | { kind: 'float'; width: number; name: string }
  /** `index`, `none`, and whatever is kept as text: memrefs, other dialects' types. */
  | { kind: 'other'; text: string }
  | { kind: 'vector'; shape: readonly number[]; isScalable?: boolean; element: Type }
  | { kind: 'tensor' | 'armTensor'; shape: readonly number[] | undefined; element: Type }
  | { kind: 'function'; inputs: readonly Type[]; results: readonly Type[] }
  | { kind: 'pointer'; element: Type; storage: StorageClass; stride?: number }
  | { kind: 'array'; element: Type; length: Size; stride?: number }
  | { kind: 'runtimeArray'; element: Type; stride?: number }
  | { kind: 'struct'; name?: string; members: readonly StructMember[]; decorations: readonly StructDecoration[] }
  | { kind: 'matrix'; element: Type; columns: number }
  | { kind: 'cooperativeMatrix'; element: Type; rows: Size; columns: Size; scope: number; use: number }
  /** `traits` are OpTypeImage's operands after the sampled type. */
  | { kind: 'image'; element: Type; traits: readonly number[] }
  | { kind: 'sampledImage'; element: Type }
  /** An opaque type that MLIR 22 lacks, such as a sampler. */
  | { kind: 'handle'; opcode: number; parameter?: string | number };

export type Type = TypeShape & Identity;
export type TypeOf<Kind extends Type['kind']> = Type & { kind: Kind };
export type PointerType = TypeOf<'pointer'>;
export type StructType = TypeOf<'struct'>;
export type FunctionType = TypeOf<'function'>;
export type VectorType = TypeOf<'vector'>;

/** The instructions that declare a handle. */
export const HANDLE_OPCODES: readonly Op[] = [
  Op.TypeSampler,
  Op.TypeEvent,
  Op.TypeDeviceEvent,
  Op.TypeReserveId,
  Op.TypeQueue,
  Op.TypePipe,
  Op.TypePipeStorage,
  Op.TypeNamedBarrier,
  Op.TypeOpaque,
  Op.TypeAccelerationStructureKHR,
  Op.TypeRayQueryKHR,
];

export const FLOAT_ENCODINGS: Readonly<Record<string, FPEncoding>> = {
  bf16: FPEncoding.BFloat16KHR,
  f8E4M3FN: FPEncoding.Float8E4M3EXT,
  f8E5M2: FPEncoding.Float8E5M2EXT,
};

/** Aliases and shared ids let a few lines name a type whose text would fill memory. */
const MAX_TEXT_LENGTH = 2 ** 22;

export function childTypes(type: TypeShape): readonly Type[] {
  if (type.kind === 'function') return [...type.inputs, ...type.results];
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return 'element' in type ? [type.element] : [];
}

function measure(type: Type): void {
  type.textLength = spellType(type, () => '').length;
  for (const child of childTypes(type)) {
    type.depth = Math.max(type.depth, child.depth + 1);
    type.textLength += child.textLength;
  }
}

export function makeType<Shape extends TypeShape>(shape: Shape): TypeOf<Shape['kind']> {
  const type = Object.assign(shape, { key: '', depth: 0, textLength: 0 });
  measure(type);
  if (shape.kind === 'struct' && shape.name !== undefined) type.key = `!spirv.struct<${shape.name}>`;
  else if (!excessOf(type)) type.key = spellType(shape, (child) => child.key);
  return type;
}

/** Gives a named struct its body, which may point back at it. */
export function completeStruct(type: StructType, body: Pick<StructType, 'members' | 'decorations'>): StructType {
  measure(Object.assign(type, body));
  return type;
}

/** Why a type is past a limit, if it is. Whoever makes types from input must ask. */
export function excessOf(type: Identity): string | undefined {
  if (type.depth > LIMITS.nesting) return `types are nested more than ${LIMITS.nesting} deep`;
  return type.textLength > MAX_TEXT_LENGTH ? `a type's text is longer than ${MAX_TEXT_LENGTH} characters` : undefined;
}

export function integerType(width: number, sign: '' | 's' | 'u' = ''): TypeOf<'integer'> {
  return makeType({ kind: 'integer', width, sign });
}

export function floatType(width: number, name = `f${width}`): TypeOf<'float'> {
  return makeType({ kind: 'float', width, name });
}

export function vectorType(lanes: number, element: Type): VectorType {
  return makeType({ kind: 'vector', shape: [lanes], element });
}

export function pointerType(element: Type, storage: StorageClass): PointerType {
  return makeType({ kind: 'pointer', element, storage });
}

export function functionType(inputs: readonly Type[], results: readonly Type[]): FunctionType {
  return makeType({ kind: 'function', inputs, results });
}

export const I1: Type = /* @__PURE__ */ integerType(1);
export const I32: Type = /* @__PURE__ */ integerType(32);
export const I64: Type = /* @__PURE__ */ integerType(64);
export const NONE: Type = /* @__PURE__ */ makeType({ kind: 'other', text: 'none' });

export function same(a: Type, b: Type): boolean {
  return a === b || a.key === b.key;
}

export function isBool(type: Type): boolean {
  return type.kind === 'integer' && type.width === 1 && type.sign === '';
}

export function isNumber(type: Type): type is TypeOf<'integer' | 'float'> {
  return type.kind === 'integer' || type.kind === 'float';
}

/** A boolean, integer or float that SPIR-V has. */
export function isScalar(type: Type): boolean {
  return type.kind === 'integer' ? [1, 8, 16, 32, 64].includes(type.width) : /^(bf16|f16|f32|f64)$/.test(type.key);
}

export function isComposite(type: Type): boolean {
  if (type.kind === 'vector') return type.shape.length === 1 && [2, 3, 4, 8, 16].includes(type.shape[0]);
  return ['array', 'runtimeArray', 'struct', 'matrix', 'cooperativeMatrix', 'armTensor'].includes(type.kind);
}

/** The number type of a vector, tensor or matrix; any other type itself. */
export function scalarOf(type: Type): Type {
  if (type.kind === 'matrix') return scalarOf(type.element);
  const isShaped = type.kind === 'vector' || type.kind === 'tensor' || type.kind === 'armTensor';
  return isShaped || type.kind === 'cooperativeMatrix' ? type.element : type;
}

/** Nothing for a type that is not shaped, or has no rank. */
export function shapeOf(type: Type): readonly number[] | undefined {
  if (type.kind === 'cooperativeMatrix') return [type.rows, type.columns].map(countOf);
  return 'shape' in type ? type.shape : undefined;
}

export function product(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function lanesOf(type: Type): number {
  return type.kind === 'vector' ? product(type.shape) : 1;
}

/** Of a number, or of all of a vector. */
export function bitWidth(type: Type): number {
  const scalar = scalarOf(type);
  return lanesOf(type) * (isNumber(scalar) ? scalar.width : 64);
}

/** How many parts a composite has, where that is fixed. */
export function partCount(type: Type): number | undefined {
  if (type.kind === 'struct') return type.members.length;
  if (type.kind === 'matrix') return type.columns;
  const shape = type.kind === 'array' ? [countOf(type.length)] : 'shape' in type ? type.shape : undefined;
  return shape && !shape.includes(DYNAMIC) ? product(shape) : undefined;
}

/** Requires a composite, and for a struct an index in range. */
export function partType(type: Type, index: number): Type {
  return type.kind === 'struct' ? type.members[index].type : childTypes(type)[0];
}
