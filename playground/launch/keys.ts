// The keys under which the launch form's fields are stored, shared and sent to the runner.
import type { KernelArgument } from '../../src/index.ts';
import type { ProgramVariable } from '../../src/target/reflection.ts';

export const GROUPS = '#groups';
export const GLOBAL = '#global';
export const LOCAL = '#local';

/** What an array can be filled with, other than a list of numbers. */
export const PATTERNS = ['zeros', 'index', 'random', 'wave', 'picture'] as const;
/** Leaves a variable with the value that its declaration gives it. */
export const AS_DECLARED = 'as declared';

export function argumentKey({ name }: KernelArgument, index: number): string {
  return name || `argument ${index + 1}`;
}

export function variableKey({ name, sourceName = name }: ProgramVariable): string {
  return `::${sourceName}`;
}

export function contentsKey(key: string): string {
  return `${key} contents`;
}

/** Reads `64`, `16, 16` or `16 x 16`. */
export function parseSizes(text: string): number[] | undefined {
  const sizes = text.split(/[,x×]/).map(Number);
  return sizes.length <= 3 && sizes.every((size) => Number.isSafeInteger(size) && size > 0) ? sizes : undefined;
}

export function product(sizes: readonly number[]): number {
  return sizes.reduce((total, size) => total * size, 1);
}
