// Reads a bitcode file, bare or in a wrapper.
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Unsupported, unsupported } from '../../../ir/problem.ts';
import { refuse } from '../../../support/diagnostic.ts';
import { LIMITS } from '../../../support/limits.ts';
import type { BitcodeDebugReader } from '../debug/read-bitcode.ts';
import { BlockId } from './codes.ts';
import { ModuleReader } from './module.ts';
import { Reader } from './reader.ts';

/** As little-endian words. */
export const MAGIC = 0xdec04342;
const WRAPPER_MAGIC = 0x0b17c0de;
const MAGIC_BITS = 32;

function wordAt(bytes: Uint8Array, offset: number): number {
  return (bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16) | (bytes[offset + 3] << 24)) >>> 0;
}

export function isBitcode(bytes: Uint8Array): boolean {
  return wordAt(bytes, 0) === MAGIC || wordAt(bytes, 0) === WRAPPER_MAGIC;
}

/** The table comes after the module that needs it. */
function findStringTable(reader: Reader): Uint8Array {
  const { stream, bytes } = reader;
  let modules = 0;
  let strings = bytes.subarray(0, 0);
  stream.readOuterBlocks(MAGIC_BITS, (id) => {
    if (id === BlockId.Module) modules++;
    else if (id === BlockId.StringTable && stream.nextRecord())
      strings = bytes.subarray(stream.blobStart, stream.blobEnd);
  });
  if (modules !== 1)
    unsupported(modules === 0 ? 'it holds no module' : 'it holds several modules; join them with llvm-link');
  return strings;
}

export interface Bodies {
  readonly definitions: readonly IrFunction[];
  readBody(fn: IrFunction): void;
  /** Reads only the kernel's metadata. Says whether no call in it has a kernel's convention. */
  skimKernel(kernel: IrFunction): boolean;
}

/** Reads all but the bodies of functions. */
export function readBitcode(input: Uint8Array, module: Module, DebugReader?: typeof BitcodeDebugReader): Bodies {
  const { file } = module;
  if (input.length > LIMITS.bitcodeBytes) refuse(`the bitcode is larger than ${LIMITS.bitcodeBytes} bytes`, { file });
  const isWrapped = wordAt(input, 0) === WRAPPER_MAGIC;
  const start = isWrapped ? wordAt(input, 8) : 0;
  const bytes = isWrapped ? input.subarray(start, start + wordAt(input, 12)) : input;
  if (wordAt(bytes, 0) !== MAGIC) refuse('the bitcode wrapper holds no bitcode', { file, byteOffset: 8 });
  const reader = new Reader(bytes, module);
  const attempt = <T>(read: () => T, fn?: IrFunction): T => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const byteOffset = start + Math.min(reader.stream.position >>> 3, bytes.length);
      return refuse(`cannot read the bitcode: ${error.message}`, { file, byteOffset, function: fn?.name });
    }
  };
  const moduleReader = attempt(() => new ModuleReader(reader, findStringTable(reader), DebugReader));
  attempt(() =>
    reader.stream.readOuterBlocks(MAGIC_BITS, (id) => {
      if (id === BlockId.Module) moduleReader.read();
    }),
  );
  return {
    definitions: moduleReader.definitions,
    readBody: (fn) => attempt(() => moduleReader.readBody(fn), fn),
    skimKernel: (kernel) => attempt(() => moduleReader.skimKernel(kernel), kernel),
  };
}
