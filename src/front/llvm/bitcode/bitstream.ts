// LLVM's bitstream container: nested blocks of records, each a code and a list of 64-bit operands.
import { unsupported } from '../../../ir/problem.ts';

enum Entry {
  EndBlock,
  EnterBlock,
  DefineAbbreviation,
  Unabbreviated,
  FirstAbbreviation,
}

enum Encoding {
  Literal,
  Fixed,
  Vbr,
  Array,
  Char6,
  Blob,
}

/** Pairs of an Encoding and its width or literal value. The first gives the record's code. */
type Abbreviation = readonly number[];

const CHAR6 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';
const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const OUTER_WIDTH = 2;
/** The bits by which five 6-bit chunks each say that another follows. */
const CHUNK_MARKS = 0x20820820;

/** Reads what it wants of a block; the rest is skipped. */
export type BlockReader = (id: number) => void;

/** The 32 bits from a bit position on. */
function peek(words: Int32Array, position: number): number {
  const index = position >>> 5;
  const shift = position & 31;
  // Two shifts, as one of 32 would do nothing.
  return (words[index] >>> shift) | ((words[index + 1] << 1) << (31 - shift));
}

export class Bitstream {
  /** In bits. */
  position = 0;
  /** The current record. Operands are kept in halves, as nearly all fit in the lower one. */
  code = 0;
  length = 0;
  low = new Int32Array(256);
  high = new Int32Array(256);
  /** In bytes. */
  blobStart = 0;
  blobEnd = 0;
  private readonly words: Int32Array;
  /** Of the current block. */
  private end: number;
  private entryWidth = OUTER_WIDTH;
  private abbreviations: Abbreviation[] = [];
  private readonly sharedAbbreviations = new Map<number, Abbreviation[]>();
  /** The upper half of the last long VBR value, until `store` takes it. */
  private carry = 0;

  constructor(bytes: Uint8Array) {
    // The padding lets `peek` run past the end; positions are checked once for each record.
    this.words = new Int32Array((bytes.length >>> 2) + 4);
    new Uint8Array(this.words.buffer).set(bytes);
    this.end = bytes.length * 8;
  }

  /** Exact up to 2^53. */
  unsigned(index: number): number {
    return this.high[index] === 0
      ? this.low[index] >>> 0
      : (this.high[index] >>> 0) * 2 ** 32 + (this.low[index] >>> 0);
  }

  wide(index: number): bigint {
    return (BigInt(this.high[index] >>> 0) << 32n) | BigInt(this.low[index] >>> 0);
  }

  /** Visits the blocks at the top of the file, from a bit position. */
  readOuterBlocks(start: number, readBlock: BlockReader): void {
    this.position = start;
    while (this.end - this.position >= 64 && this.fixed(OUTER_WIDTH) === Entry.EnterBlock) this.block(readBlock);
  }

  /** False at the end of the block. */
  nextRecord(readBlock?: BlockReader): boolean {
    for (;;) {
      if (this.position >= this.end) unsupported('a block has no end');
      const entry = this.fixed(this.entryWidth);
      if (entry >= Entry.Unabbreviated) {
        this.record(entry);
        return true;
      }
      if (entry === Entry.EndBlock) return false;
      if (entry === Entry.EnterBlock) this.block(readBlock);
      else this.abbreviations.push(this.abbreviation());
    }
  }

  /** Gives a way to read the current block later, once no block is open. Requires that none of it has been read. */
  bookmark(): () => void {
    const { position, end, entryWidth, abbreviations } = this;
    return () => {
      this.position = position;
      this.end = end;
      this.entryWidth = entryWidth;
      this.abbreviations = abbreviations.slice();
    };
  }

  /** Reads 6-bit VBR values that lie in a blob. */
  vbrList(byteOffset: number, count: number): number[] {
    const { position } = this;
    this.position = byteOffset * 8;
    const values = Array.from({ length: this.checkedCount(count, 6) }, () => this.count(6));
    this.position = position;
    return values;
  }

  private fixed(width: number): number {
    const bits = peek(this.words, this.position);
    this.position += width;
    return bits & (-1 >>> (32 - width));
  }

  /** The lower half of the value. */
  private vbr(width: number): number {
    const bits = peek(this.words, this.position);
    const ends = ~bits & CHUNK_MARKS;
    if (width !== 6 || ends === 0) return this.anyVbr(width);
    // Up to five chunks of the usual width at once: a branch on their number would be mispredicted half the time.
    const end = ends & -ends;
    const chunks = bits & (end - 1);
    this.position += 32 - Math.clz32(end);
    const lower = (chunks & 0x1f) | ((chunks >> 1) & 0x3e0) | ((chunks >> 2) & 0x7c00);
    return lower | ((chunks >> 3) & 0xf8000) | ((chunks >> 4) & 0x1f00000);
  }

  private anyVbr(width: number): number {
    const more = 1 << (width - 1);
    let low = 0;
    let high = 0;
    for (let shift = 0, chunk = more; chunk & more; shift += width - 1) {
      if (shift >= 64) unsupported('a number has more than 64 bits');
      chunk = this.fixed(width);
      const bits = chunk & (more - 1);
      if (shift < 32) low |= bits << shift;
      const over = shift - 32;
      high |= over < 0 ? (bits >>> 1) >>> ~over : bits << over;
    }
    this.carry = high;
    return low;
  }

