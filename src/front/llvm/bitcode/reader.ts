// What the parts of the bitcode reader share: the tables that records index, and a cursor over the current record.
import type { CallAttributes } from '../../../ir/annotation.ts';
import type { ConstantTable } from '../../../ir/constant.ts';
import type { Module } from '../../../ir/module.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { Type, TypeTable } from '../../../ir/type.ts';
import { isFirstClass } from '../../../ir/typing.ts';
import type { Value } from '../../../ir/value.ts';
import { listOf } from '../../../support/arrays.ts';
import { checkedAlignment } from '../normalize.ts';
import { Bitstream } from './bitstream.ts';

const SHORT_TEXT = 64;

/** How deep and how large a constant is as a tree. */
export interface Extent {
  readonly depth: number;
  readonly size: number;
}

export class Reader {
  readonly bytes: Uint8Array;
  readonly stream: Bitstream;
  readonly module: Module;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  /** The next operand of the current record. */
  cursor = 0;
  readonly typeTable: Type[] = [];
  /** By type number, for typed pointers. */
  readonly pointees = new Map<number, Type>();
  readonly parameterPointees = new Map<number, (Type | undefined)[]>();
  hasByteTypes = false;
  /** Entry 0 stands for none. */
  readonly attributeLists: (CallAttributes | undefined)[] = [undefined];
  /** Values are numbered through both. Each function gets a new array, which is cheaper than to trim one. */
  readonly moduleValues = listOf<Value>();
  /** The module's own, until a function is read. */
  values = this.moduleValues;
  /** The number of the first of `values`. */
  firstValue = 0;
  /** Of constants that are built from others. */
  readonly constantExtents = new Map<Value, Extent>();
  readonly syncScopes: string[] = [];
  private readonly decoder = new TextDecoder();

  constructor(bytes: Uint8Array, module: Module) {
    this.bytes = bytes;
    this.stream = new Bitstream(bytes);
    this.module = module;
    this.types = module.types;
    this.constants = module.constants;
  }

  nextRecord(readBlock?: (id: number) => void): boolean {
    const hasRecord = this.stream.nextRecord(readBlock);
    this.cursor = 0;
    return hasRecord;
  }

  get valueCount(): number {
    return this.firstValue + this.values.length;
  }

  valueAt(number: number): Value | undefined {
    const index = number - this.firstValue;
    if (index < 0) return this.moduleValues[number];
    return index < this.values.length ? this.values[index] : undefined;
  }

  get remaining(): number {
    return this.stream.length - this.cursor;
  }

  /** The lower 32 bits of the next operand, signed. */
  next(): number {
    return this.cursor < this.stream.length ? this.stream.low[this.cursor++] : unsupported('a record is too short');
  }

  /** For an operand that older versions lack. */
  optional(): number {
    return this.cursor < this.stream.length ? this.next() : 0;
  }

  unsigned(): number {
    this.next();
    return this.stream.unsigned(this.cursor - 1);
  }

  wide(): bigint {
    this.next();
    return this.stream.wide(this.cursor - 1);
  }

  skip(count: number): void {
    this.cursor += count >= 0 ? count : unsupported('a length is too large');
  }

  /** The remaining operands. */
  list<T>(read: () => T): T[] {
    const items: T[] = [];
    while (this.remaining > 0) items.push(read());
    return items;
  }

  typeAt(number: number): Type {
    return this.typeTable[number] ?? unsupported(`type ${number} is not defined`);
  }

  type(): Type {
    return this.typeAt(this.next());
  }

  valueType(): Type {
    const type = this.type();
    return isFirstClass(type) ? type : unsupported(`a value cannot have a ${type.kind} type`);
  }

  /** From its logarithm plus one; 0 if there is none. */
  alignment(encoded = this.next()): number {
    return encoded === 0 ? 0 : checkedAlignment(encoded > 0 && encoded < 32 ? 1 << (encoded - 1) : 0);
  }

  /** Text with one byte in each operand. */
  text(length = this.remaining): string {
    if (length < 0 || length > this.remaining) unsupported('a record is too short');
    const { low } = this.stream;
    const start = this.cursor;
    this.cursor += length;
    let bits = length <= SHORT_TEXT ? 0 : -1;
    for (let at = start; at < this.cursor; at++) bits |= low[at];
    const operands = low.subarray(start, this.cursor);
    const isPlain = bits >= 0 && bits < 128;
    return isPlain ? Reflect.apply(String.fromCharCode, undefined, operands) : this.decode(new Uint8Array(operands));
  }

  decode(bytes: Uint8Array): string {
    return this.decoder.decode(bytes);
  }
}
