// The way in for LLVM IR, as text or as bitcode.
import { Deferral } from '../../ir/deferral.ts';
import { Module } from '../../ir/module.ts';
import { refuse } from '../../support/diagnostic.ts';
import { foreignFormat } from '../../support/foreign-format.ts';
import { LIMITS } from '../../support/limits.ts';
import { SourceText } from '../../support/source-text.ts';
import { type Bodies, isBitcode, readBitcode } from './bitcode/read-bitcode.ts';
import { readText } from './text/read-text.ts';

/** With fewer, deferring gains too little to risk compiling twice. */
const KERNELS_WORTH_DEFERRING = 8;

export interface ReadOptions {
  /** A module to share types and constants with. */
  readonly sibling?: Module;
  /** Whether kernels may be deferred: see ir/deferral.ts. */
  readonly defers?: boolean;
}

function readOutline(input: string | Uint8Array, module: Module): Bodies {
  module.growthLeft += input.length * LIMITS.addedInstructionsPerByte;
  if (typeof input !== 'string' && isBitcode(input)) return readBitcode(input, module);
  const source = new SourceText(input, module.file);
  const foreign = foreignFormat(source.bytes);
  if (foreign) refuse(foreign, { file: module.file });
  readText(source, module);
  // Its kernels are deferred all the same, so that text and bitcode give the same output.
  return { definitions: module.definitions, readBody: () => undefined };
}

/**
 * Tells text from bitcode by content. Throws VoluteError. The result is well formed only as far as reading needs:
 * `verifyModule` checks the rest.
 */
export function readModule(input: string | Uint8Array, file: string, { sibling, defers }: ReadOptions = {}): Module {
  if (input.length > LIMITS.inputBytes) refuse(`the input is larger than ${LIMITS.inputBytes} bytes`, { file });
  const module = new Module(file, sibling);
  const { definitions, readBody } = readOutline(input, module);
  const kernels = definitions.filter((fn) => fn.isKernel);
  if (defers && kernels.length >= KERNELS_WORTH_DEFERRING) module.deferral = new Deferral(module, kernels, readBody);
  for (const fn of definitions) if (!fn.deferral) readBody(fn);
  return module;
}
