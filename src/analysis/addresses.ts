// A pointer as base + Σ scale × term + offset. Two pointers that differ only in the offset lie on one `Line`, a known
// distance apart. The indices' `nsw` and `nuw` are trusted, so this holds only for pointers that are accessed.
import { addressSumOf, isAddressStep } from '../ir/address.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { DataLayout } from '../ir/layout.ts';
import type { IrFunction } from '../ir/module.ts';
import { Flag, Opcode } from '../ir/opcode.ts';
import { AddressSpace, scalarBits } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { accessedType, addressOperand } from './accesses.ts';
import { LowBits } from './low-bits.ts';
import { areApart, memoryOf, objectOf } from './objects.ts';

/** How an integer becomes as wide as an address. */
export enum Widening {
  /** It is that wide already, so it may wrap. */
  None,
  Signed,
  Unsigned,
  /** Signed, and known not to be negative. */
  Natural,
}

export interface Term {
  /** The same for one value that is widened in one way. */
  readonly id: number;
  readonly value: Value;
  /** Never `Natural`. */
  readonly widening: Widening;
  readonly scale: number;
}

interface Sum {
  /** In the order of their ids. */
  readonly terms: readonly Term[];
  readonly offset: number;
}

export interface Line {
  readonly base: Value;
  readonly terms: readonly Term[];
  readonly object: Value;
  readonly memory: AddressSpace;
}

export interface Address {
  readonly line: Line;
  readonly offset: number;
}

/** The bytes that an access touches. */
export interface Extent extends Address {
  readonly size: number;
}

/** Numbers stay below this, so that they are exact, and differ in a 32-bit address too. */
const LARGEST = 2 ** 30;
const MAX_TERMS = 8;
const MAX_DEPTH = 24;
const ZERO: Sum = { terms: [], offset: 0 };

/** `sum + factor × added` */
function combine(sum: Sum | undefined, added: Sum, factor: number): Sum | undefined {
  if (!sum) return undefined;
  const offset = sum.offset + factor * added.offset;
  if (!(Math.abs(offset) < LARGEST)) return undefined;
  let { terms } = sum;
  for (const { id, value, widening, scale: own } of added.terms) {
    const scale = own * factor + (terms.find((term) => term.id === id)?.scale ?? 0);
    if (!(Math.abs(scale) < LARGEST)) return undefined;
    terms = [
      ...terms.filter((term) => term.id < id),
      { id, value, widening, scale },
      ...terms.filter((term) => term.id > id),
    ];
  }
  return terms.length > MAX_TERMS ? undefined : { terms, offset };
}

/** Whether the sum only fills low bits that are zero in its first operand. */
function isDisjoint({ op, flags, operands: [left, right] }: Instruction): boolean {
  if (flags & Flag.Disjoint) return true;
  if ((op !== Opcode.Or && op !== Opcode.Add) || right.kind !== 'int' || right.signed <= 0) return false;
  return right.signed < LARGEST && new LowBits().prove(left, 32 - Math.clz32(right.signed)) !== undefined;
}

/** How the operands of a sum or product may be widened in its place; undefined if it may have wrapped. */
function wideningOfOperands(instruction: Instruction, widening: Widening): Widening | undefined {
  const { op, flags } = instruction;
  if (op === Opcode.Or) return isDisjoint(instruction) ? widening : undefined;
  if (widening === Widening.None) return widening;
  const staysUnsigned = widening === Widening.Unsigned || (widening === Widening.Natural && op === Opcode.Add);
  if (staysUnsigned && flags & Flag.NoUnsignedWrap) return widening;
  if (widening !== Widening.Unsigned && flags & Flag.NoSignedWrap) return Widening.Signed;
  return isDisjoint(instruction) ? widening : undefined;
}

/** Takes integers apart, for addresses of one width. */
class Indices {
  private readonly bits: number;
  private readonly numbers = new Map<Value, number>();
  private readonly sums = new Map<number, Sum>();

  constructor(bits: number) {
    this.bits = bits;
  }

  numberOf(value: Value): number {
    const number = this.numbers.get(value) ?? this.numbers.size;
    this.numbers.set(value, number);
    return number;
  }

