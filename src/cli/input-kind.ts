// What a file's name says about it. IR text, bitcode and SPIR-V are told apart by their content.

import { extname } from 'node:path';
import { languageOf } from '../source/languages.ts';
import { LIMITS } from '../support/limits.ts';

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

/** Whether clang turns it into IR. */
export function isKernelSource(path: string): boolean {
  return languageOf(path) !== undefined;
}

/** Whether `volute compile` takes it from a folder. */
export function isCompilable(path: string): boolean {
  return isKernelSource(path) || ['.ll', '.bc', '.mlir'].includes(extensionOf(path));
}

/** Standard input has no name, so there the text must show the dialect's module. */
export function isMlir(path: string, bytes: Uint8Array): boolean {
  return path === '-'
    ? /^\s*"?(spirv|spv)\.module\b/m.test(new TextDecoder().decode(bytes.subarray(0, LIMITS.mlirBytes)))
    : extensionOf(path) === '.mlir';
}
