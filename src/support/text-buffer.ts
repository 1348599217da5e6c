// Text that is built as bytes. For megabytes of output that is several times quicker than joining strings.

const ZERO = 48;

export function digitCount(value: number): number {
  let count = 1;
  for (let bound = 10; value >= bound; bound *= 10) count++;
  return count;
}

export class TextBuffer {
  /** Replaced as the buffer grows; the first `length` are in use. */
  bytes: Uint8Array;
  length = 0;

  /** Room that is never written costs nothing, so a generous guess is best. */
  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity);
  }

  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  toString(): string {
    return new TextDecoder().decode(this.view());
  }

  byte(byte: number): void {
    if (this.length === this.bytes.length) this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  repeat(byte: number, count: number): void {
    this.reserve(count);
    for (let index = 0; index < count; index++) this.bytes[this.length++] = byte;
  }

  ascii(text: string): void {
    const start = this.length;
    const count = text.length;
    if (start + count > this.bytes.length) this.reserve(count);
    const { bytes } = this;
    for (let index = 0; index < count; index++) bytes[start + index] = text.charCodeAt(index);
    this.length = start + count;
  }

  /** An unsigned 32-bit integer. */
  decimal(value: number): void {
    const start = this.length;
    const count = digitCount(value);
    if (start + count > this.bytes.length) this.reserve(count);
    const { bytes } = this;
    for (let place = start + count - 1, rest = value >>> 0; place >= start; place--) {
      bytes[place] = ZERO + (rest % 10);
      rest = (rest / 10) >>> 0;
    }
    this.length = start + count;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array(Math.max(this.length + count, this.length * 4));
    grown.set(this.view());
    this.bytes = grown;
  }
}
