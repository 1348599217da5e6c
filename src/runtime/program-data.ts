import type { ProgramData } from '../target/reflection.ts';

/** The first bytes of a module's program data, when it lies at `address`. */
export function initialBytes(data: ProgramData, address: bigint): Uint8Array {
  const given = atob(data.bytes);
  const bytes = new Uint8Array(data.relocations.reduce((end, offset) => Math.max(end, offset + 8), given.length));
  for (let index = 0; index < given.length; index++) bytes[index] = given.charCodeAt(index);
  const view = new DataView(bytes.buffer);
  for (const offset of data.relocations) view.setBigUint64(offset, view.getBigUint64(offset, true) + address, true);
  return bytes;
}
