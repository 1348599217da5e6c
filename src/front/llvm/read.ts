// The way in for LLVM IR, as text or as bitcode.

import { type IrFunction, Module } from '../../ir/module.ts';
import { refuse, VoluteError } from '../../support/diagnostic.ts';
import { foreignFormat, looksLikeKernelSource } from '../../support/foreign-format.ts';
import { LIMITS } from '../../support/limits.ts';
import { SourceText } from '../../support/source-text.ts';
import { type Bodies, isBitcode, readBitcode } from './bitcode/read-bitcode.ts';
import type { BitcodeDebugReader } from './debug/read-bitcode.ts';
import type { TextDebugReader } from './debug/read-text.ts';
import { restorePassState } from './pass-state.ts';
import { readText } from './text/read-text.ts';

/** The caller brings them, so that a bundle without debug information does not hold them. */
export interface DebugReaders {
  readonly Text: typeof TextDebugReader;
  readonly Bitcode: typeof BitcodeDebugReader;
}

export interface ReadOptions {
  /** To read all debug information, and not only lines. */
  readonly debugReaders?: DebugReaders;
  /** A module to share types and constants with. */
  readonly sibling?: Module;
  /** If bitcode has more kernels than this, their bodies are left for later. */
  readonly kernelsAtOnce?: number;
  /** Leaves every body of bitcode for later, unseen. */
  readonly leavesBodies?: boolean;
}

export interface PartlyRead {
  readonly module: Module;
  /** For a kernel whose body is away. Its metadata is there already, and no call in it has a kernel's convention. */
  readBody(kernel: IrFunction): void;
}

function readBodies(bodies: Bodies, kernelsAtOnce: number): void {
  const leavesKernels = bodies.definitions.filter((fn) => fn.isKernel).length > kernelsAtOnce;
  for (const fn of bodies.definitions) {
    if (leavesKernels && fn.isKernel && bodies.skimKernel(fn)) fn.dropBody();
    else bodies.readBody(fn);
  }
}

function leaveBodies(bodies: Bodies): PartlyRead['readBody'] {
  for (const fn of bodies.definitions) fn.dropBody();
  return (fn) => {
    // Unlike a skimmed kernel, it has yet to get its metadata.
    fn.isBodyAway = false;
    bodies.readBody(fn);
  };
}

/**
 * Tells text from bitcode by content. Throws VoluteError. The result is well formed only as far as reading needs:
 * the verifier checks the rest.
 */
export function startReading(input: string | Uint8Array, file: string, options: ReadOptions = {}): PartlyRead {
  if (input.length > LIMITS.inputBytes) refuse(`the input is larger than ${LIMITS.inputBytes} bytes`, { file });
  const module = new Module(file, options.sibling);
  module.growthLeft += input.length * LIMITS.addedInstructionsPerByte;
  if (typeof input !== 'string' && isBitcode(input)) {
    const bodies = readBitcode(input, module, options.debugReaders?.Bitcode);
    if (options.leavesBodies) return { module, readBody: leaveBodies(bodies) };
    // Skimming would give a kernel a second copy of its debug nodes.
    readBodies(bodies, (module.debugInfo ? undefined : options.kernelsAtOnce) ?? Number.POSITIVE_INFINITY);
    return { module, readBody: bodies.readBody };
  }
  const source = new SourceText(input, module.file);
  const foreign = foreignFormat(source.bytes);
  if (foreign) refuse(foreign, { file });
  try {
    readText(source, module, options.debugReaders?.Text);
  } catch (error) {
    if (!(error instanceof VoluteError) || !looksLikeKernelSource(source.bytes)) throw error;
    const message = "this looks like kernel source, which goes through clang; in the library, call 'compileSource'";
    throw new VoluteError([...error.diagnostics, { severity: 'note', file, message }]);
  }
  restorePassState(module);
  return wholeInput(module);
}

export function wholeInput(module: Module): PartlyRead {
  return { module, readBody: () => undefined };
}

export function readModule(
  input: string | Uint8Array,
  file: string,
  { sibling, debugReaders }: ReadOptions = {},
): Module {
  return startReading(input, file, { sibling, debugReaders }).module;
}
