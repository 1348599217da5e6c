// IR types. A module's TypeTable interns them, so equal types are the same object. Pointers are opaque.
import { expectChanges } from '../support/shapes.ts';

interface TypeBase {
  /** Dense within a module, for tables keyed by type. */
  readonly id: number;
}

export interface SimpleType extends TypeBase {
  readonly kind: 'void' | 'label' | 'metadata' | 'token';
}

export interface IntType extends TypeBase {
  readonly kind: 'int';
  readonly bits: number;
}

export const FLOAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128, ppc_fp128: 128 };
export type FloatFormat = keyof typeof FLOAT_BITS;

export interface FloatType extends TypeBase {
  readonly kind: 'float';
  readonly bits: number;
  readonly format: FloatFormat;
}

export interface PointerType extends TypeBase {
  readonly kind: 'pointer';
  readonly addressSpace: number;
}

export interface VectorType extends TypeBase {
  readonly kind: 'vector';
  readonly element: Type;
  readonly length: number;
}

export interface ArrayType extends TypeBase {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number;
}

/** A named struct starts opaque; a reader fills in its body. */
export interface StructType extends TypeBase {
  readonly kind: 'struct';
  /** Undefined for a literal struct; empty for a numbered one. */
  name: string | undefined;
  members: readonly Type[];
  packed: boolean;
  opaque: boolean;
}

export interface FunctionType extends TypeBase {
  readonly kind: 'function';
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}

/** `target("spirv.Image", void, 1, 0, …)`. */
export interface TargetType extends TypeBase {
  readonly kind: 'target';
  readonly name: string;
  readonly types: readonly Type[];
  readonly literals: readonly number[];
}

export type Type =
  SimpleType | IntType | FloatType | PointerType | VectorType | ArrayType | StructType | FunctionType | TargetType;

/** SPIR's numbering. Import passes map other front ends' spaces onto it. */
export enum AddressSpace {
  Private = 0,
  Global = 1,
  Constant = 2,
  Local = 3,
  Generic = 4,
}

/** Every type is one of these, with the fields of its kind set, so that V8 sees one shape wherever a type is read. */
class TypeRecord {
  kind = '';
  id = 0;
  bits = 0;
  format = '';
  addressSpace = 0;
  element: Type | undefined = undefined;
  length = 0;
  name: string | undefined = undefined;
  members: readonly Type[] | undefined = undefined;
  packed = false;
  opaque = false;
  result: Type | undefined = undefined;
  parameters: readonly Type[] | undefined = undefined;
  variadic = false;
  types: readonly Type[] | undefined = undefined;
  literals: readonly number[] | undefined = undefined;
}

expectChanges(new TypeRecord(), 'bits', 'length', 'addressSpace');

/** Integers are interned by their width, and short vectors by numbers from here on: a string key is slow. */
const VECTOR_KEYS = 2 ** 24;

function keyOf(types: readonly Type[]): string {
  return types.map((type) => type.id).join();
}

export class TypeTable {
  /** Every type made so far, by id. A scan of it tells a pass whether it has anything to do. */
  readonly all: Type[] = [];
  private readonly interned = new Map<string | number, Type>();
  readonly void = this.simple('void');
  readonly i1 = this.int(1);
  readonly i8 = this.int(8);
  readonly i16 = this.int(16);
  readonly i32 = this.int(32);
  readonly i64 = this.int(64);
  readonly f16 = this.float('half');
  readonly f32 = this.float('float');
  readonly f64 = this.float('double');

  simple(kind: SimpleType['kind']): SimpleType {
    return this.find(kind) ?? this.add(kind, { kind });
  }

  int(bits: number): IntType {
    return this.find(bits) ?? this.add(bits, { kind: 'int', bits });
  }

  float(format: FloatFormat): FloatType {
    return this.find(format) ?? this.add(format, { kind: 'float', bits: FLOAT_BITS[format], format });
  }

  pointer(addressSpace: number): PointerType {
    const key = -1 - addressSpace;
    return this.find(key) ?? this.add(key, { kind: 'pointer', addressSpace });
  }

  vector(element: Type, length: number): VectorType {
    const key = length < 256 ? VECTOR_KEYS + element.id * 256 + length : `<${length} ${element.id}`;
    return this.find(key) ?? this.add(key, { kind: 'vector', element, length });
  }

  array(element: Type, length: number): ArrayType {
    const key = `[${length} ${element.id}`;
    return this.find(key) ?? this.add(key, { kind: 'array', element, length });
  }

  struct(members: readonly Type[], packed = false): StructType {
    const key = `{${packed} ${keyOf(members)}`;
    return this.find(key) ?? this.add(key, { kind: 'struct', name: undefined, members, packed, opaque: false });
  }

  /** Always a new type. */
  namedStruct(name: string): StructType {
    return this.make<StructType>({ kind: 'struct', name, members: [], packed: false, opaque: true });
  }

  function(result: Type, parameters: readonly Type[], variadic = false): FunctionType {
    const key = `(${result.id} ${variadic} ${keyOf(parameters)}`;
    return this.find(key) ?? this.add(key, { kind: 'function', result, parameters, variadic });
  }

  target(name: string, types: readonly Type[] = [], literals: readonly number[] = []): TargetType {
    const key = `"${keyOf(types)} ${literals.join()} ${name}`;
    return this.find(key) ?? this.add(key, { kind: 'target', name, types, literals });
  }

  /** `scalar`, or a vector of it with as many lanes as `shape` has. */
  shapedLike(shape: Type, scalar: Type): Type {
    return shape.kind === 'vector' ? this.vector(scalar, shape.length) : scalar;
  }

  private find<T extends Type>(key: string | number): T | undefined {
    return this.interned.get(key) as T | undefined;
  }

  private add<T extends Type>(key: string | number, fields: Omit<T, 'id'>): T {
    const type = this.make(fields);
    this.interned.set(key, type);
    return type;
  }

  private make<T extends Type>(fields: Omit<T, 'id'>): T {
    const type = Object.assign(new TypeRecord(), fields) as unknown as T & { id: number };
    type.id = this.all.length;
    this.all.push(type);
    return type;
  }
}

/** A vector's element type; any other type itself. */
export function scalarOf(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}

export function laneCount(type: Type): number {
  return type.kind === 'vector' ? type.length : 1;
}

/** The width of an integer or float, or of each lane of a vector of them; else 0. */
export function scalarBits(type: Type): number {
  const scalar = scalarOf(type);
  return scalar.kind === 'int' || scalar.kind === 'float' ? scalar.bits : 0;
}

export function isBool(type: Type): boolean {
  return type.kind === 'int' && type.bits === 1;
}

/** The address space of a pointer or of a vector of pointers; else -1. */
export function addressSpaceOf(type: Type): number {
  const scalar = scalarOf(type);
  return scalar.kind === 'pointer' ? scalar.addressSpace : -1;
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

/** How many members, elements or lanes a type has; 0 for a scalar. */
export function memberCount(type: Type): number {
  if (type.kind === 'struct') return type.members.length;
  return type.kind === 'array' || type.kind === 'vector' ? type.length : 0;
}

/** Requires a struct, array or vector. */
export function memberType(type: Type, index: number): Type {
  return type.kind === 'struct' ? type.members[index] : (type as ArrayType | VectorType).element;
}
