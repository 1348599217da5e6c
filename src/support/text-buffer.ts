// Text that is built as bytes, four at a time. For megabytes of output that is several times quicker than joining strings.

/** ASCII text made ready for `put`: its length, then its characters in little-endian words. */
export type Packed = readonly number[];

/** A word that is written may reach this far past the text. */
const SLACK = 8;

export function pack(text: string): Packed {
  const packed = [text.length];
  for (let index = 0; index < text.length; index++) {
    if (index % 4 === 0) packed.push(0);
    packed[packed.length - 1] |= text.charCodeAt(index) << (8 * (index % 4));
  }
  return packed;
}

export function digitCount(value: number): number {
  let count = 1;
  for (let bound = 10; value >= bound; bound *= 10) count++;
  return count;
}

/** A number below 10,000 as a word of digits, with leading zeros. */
function fourDigits(value: number): number {
  const pairs = (value / 100) | 0 | ((value % 100) << 16);
  // In each half of the word, x * 103 >> 10 is x / 10.
  const tens = ((pairs * 103) >> 10) & 0x000f000f;
  return tens | ((pairs - tens * 10) << 8) | 0x30303030;
}

export class TextBuffer {
  length = 0;
  private bytes: Uint8Array;
  private words: DataView;
  private capacity: number;

  /** Room that is never written costs nothing, so a generous guess is best. */
  constructor(capacity = 64) {
    this.capacity = capacity;
    this.bytes = new Uint8Array(capacity + SLACK);
    this.words = new DataView(this.bytes.buffer);
  }

  view(start = 0, end: number = this.length): Uint8Array {
    return this.bytes.subarray(start, end);
  }

  toString(): string {
    return new TextDecoder().decode(this.view());
  }

  byte(byte: number): void {
    if (this.length === this.capacity) this.grow(1);
    this.bytes[this.length++] = byte;
  }

  ascii(text: string): void {
    const start = this.length;
    const count = text.length;
    if (start + count > this.capacity) this.grow(count);
    const { bytes } = this;
    for (let index = 0; index < count; index++) bytes[start + index] = text.charCodeAt(index);
    this.length = start + count;
  }

  put(text: Packed): void {
    const start = this.length;
    if (start + text[0] > this.capacity) this.grow(text[0]);
    const { words } = this;
    for (let index = 1; index < text.length; index++) words.setInt32(start + index * 4 - 4, text[index], true);
    this.length = start + text[0];
  }

  /** For a whole number that is not negative. */
  decimal(value: number): void {
    if (value >= 1e8) {
      this.ascii(String(value));
      return;
    }
    if (this.length + 8 > this.capacity) this.grow(8);
    const high = (value / 10000) | 0;
    const leading = high === 0 ? value : high;
    const count = leading < 100 ? (leading < 10 ? 1 : 2) : leading < 1000 ? 3 : 4;
    this.words.setInt32(this.length, fourDigits(leading) >> (32 - 8 * count), true);
    this.length += count;
    if (high === 0) return;
    this.words.setInt32(this.length, fourDigits(value - high * 10000), true);
    this.length += 4;
  }

  append(bytes: Uint8Array): void {
    if (this.length + bytes.length > this.capacity) this.grow(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  private grow(count: number): void {
    const text = this.view();
    this.capacity = Math.max(this.length + count, this.length * 4);
    this.bytes = new Uint8Array(this.capacity + SLACK);
    this.words = new DataView(this.bytes.buffer);
    this.bytes.set(text);
  }
}