  sumOf(value: Value, asked: Widening, depth = 0): Sum {
    const widening = scalarBits(value.type) >= this.bits ? Widening.None : asked;
    if (value.kind === 'int') {
      const offset = widening === Widening.Unsigned ? Number(value.value) : value.signed;
      if (Math.abs(offset) < LARGEST) return { terms: ZERO.terms, offset };
    }
    const first = 4 * this.numberOf(value);
    let sum = this.sums.get(first + widening);
    if (sum) return sum;
    if (value.kind === 'instruction' && depth < MAX_DEPTH && !value.decorations)
      sum = this.takeApart(value, widening, depth + 1);
    const own = widening === Widening.Natural ? Widening.Signed : widening;
    sum ??= { terms: [{ id: first + own, value, widening: own, scale: 1 }], offset: 0 };
    this.sums.set(first + widening, sum);
    return sum;
  }

  private takeApart(instruction: Instruction, widening: Widening, depth: number): Sum | undefined {
    const { op, flags, operands } = instruction;
    const [left, right] = operands;
    if (op === Opcode.ZExt)
      return this.sumOf(left, flags & Flag.NonNegative ? Widening.Natural : Widening.Unsigned, depth);
    if (op === Opcode.SExt)
      return widening === Widening.Unsigned ? undefined : this.sumOf(left, Widening.Signed, depth);
    if (op === Opcode.Trunc) return widening === Widening.None ? this.sumOf(left, widening, depth) : undefined;
    const isSum = op === Opcode.Add || op === Opcode.Sub || op === Opcode.Or;
    const inner =
      isSum || op === Opcode.Mul || op === Opcode.Shl ? wideningOfOperands(instruction, widening) : undefined;
    if (inner === undefined) return undefined;
    const [first, second] = [this.sumOf(left, inner, depth), this.sumOf(right, inner, depth)];
    if (isSum) return combine(first, second, op === Opcode.Sub ? -1 : 1);
    if (op === Opcode.Shl)
      return right.kind === 'int' && right.signed >= 0 ? combine(ZERO, first, 2 ** right.signed) : undefined;
    if (second.terms.length === 0) return combine(ZERO, first, second.offset);
    return first.terms.length === 0 ? combine(ZERO, second, first.offset) : undefined;
  }
}

export class Addresses {
  private readonly layout: DataLayout;
  private readonly isKernel: boolean;
  private readonly wide: Indices;
  /** Local and private memory are small, so the low word of an index says where it leads. */
  private readonly narrow = new Indices(32);
  private readonly known = new Map<Value, Address>();
  private readonly lines = new Map<string, Line>();

  constructor({ isKernel }: IrFunction, layout: DataLayout) {
    this.layout = layout;
    this.isKernel = isKernel;
    this.wide = new Indices(layout.pointerBits(AddressSpace.Global));
  }

  of(pointer: Value, depth = 0): Address {
    const address = this.known.get(pointer) ?? this.follow(pointer, depth) ?? this.start(pointer);
    this.known.set(pointer, address);
    return address;
  }

  /** Requires a load or a store. */
  extentOf(access: Instruction): Extent {
    const { line, offset } = this.of(access.operands[addressOperand(access)]);
    return { line, offset, size: this.layout.storeSizeOf(accessedType(access)) };
  }

  mayOverlap(first: Extent, second: Extent): boolean {
    if (first.line !== second.line) return !areApart(first.line.object, second.line.object, this.isKernel);
    return first.offset < second.offset + second.size && second.offset < first.offset + first.size;
  }

  private start(base: Value): Address {
    const object = objectOf(base);
    return {
      line: this.intern({ base, terms: ZERO.terms, object, memory: memoryOf(object, this.isKernel) }),
      offset: 0,
    };
  }

  private follow(pointer: Value, depth: number): Address | undefined {
    if (!isAddressStep(pointer) || depth > MAX_DEPTH) return undefined;
    const from = this.of(pointer.operands[0], depth + 1);
    if (pointer.op !== Opcode.GetElementPtr) return from;
    const { line } = from;
    const indices =
      line.memory === AddressSpace.Local || line.memory === AddressSpace.Private ? this.narrow : this.wide;
    const { offset, terms } = addressSumOf(pointer, this.layout);
    let sum = combine({ terms: line.terms, offset: from.offset }, { terms: ZERO.terms, offset: Number(offset) }, 1);
    for (const { index, stride } of terms) sum = combine(sum, indices.sumOf(index, Widening.Signed), stride);
    if (!sum) return undefined;
    return { line: sum.terms === line.terms ? line : this.intern({ ...line, terms: sum.terms }), offset: sum.offset };
  }

  private intern(line: Line): Line {
    let key = `${this.wide.numberOf(line.base)}`;
    for (const { id, scale } of line.terms) if (scale !== 0) key += ` ${id}*${scale}`;
    const known = this.lines.get(key) ?? line;
    this.lines.set(key, known);
    return known;
  }
}