  private count(width: number): number {
    const value = this.vbr(width);
    return value >= 0 && this.carry === 0 ? value : unsupported('a length is too large');
  }

  /** No length may promise more than the block holds. */
  checkedCount(count: number, bitsEach: number): number {
    return count >= 0 && count * bitsEach <= this.end - this.position ? count : unsupported('the file is cut short');
  }

  private alignToWord(): void {
    this.position = (this.position + 31) & ~31;
  }

  private block(readBlock: BlockReader | undefined): void {
    const { end, entryWidth, abbreviations } = this;
    const id = this.count(8);
    this.entryWidth = this.count(4);
    if (this.entryWidth < 2 || this.entryWidth > 30) unsupported('a block has an invalid header');
    this.alignToWord();
    const length = this.checkedCount(this.fixed(32), 32);
    this.end = this.position + length * 32;
    this.abbreviations = this.sharedAbbreviations.get(id)?.slice() ?? [];
    if (id === BLOCK_INFO) this.blockInfo();
    else readBlock?.(id);
    this.position = this.end;
    this.end = end;
    this.entryWidth = entryWidth;
    this.abbreviations = abbreviations;
  }

  /** This block's abbreviations belong to the kind of block that its last record named. */
  private blockInfo(): void {
    while (this.nextRecord()) {
      if (this.code !== SET_BLOCK_ID) continue;
      this.abbreviations = this.sharedAbbreviations.get(this.low[0]) ?? [];
      this.sharedAbbreviations.set(this.low[0], this.abbreviations);
    }
  }

  private abbreviation(): Abbreviation {
    const fields: number[] = [];
    const count = this.checkedCount(this.count(5), 4);
    for (let index = 0; index < count; index++) {
      const isLiteral = this.fixed(1) === 1;
      const encoding = isLiteral ? Encoding.Literal : this.fixed(3);
      const hasWidth = encoding === Encoding.Fixed || encoding === Encoding.Vbr;
      const value = isLiteral ? this.vbr(8) : hasWidth ? this.count(5) : 0;
      this.carry = 0;
      const isElement = fields.at(-2) === Encoding.Array;
      const isValid =
        (hasWidth && value <= 32 && (value > 0 || !isElement)) ||
        encoding === Encoding.Char6 ||
        (encoding === Encoding.Array && index > 0 && index === count - 2) ||
        (!isElement && (isLiteral || (encoding === Encoding.Blob && index > 0)));
      if (!isValid) unsupported('an abbreviation is invalid');
      fields.push(hasWidth && value === 0 ? Encoding.Literal : encoding, value);
    }
    return count > 0 ? fields : unsupported('an abbreviation is empty');
  }

  private reserve(length: number): void {
    if (length > this.low.length) this.grow(length);
  }

  private grow(length: number): void {
    const { low, high } = this;
    this.low = new Int32Array(length * 2);
    this.high = new Int32Array(length * 2);
    this.low.set(low);
    this.high.set(high);
  }

  private store(index: number, low: number): void {
    this.low[index] = low;
    this.high[index] = this.carry;
    this.carry = 0;
  }

  private scalar(encoding: Encoding, value: number): number {
    if (encoding === Encoding.Fixed) return this.fixed(value);
    if (encoding === Encoding.Vbr) return this.vbr(value);
    return encoding === Encoding.Literal ? value : CHAR6.charCodeAt(this.fixed(6));
  }

  private record(entry: number): void {
    if (entry === Entry.Unabbreviated) this.unabbreviated();
    else
      this.abbreviated(
        this.abbreviations[entry - Entry.FirstAbbreviation] ?? unsupported('an abbreviation is unknown'),
      );
    if (this.position > this.end) unsupported('a record runs past the end of its block');
  }

  private unabbreviated(): void {
    this.code = this.count(6);
    const length = this.checkedCount(this.count(6), 6);
    this.reserve(length);
    for (let index = 0; index < length; index++) this.store(index, this.vbr(6));
    this.length = length;
  }

  private abbreviated(fields: Abbreviation): void {
    this.code = this.scalar(fields[0], fields[1]);
    this.carry = 0;
    this.reserve(fields.length);
    let length = 0;
    for (let at = 2; at < fields.length; at += 2) {
      const encoding = fields[at];
      if (encoding === Encoding.Array) {
        const end = length + this.checkedCount(this.count(6), 1);
        this.reserve(end);
        at += 2;
        while (length < end) this.store(length++, this.scalar(fields[at], fields[at + 1]));
      } else if (encoding === Encoding.Blob) this.blob();
      else this.store(length++, this.scalar(encoding, fields[at + 1]));
    }
    this.length = length;
  }

  private blob(): void {
    const length = this.count(6);
    this.alignToWord();
    this.blobStart = this.position >>> 3;
    this.blobEnd = this.blobStart + this.checkedCount(length, 8);
    this.position = this.blobEnd * 8;
    this.alignToWord();
  }
}
