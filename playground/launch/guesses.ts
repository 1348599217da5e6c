// First values for a launch, such that a kernel written in the usual way does something when Run is pressed.
import type { KernelArgument } from '../../src/index.ts';
import type { Launchable } from '../messages.ts';
import { product } from './keys.ts';

/** By the number of dimensions. */
const USUAL_GROUP = [[256], [16, 16], [4, 4, 4]];
const USUAL_GROUPS = 4;
const PICTURE_SIDE = 256;
const LARGEST_GROUP = 1024;

const WIDTH = /^(w|nx|.*(width|col(umn)?s))$/i;
const HEIGHT = /^(h|ny|.*(height|rows))$/i;
const COUNT = /^([mnk]|nz|depth|ld\w|arg(ument )?\d+|n(um)?_?elem.*|num.*|.*(count|size|len(gth)?|dim|pitch|total))$/i;
const REPEATS = /iter|steps/i;
const OUTPUT = /out|res(ult)?$|results|dst|dest|odata|sum|total|hist|bins|count/i;

function isPixels({ kind, type }: KernelArgument): boolean {
  return kind === 'image' || (kind === 'buffer' && /^[iu]8(x[34])?$/.test(type ?? ''));
}

/** A tile in local memory is as large as the group, but for its padding or its halo. */
export function guessLocal({ entry, habits: { dimensions, tile }, host }: Launchable): readonly number[] {
  const given = entry.workGroupSize?.slice(
    0,
    Math.max(dimensions, entry.workGroupSize.findLastIndex((n) => n > 1) + 1),
  );
  const side = 2 ** Math.floor(Math.log2(Math.min(...tile)));
  const fitsTile = tile.length === dimensions && side ** dimensions <= LARGEST_GROUP;
  return given ?? host.local ?? (fitsTile ? tile.map(() => side) : USUAL_GROUP[dimensions - 1]);
}

export function guessGroups({ entry, habits, host }: Launchable, local: readonly number[]): readonly number[] {
  const isPicture = local.length === 2 && entry.arguments.some(isPixels);
  const along = (size: number): number => (isPicture ? Math.ceil(PICTURE_SIDE / size) : USUAL_GROUPS);
  return host.groups ?? local.map((size) => (habits.hasGroups ? along(size) : 1));
}

export function guessNumber(name: string, isFloat: boolean, [x, y = x]: readonly number[]): number {
  if (isFloat) return 2;
  if (HEIGHT.test(name)) return y;
  if (WIDTH.test(name) || COUNT.test(name)) return x;
  return REPEATS.test(name) ? 100 : 1;
}

/**
 * Outermost first. `numbers` are the kernel's integer arguments by name, and `length` is what the host code allocates.
 */
export function guessShape(global: readonly number[], numbers: Map<string, number>, length?: number): number[] {
  const named = (pattern: RegExp): number[] => [...numbers].flatMap(([name, n]) => (pattern.test(name) ? n : []));
  const [widths, heights, counts] = [WIDTH, HEIGHT, COUNT].map(named);
  if (length) {
    const sides = [...widths, ...counts, ...heights, ...global];
    const width = global.length === 2 ? sides.find((side) => side > 1 && sides.includes(length / side)) : undefined;
    const channels = length / (heights[0] * widths[0]);
    if (channels === 3 || channels === 4) return [heights[0], widths[0], channels];
    return width ? [length / width, width] : [length];
  }
  const [x, y = 1, z] = global;
  const hasBoth = widths.length > 0 && heights.length > 0;
  if (global.length === 1 && !hasBoth) return [Math.max(x, ...counts, ...widths)];
  const plane = hasBoth ? [heights, widths] : [y, x].map((size) => [size, ...counts, ...widths]);
  return [...(z ? [z] : []), ...plane.map((sizes) => Math.max(1, ...sizes))];
}

export function guessContents(parameter: KernelArgument, isOutput: boolean, shape: readonly number[]): string {
  if (isOutput || parameter.image?.access === 'write' || OUTPUT.test(parameter.name)) return 'zeros';
  return isPixels(parameter) && shape.length >= 2 ? 'picture' : 'index';
}

/** Room for one element of up to 8 bytes for each work-item. */
export function guessLocalBytes(elementBytes: number | undefined, local: readonly number[]): number {
  return (elementBytes ?? 8) * product(local);
}
