// A sampler as OpenCL C's `CLK_*` flags.
import type { Sampler } from './types.ts';

export const NORMALIZED_FLAG = 1;
export const ADDRESSING_MASK = 0xe;
export const LINEAR_FLAG = 0x20;

const FILTERS: Readonly<Record<string, number>> = { nearest: 0x10, linear: LINEAR_FLAG };
const ADDRESSING: Readonly<Record<string, number>> = {
  none: 0,
  'clamp-to-edge': 2,
  clamp: 4,
  repeat: 6,
  'mirrored-repeat': 8,
};

/** Gives nothing for a value that is no sampler. */
export function samplerFlags(value: unknown): number | undefined {
  const { filter, addressing = 'clamp-to-edge', normalized } = (value ?? {}) as Sampler;
  if (!Object.hasOwn(FILTERS, filter) || !Object.hasOwn(ADDRESSING, addressing)) return undefined;
  return FILTERS[filter] | ADDRESSING[addressing] | (normalized ? NORMALIZED_FLAG : 0);
}
