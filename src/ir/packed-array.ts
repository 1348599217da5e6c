// A long array of numbers as its bytes. With a constant for each element, a table takes fifty times its size.
import { tabulated } from '../support/arrays.ts';
import type { Constant, ConstantComposite, ConstantTable } from './constant.ts';
import type { FloatType, IntType, Type } from './type.ts';

export type NumberArrayType = Extract<Type, { kind: 'array' }> & { readonly element: IntType | FloatType };

const SHORTEST_PACKED = 4096;

export function isPackable(type: Type): type is NumberArrayType {
  if (type.kind !== 'array' || type.length < SHORTEST_PACKED) return false;
  const { element } = type;
  return (element.kind === 'int' || element.kind === 'float') && [8, 16, 32, 64].includes(element.bits);
}

export type PackedElements = Uint8Array | Uint16Array | Uint32Array | BigUint64Array;

/** Zeros, for a reader to fill with each element's bits. */
export function packedElements({ element: { bits }, length }: NumberArrayType): PackedElements {
  return new (bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : bits === 32 ? Uint32Array : BigUint64Array)(length);
}

export function setPacked(packed: PackedElements, index: number, bits: number | bigint): void {
  if (packed instanceof BigUint64Array) packed[index] = BigInt(bits);
  else packed[index] = typeof bits === 'number' ? bits : Number(BigInt.asUintN(32, bits));
}

/** A composite like any other to code that asks for its `elements`, which are then made. */
export class PackedArray implements ConstantComposite {
  readonly kind = 'composite';
  readonly type: NumberArrayType;
  readonly id: number;
  readonly packed: PackedElements;
  private readonly constants: ConstantTable;
  private made: readonly Constant[] | undefined = undefined;

  constructor(constants: ConstantTable, type: NumberArrayType, id: number, packed: PackedElements) {
    this.constants = constants;
    this.type = type;
    this.id = id;
    this.packed = packed;
  }

  get elements(): readonly Constant[] {
    this.made ??= this.map((element) => element);
    return this.made;
  }

  at(index: number): Constant {
    const { element } = this.type;
    const bits = this.packed[index];
    return element.kind === 'int'
      ? this.constants.int(element, bits)
      : this.constants.floatFromBits(element, BigInt(bits));
  }

  /** Keeps no list of the elements. */
  map<T>(change: (element: Constant) => T): T[] {
    return tabulated(this.packed.length, (index) => change(this.at(index)));
  }
}

/** The elements that a search for globals and expressions must look at. */
export function nestedConstants(composite: ConstantComposite): readonly Constant[] {
  return composite instanceof PackedArray ? [] : composite.elements;
}
