// C-level types, with the sizes and alignments that SPIR targets give them.
import { alignUp } from '../../ir/layout.ts';

export interface CRecord {
  readonly kind: 'struct' | 'union';
  readonly fields: readonly CType[];
  readonly packed?: boolean;
  /** From `alignas`, in bytes. */
  readonly align?: number;
  /** A C++ class with a copy constructor or destructor of its own, which must keep its address. */
  readonly nonTrivial?: boolean;
  /** A union that is passed as its first member. */
  readonly transparent?: boolean;
}

export type CType =
  | { readonly kind: 'void' | 'bool' }
  /** Also an enum, and at any other width than 8, 16, 32 or 64 a `_BitInt`. */
  | { readonly kind: 'int'; readonly bits: number; readonly signed: boolean }
  | { readonly kind: 'float'; readonly bits: number }
  /** Also a reference or an atomic pointer. Without an address space it is in the default one. */
  | { readonly kind: 'pointer'; readonly addressSpace?: number }
  | { readonly kind: 'vector' | 'array'; readonly element: CType; readonly length: number }
  | { readonly kind: 'complex'; readonly element: CType }
  | CRecord;

export interface CLayout {
  readonly size: number;
  readonly align: number;
}

export interface DataModel {
  readonly pointerBytes: number;
  /** 128 in OpenCL C, else 64. No `_BitInt` is aligned more than this. */
  readonly longLongBits: number;
}

export function isRecord(type: CType): type is CRecord {
  return type.kind === 'struct' || type.kind === 'union';
}

export function isCAggregate(type: CType): boolean {
  return isRecord(type) || type.kind === 'complex' || type.kind === 'array';
}

function selfAligned(bytes: number): CLayout {
  const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, 1)));
  return { size, align: size };
}

function recordLayout({ kind, fields, packed, align: stated = 1 }: CRecord, model: DataModel): CLayout {
  let [end, align] = [0, stated];
  for (const field of fields) {
    const layout = cLayoutOf(field, model);
    const fieldAlign = packed ? 1 : layout.align;
    end = kind === 'union' ? Math.max(end, layout.size) : alignUp(end, fieldAlign) + layout.size;
    align = Math.max(align, fieldAlign);
  }
  return { size: alignUp(end, align), align };
}

/** In bytes. */
export function cLayoutOf(type: CType, model: DataModel): CLayout {
  switch (type.kind) {
    case 'void':
    case 'bool':
      return selfAligned(1);
    case 'int':
      return type.bits > model.longLongBits
        ? { size: alignUp(type.bits, 64) / 8, align: 8 }
        : selfAligned(type.bits / 8);
    case 'float':
      return selfAligned(type.bits / 8);
    case 'pointer':
      return selfAligned(model.pointerBytes);
    case 'vector':
      return selfAligned(cLayoutOf(type.element, model).size * type.length);
    case 'array':
    case 'complex': {
      const { size, align } = cLayoutOf(type.element, model);
      return { size: size * (type.kind === 'complex' ? 2 : type.length), align };
    }
    default:
      return recordLayout(type, model);
  }
}
