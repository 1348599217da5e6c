// Sizes, alignments and offsets in bytes, as a module's `target datalayout` gives them.
import type { StructType, Type } from './type.ts';

export interface StructLayout {
  readonly size: number;
  readonly align: number;
  readonly offsets: readonly number[];
}

export function alignUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

/** The alignment of an address that lies `offset` bytes from one aligned to `align`. */
export function alignmentAt(align: number, offset: number): number {
  const rest = Math.abs(offset) % align;
  return rest === 0 ? align : rest & -rest;
}

function powerOfTwoAtLeast(size: number): number {
  return size <= 1 ? 1 : 2 ** Math.ceil(Math.log2(size));
}

/** What a triple means when the module has no data layout of its own. */
export function defaultDataLayout(triple: string): string {
  const narrow = /^(spir|spirv32[^-]*|nvptx)(-|$)/.test(triple) ? '-p:32:32' : '';
  return `e${narrow}-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024`;
}

/** Bytes that a shader's buffer leaves unused. */
export function isPadding(type: Type): boolean {
  return type.kind === 'target' && type.name === 'spirv.Padding';
}

interface Specifications {
  /** By specification, such as `i64` or `v96`. */
  readonly aligns: Map<string, number>;
  readonly pointerWidths: Map<number, number>;
}

function parseSpecifications(text: string): Specifications {
  // LLVM's default of 4 for `i64` fits no GPU.
  const aligns = new Map<string, number>().set('i8', 1).set('i16', 2).set('i32', 4).set('i64', 8);
  const pointerWidths = new Map<number, number>();
  for (const [, name, first] of text.matchAll(/(?<=^|-)(p\d*|[ivf]\d+):(\d+)(?=[-:]|$)/g)) {
    if (Number(first) < 8) continue;
    if (name[0] === 'p') pointerWidths.set(Number(name.slice(1)), Number(first));
    else aligns.set(name, powerOfTwoAtLeast(Number(first) / 8));
  }
  return { aligns, pointerWidths };
}

export class DataLayout {
  readonly text: string;
  /** On first use, since a reader sets the layout again as it learns more. */
  private parsed: Specifications | undefined = undefined;
  private readonly alignsByType: number[] = [];
  private readonly sizesByType: number[] = [];
  private readonly structs = new Map<StructType, StructLayout>();

  constructor(text: string) {
    this.text = text;
  }

  get bigEndian(): boolean {
    return `-${this.text}-`.includes('-E-');
  }

  private get specifications(): Specifications {
    this.parsed ??= parseSpecifications(this.text);
    return this.parsed;
  }

  pointerBits(addressSpace = 0): number {
    const { pointerWidths } = this.specifications;
    return pointerWidths.get(addressSpace) ?? pointerWidths.get(0) ?? 64;
  }

  /** The bits of a value, which a bit cast keeps. */
  bitsOf(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
        return type.bits;
      case 'pointer':
        return this.pointerBits(type.addressSpace);
      case 'target':
        return isPadding(type) ? (type.literals[0] ?? 0) * 8 : this.pointerBits();
      case 'vector':
        return type.length * this.bitsOf(type.element);
      case 'array':
        return type.length * this.sizeOf(type.element) * 8;
      case 'struct':
        return this.structLayout(type).size * 8;
      default:
        return 0;
    }
  }

  /** The bytes that a store writes. */
  storeSizeOf(type: Type): number {
    return Math.ceil(this.bitsOf(type) / 8);
  }

  /** The distance between elements of an array of the type. */
  sizeOf(type: Type): number {
    this.sizesByType[type.id] ??= alignUp(this.storeSizeOf(type), this.alignOf(type));
    return this.sizesByType[type.id];
  }

  alignOf(type: Type): number {
    if (type.kind === 'array') return this.alignOf(type.element);
    if (type.kind === 'struct') return this.structLayout(type).align;
    this.alignsByType[type.id] ??= this.findAlign(type);
    return this.alignsByType[type.id];
  }

  private findAlign(type: Type): number {
    if (type.kind === 'int') return this.integerAlign(type.bits);
    if (isPadding(type)) return 1;
    const bits = this.bitsOf(type);
    const stated =
      type.kind === 'vector' || type.kind === 'float' ? this.specifications.aligns.get(type.kind[0] + bits) : undefined;
    return stated ?? powerOfTwoAtLeast(Math.ceil(bits / 8));
  }

  structLayout(type: StructType): StructLayout {
    const known = this.structs.get(type);
    if (known) return known;
    let end = 0;
    let align = 1;
    const offsets = type.members.map((member) => {
      const memberAlign = type.packed ? 1 : this.alignOf(member);
      const offset = alignUp(end, memberAlign);
      align = Math.max(align, memberAlign);
      end = offset + this.sizeOf(member);
      return offset;
    });
    const layout = { size: alignUp(end, align), align, offsets };
    this.structs.set(type, layout);
    return layout;
  }

  /** Where a member, element or lane starts. */
  offsetOf(type: Type, index: number): number {
    if (type.kind === 'struct') return this.structLayout(type).offsets[index];
    return type.kind === 'array' || type.kind === 'vector' ? index * this.sizeOf(type.element) : 0;
  }

  /** That of the narrowest stated integer that is wide enough, or else of the widest. */
  private integerAlign(bits: number): number {
    const exact = this.specifications.aligns.get(`i${bits}`);
    if (exact) return exact;
    const widths = [...this.specifications.aligns.keys()]
      .filter((name) => name[0] === 'i')
      .map((name) => Number(name.slice(1)));
    widths.sort((a, b) => a - b);
    return this.integerAlign(widths.find((width) => width > bits) ?? widths[widths.length - 1]);
  }
}
