// Constants. A ConstantTable gives each value one form: a scalar zero is an int or float, and a composite of
// zeros is `null`. Scalars, `null`, `undef` and `poison` are interned, so they compare by identity.

import { tabulated } from '../support/arrays.ts';
import { encodeFloat } from './float-bits.ts';
import type { GlobalValue } from './module.ts';
import type { Opcode } from './opcode.ts';
import { type NumberArrayType, PackedArray, type PackedElements } from './packed-array.ts';
import { type FloatType, type IntType, memberCount, memberType, type Type, type TypeTable } from './type.ts';
import { type Value, ValueRecord } from './value.ts';

interface Numbered {
  /** Dense within a module, for tables keyed by constant. */
  readonly id: number;
}

export interface ConstantInt extends Numbered {
  readonly kind: 'int';
  readonly type: IntType;
  /** Unsigned. */
  readonly value: bigint;
  /** Signed; exact up to 2^53. */
  readonly signed: number;
}

export interface ConstantFloat extends Numbered {
  readonly kind: 'float';
  readonly type: FloatType;
  readonly bits: bigint;
}

/** `null` is also `zeroinitializer`. */
export interface ConstantFill extends Numbered {
  readonly kind: 'null' | 'undef' | 'poison';
  readonly type: Type;
}

/** A vector, array or struct. */
export interface ConstantComposite extends Numbered {
  readonly kind: 'composite';
  readonly type: Type;
  readonly elements: readonly Constant[];
}

/** The fields mean what they do in an Instruction. */
export interface ConstantExpression extends Numbered {
  readonly kind: 'expression';
  readonly type: Type;
  readonly op: Opcode;
  readonly operands: readonly Constant[];
  readonly subop: number;
  readonly flags: number;
  readonly elementType: Type | undefined;
  readonly indices: readonly number[];
}

export type Constant =
  ConstantInt | ConstantFloat | ConstantFill | ConstantComposite | ConstantExpression | GlobalValue;

export type ExpressionDetails = Partial<Pick<ConstantExpression, 'subop' | 'flags' | 'elementType' | 'indices'>>;

export function isConstant(value: Value): value is Constant {
  return value.kind !== 'instruction' && value.kind !== 'argument' && value.kind !== 'asm' && value.kind !== 'metadata';
}

export function isGlobal(value: Value): value is GlobalValue {
  const { kind } = value;
  return kind === 'variable' || kind === 'function' || kind === 'alias';
}

export function isNumber(value: Value): value is ConstantInt | ConstantFloat {
  return value.kind === 'int' || value.kind === 'float';
}

export function isUndefined(value: Value): boolean {
  return value.kind === 'undef' || value.kind === 'poison';
}

/** Exact up to 2^53. */
export function unsignedOf({ signed, value }: ConstantInt): number {
  return signed < 0 ? Number(value) : signed;
}

/** All bits zero. */
export function isZero(value: Value): boolean {
  return (
    value.kind === 'null' || (value.kind === 'int' && value.signed === 0) || (value.kind === 'float' && !value.bits)
  );
}

export class ConstantTable {
  private readonly types: TypeTable;
  /** By type id, then by value. */
  private readonly interned: Map<number | bigint | string, Constant>[] = [];
  /** By bit pattern, since a bigint is a slow key. */
  private readonly singles = new Map<number, ConstantFloat>();
  private count = 0;

  constructor(types: TypeTable) {
    this.types = types;
  }

  /** Wraps to the type's width. */
  int(type: IntType, value: number | bigint): ConstantInt {
    const known = this.ofType(type);
    const found = known.get(value);
    if (found) return found as ConstantInt;
    const unsigned = BigInt.asUintN(type.bits, BigInt(value));
    const signed = Number(BigInt.asIntN(type.bits, unsigned));
    const key = Number.isSafeInteger(signed) ? signed : unsigned;
    const constant = (known.get(key) as ConstantInt) ?? this.make<ConstantInt>('int', type, unsigned, signed);
    known.set(key, constant).set(value, constant);
    return constant;
  }

  i32(value: number): ConstantInt {
    return this.int(this.types.i32, value);
  }

  bool(value: boolean): ConstantInt {
    return this.int(this.types.i1, value ? 1 : 0);
  }

