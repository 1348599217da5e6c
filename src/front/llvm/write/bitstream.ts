// Blocks and records as bits. Only a record with a blob gets an abbreviation, since it cannot do without.

export type Field = number | bigint;

export interface BitRecord {
  readonly code: number;
  readonly fields: readonly Field[];
  readonly blob?: Uint8Array;
}

export interface BitBlock {
  readonly id: number;
  readonly entries: readonly (BitRecord | BitBlock)[];
}

enum Entry {
  EndBlock = 0,
  EnterBlock = 1,
  DefineAbbreviation = 2,
  Record = 3,
  FirstAbbreviated = 4,
}

const OUTER_WIDTH = 2;
const INNER_WIDTH = 3;
const VARIABLE_WIDTH_ENCODING = 2;
const BLOB_ENCODING = 5;

export function record(code: number, fields: readonly Field[]): BitRecord {
  return { code, fields };
}

export function bytesOf(text: string): number[] {
  return Array.from(new TextEncoder().encode(text));
}

export class BitWriter {
  private bytes = new Uint8Array(1024);
  private length = 0;
  private pending = 0;
  private pendingBits = 0;

  /** At most 24 bits. */
  fixed(value: number, width: number): void {
    this.pending |= value << this.pendingBits;
    this.reserve(4);
    for (this.pendingBits += width; this.pendingBits >= 8; this.pendingBits -= 8) {
      this.bytes[this.length++] = this.pending;
      this.pending >>>= 8;
    }
  }

  /** In chunks whose highest bit says that another follows. */
  variable(value: Field, width = 6): void {
    const base = 1 << (width - 1);
    let rest = value;
    while (rest >= base) {
      this.fixed(base | (typeof rest === 'number' ? rest % base : Number(rest % BigInt(base))), width);
      rest = typeof rest === 'number' ? Math.floor(rest / base) : rest / BigInt(base);
    }
    this.fixed(Number(rest), width);
  }

  /** Pads to a whole word first. */
  finish(): Uint8Array {
    this.align();
    return this.bytes.subarray(0, this.length);
  }

  block({ id, entries }: BitBlock, outerWidth = OUTER_WIDTH): void {
    this.fixed(Entry.EnterBlock, outerWidth);
    this.variable(id, 8);
    this.variable(INNER_WIDTH, 4);
    this.align();
    this.append(new Uint8Array(4));
    const start = this.length;
    let nextAbbreviation = Entry.FirstAbbreviated;
    for (const entry of entries) {
      if ('id' in entry) this.block(entry, INNER_WIDTH);
      else if (entry.blob) this.recordWithBlob(entry, entry.blob, nextAbbreviation++);
      else this.record(entry);
    }
    this.fixed(Entry.EndBlock, INNER_WIDTH);
    this.align();
    new DataView(this.bytes.buffer).setUint32(start - 4, (this.length - start) / 4, true);
  }

  private record({ code, fields }: BitRecord): void {
    this.fixed(Entry.Record, INNER_WIDTH);
    this.variable(code);
    this.variable(fields.length);
    for (const field of fields) this.variable(field);
  }

  private recordWithBlob({ code, fields }: BitRecord, blob: Uint8Array, abbreviation: number): void {
    this.fixed(Entry.DefineAbbreviation, INNER_WIDTH);
    this.variable(fields.length + 2, 5);
    // Each part starts with a bit that says whether it is a literal.
    this.fixed(1, 1);
    this.variable(code, 8);
    for (let count = fields.length; count > 0; count--) {
      this.fixed(VARIABLE_WIDTH_ENCODING << 1, 4);
      this.variable(6, 5);
    }
    this.fixed(BLOB_ENCODING << 1, 4);
    this.fixed(abbreviation, INNER_WIDTH);
    for (const field of [...fields, blob.length]) this.variable(field);
    this.align();
    this.append(blob);
    this.align();
  }

  private align(): void {
    if (this.pendingBits > 0) this.fixed(0, 8 - this.pendingBits);
    while (this.length % 4 !== 0) this.fixed(0, 8);
  }

  private append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
