import { refuse } from '../support/diagnostic.ts';
import type { ProgramData, ProgramVariable } from '../target/reflection.ts';
import type { BufferRange, VariableMemory } from './driver.ts';

/** The first bytes of a module's program data, when it lies at `address`. */
export function initialBytes(data: ProgramData, address: bigint, pointerBits = 64): Uint8Array {
  const given = atob(data.bytes);
  const bytes = new Uint8Array(
    data.relocations.reduce((end, offset) => Math.max(end, offset + pointerBits / 8), given.length),
  );
  for (let index = 0; index < given.length; index++) bytes[index] = given.charCodeAt(index);
  const view = new DataView(bytes.buffer);
  for (const offset of data.relocations) {
    if (pointerBits === 32) view.setUint32(offset, view.getUint32(offset, true) + Number(address), true);
    else view.setBigUint64(offset, view.getBigUint64(offset, true) + address, true);
  }
  return bytes;
}

/** `data` is where the module's program data lies. */
export function variableIn(data: BufferRange, { name, offset = 0, size }: ProgramVariable): VariableMemory {
  if (offset < 0 || offset + size > data.size)
    refuse(`the module's reflection puts '${name}' outside its program data`);
  const start = data.offset + offset;
  return {
    write: (bytes: Uint8Array, at: number): void => data.buffer.write(bytes, start + at),
    read: (into: Uint8Array, at: number): Promise<void> => data.buffer.read(into, start + at),
  };
}