  floatFromBits(type: FloatType, bits: bigint): ConstantFloat {
    const known = this.ofType(type);
    return (known.get(bits) ?? known.set(bits, this.make('float', type, bits)).get(bits)) as ConstantFloat;
  }

  f32FromBits(bits: number): ConstantFloat {
    let constant = this.singles.get(bits);
    if (!constant) {
      constant = this.floatFromBits(this.types.f32, BigInt(bits >>> 0));
      this.singles.set(bits, constant);
    }
    return constant;
  }

  /** The number as an integer or a float of that type, in every lane if it is a vector. */
  of(type: Type, value: number | bigint): Constant {
    if (type.kind === 'vector') return this.splat(type, this.of(type.element, value));
    if (type.kind !== 'float') return this.int(type as IntType, value);
    // A map takes -0 for 0.
    const key = Object.is(value, -0) ? '-0' : Number(value);
    const known = this.ofType(type);
    const constant = known.get(key) ?? this.floatFromBits(type, encodeFloat(type, Number(value)));
    known.set(key, constant);
    return constant;
  }

  zero(type: Type): Constant {
    if (type.kind === 'int') return this.int(type, 0);
    return type.kind === 'float' ? this.floatFromBits(type, 0n) : this.fill('null', type);
  }

  undef(type: Type): Constant {
    return this.fill('undef', type);
  }

  poison(type: Type): Constant {
    return this.fill('poison', type);
  }

  composite(type: Type, elements: readonly Constant[]): Constant {
    const first = elements[0];
    if (!first || (isZero(first) && elements.every(isZero))) return this.zero(type);
    if (isUndefined(first) && elements.every(({ kind }) => kind === first.kind)) {
      return first.kind === 'poison' ? this.poison(type) : this.undef(type);
    }
    const composite = new ValueRecord('composite', type, this.count++);
    composite.elements = elements;
    return composite as ConstantComposite;
  }

  /** Takes over the bits. */
  packed(type: NumberArrayType, bits: PackedElements): Constant {
    const isAllZero = bits.every((element) => !element);
    return isAllZero ? this.zero(type) : new PackedArray(this, type, this.count++, bits);
  }

  splat(type: Type, element: Constant): Constant {
    return this.composite(
      type,
      tabulated(memberCount(type), () => element),
    );
  }

  expression(op: Opcode, type: Type, operands: readonly Constant[], details: ExpressionDetails = {}): Constant {
    const { subop = 0, flags = 0, elementType, indices = [] } = details;
    return Object.assign(this.make('expression', type), { op, operands, subop, flags, elementType, indices });
  }

  /** A composite or an expression with each part changed; the same object if none is. Any other constant as it is. */
  mapParts(constant: Constant, change: (part: Constant) => Constant): Constant {
    if (constant.kind !== 'composite' && constant.kind !== 'expression') return constant;
    const parts = constant.kind === 'composite' ? constant.elements : constant.operands;
    const changed = parts.map(change);
    if (changed.every((part, index) => part === parts[index])) return constant;
    return constant.kind === 'composite'
      ? this.composite(constant.type, changed)
      : this.expression(constant.op, constant.type, changed, constant);
  }

  /** A member, element or lane of a composite constant in any of its forms; undefined for any other value. */
  member(value: Value, index: number): Constant | undefined {
    if (index < 0 || index >= memberCount(value.type)) return undefined;
    if (value.kind === 'composite') return value instanceof PackedArray ? value.at(index) : value.elements[index];
    if (value.kind === 'null') return this.zero(memberType(value.type, index));
    if (value.kind === 'undef' || value.kind === 'poison') return this.fill(value.kind, memberType(value.type, index));
    return undefined;
  }

  private fill(kind: ConstantFill['kind'], type: Type): Constant {
    const known = this.ofType(type);
    return (known.get(kind) ?? known.set(kind, this.make(kind, type)).get(kind)) as Constant;
  }

  private make<T extends Constant>(kind: T['kind'], type: Type, bits = 0n, signed = 0): T {
    const constant = new ValueRecord(kind, type, this.count++);
    constant.value = constant.bits = bits;
    constant.signed = signed;
    return constant as unknown as T;
  }

  private ofType(type: Type): Map<number | bigint | string, Constant> {
    this.interned[type.id] ??= new Map();
    return this.interned[type.id];
  }
}
