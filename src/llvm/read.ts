// The way in for LLVM IR, as text or as bitcode.
import { Module } from '../ir/module.ts';
import { refuse } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { SourceText } from '../support/source-text.ts';
import { isBitcode, readBitcode } from './bitcode/read-bitcode.ts';
import { foreignFormat } from './foreign-format.ts';
import { readText } from './text/read-text.ts';

/**
 * Tells text from bitcode by content. Throws VoluteError. The result is well formed only as far as reading needs:
 * `verifyModule` checks the rest. With `sibling`, it shares that module's types and constants.
 */
export function readModule(input: string | Uint8Array, file: string, sibling?: Module): Module {
  if (input.length > LIMITS.inputBytes) refuse(`the input is larger than ${LIMITS.inputBytes} bytes`, { file });
  const module = new Module(file, sibling);
  if (typeof input !== 'string' && isBitcode(input)) {
    readBitcode(input, module);
    return module;
  }
  const source = new SourceText(input, file);
  const foreign = foreignFormat(source.bytes);
  if (foreign) refuse(foreign, { file });
  readText(source, module);
  return module;
}
