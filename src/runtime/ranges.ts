// Copies and fills of any bytes, from the two transfers that every driver has.
import type { BufferRange, Driver } from './driver.ts';

/** A fill writes this much from the host, and then doubles it on the device. */
const FILL_SEED_BYTES = 64 << 10;

export function newRange(driver: Driver, size: number): BufferRange {
  return { buffer: driver.createBuffer(size), offset: 0, size };
}

/** As `memmove`: the target may overlap the source. */
export function copyRange(driver: Driver, source: BufferRange, { buffer, offset }: BufferRange): void {
  if (source.size === 0) return;
  if (source.buffer !== buffer || Math.abs(source.offset - offset) >= source.size) {
    buffer.copyFrom(source, offset);
    return;
  }
  const between = newRange(driver, source.size);
  try {
    between.buffer.copyFrom(source, 0);
    buffer.copyFrom(between, offset);
  } finally {
    between.buffer.release();
  }
}

export function fillRange({ buffer, offset, size }: BufferRange, pattern: Uint8Array): void {
  if (size === 0) return;
  const seed = new Uint8Array(Math.min(size, Math.ceil(FILL_SEED_BYTES / pattern.length) * pattern.length));
  seed.set(pattern);
  for (let done = pattern.length; done < seed.length; done *= 2) seed.copyWithin(done, 0, done);
  buffer.write(seed, offset);
  for (let done = seed.length; done < size; done *= 2) {
    buffer.copyFrom({ buffer, offset, size: Math.min(done, size - done) }, offset + done);
  }
}
