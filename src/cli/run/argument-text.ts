// Reads the text of one `--arg`.
import { constants } from 'node:buffer';
import { CHANNEL_TYPES } from '../../runtime/image-shape.ts';
import { samplerFlags } from '../../runtime/sampler.ts';
import { parseValueType, SCALAR_NAMES, type ScalarType, storeScalar } from '../../runtime/scalars.ts';
import type { ChannelType, LocalArgument, Sampler } from '../../runtime/types.ts';
import { UsageError } from '../command.ts';
import { readInput } from '../files.ts';
import { elementCount, readNpy, type ShapedArray } from './npy.ts';

export type GivenArgument = { readonly text: string } & (
  | { readonly kind: 'value'; readonly array: ShapedArray }
  /** `channelType` is set where the text says how an image holds the elements. */
  | { readonly kind: 'array'; readonly array: ShapedArray; readonly channelType?: ChannelType }
  | { readonly kind: 'other'; readonly value: LocalArgument | Sampler | null }
);

export const ARGUMENT_FORMS = 'f32=2.5, u32[16], u32[]=1,2,3, local[256], @data.npy, sampler=linear,clamp or null';

const NAMED_NUMBERS: Readonly<Record<string, number>> = {
  nan: Number.NaN,
  inf: Infinity,
  infinity: Infinity,
  true: 1,
  false: 0,
};

/** Integers come out as bigints, so that none loses digits. */
export function parseNumber(text: string, float: boolean): number | bigint | undefined {
  const [, sign, body] = /^\s*([-+]?)\s*(\S+?)\s*$/.exec(text.toLowerCase()) ?? [];
  const negative = sign === '-';
  if (!float && /^(\d+|0x[\da-f]+)$/.test(body)) return negative ? -BigInt(body) : BigInt(body);
  const value = Object.hasOwn(NAMED_NUMBERS, body) ? NAMED_NUMBERS[body] : Number(body);
  if (Number.isNaN(value) && body !== 'nan') return undefined;
  return negative ? -value : value;
}

function malformed(text: string, reason: string): never {
  throw new UsageError(`in '--arg ${text.length > 60 ? `${text.slice(0, 60)}…` : text}': ${reason}`);
}

function filledArray(
  text: string,
  scalar: ScalarType,
  shape: readonly number[],
  items: readonly string[],
): ShapedArray {
  const length = elementCount(shape);
  if (items.length > length) malformed(text, `${items.length} values do not fit in ${length} elements`);
  if (length * scalar.bytes > Math.min(constants.MAX_LENGTH, 2 ** 32)) malformed(text, 'the array is too large');
  const data = new scalar.array(length);
  for (const [index, item] of items.entries()) {
    if (!storeScalar(data, index, scalar, parseNumber(item, scalar.float))) {
      malformed(text, `'${item}' is not a value of type ${scalar.name}`);
    }
  }
  return { scalar, shape, data };
}

function parseSampler(text: string, words: readonly string[]): Sampler {
  const addressing = words.filter((word) => !['nearest', 'linear', 'normalized'].includes(word));
  const filter = words.includes('linear') ? 'linear' : 'nearest';
  const sampler = { filter, addressing: addressing[0], normalized: words.includes('normalized') } as Sampler;
  if (addressing.length <= 1 && samplerFlags(sampler) !== undefined) return sampler;
  return malformed(
    text,
    'a sampler takes nearest or linear; none, clamp, clamp-to-edge, repeat or mirrored-repeat; and normalized',
  );
}

function normalizedType(name: string): ChannelType | undefined {
  return name.includes('norm') && Object.hasOwn(CHANNEL_TYPES, name) ? (name as ChannelType) : undefined;
}

function parseTyped(text: string, name: string, extents: string | undefined, items: readonly string[]): GivenArgument {
  const channelType = normalizedType(name);
  const type = parseValueType(channelType ? name.replace('unorm', 'u').replace('snorm', 'i') : name);
  if (!type)
    malformed(text, `'${name}' is not a type; the types are ${SCALAR_NAMES.join(', ')}, and vectors such as f32x4`);
  const { scalar, lanes } = type;
  if (extents === undefined) {
    if (items.length !== lanes) malformed(text, `${name} takes ${lanes} value${lanes === 1 ? '' : 's'} after '='`);
    return { text, kind: 'value', array: filledArray(text, scalar, lanes === 1 ? [] : [lanes], items) };
  }
  const shape = extents === '' ? [Math.ceil(items.length / lanes)] : extents.split(',').map(Number);
  if (lanes === 3) malformed(text, `vectors of three lie four apart, so write ${scalar.name}x4`);
  if (lanes > 1) shape.push(lanes);
  return { text, kind: 'array', array: filledArray(text, scalar, shape, items), channelType };
}

export async function parseArgument(text: string): Promise<GivenArgument> {
  if (text === 'null') return { text, kind: 'other', value: null };
  const [, prefix, path] = /^([su]norm(?:8|16)|)@(.+)$/s.exec(text) ?? [];
  if (path)
    return { text, kind: 'array', array: readNpy(await readInput(path), path), channelType: normalizedType(prefix) };
  const [, name, extents, values] = /^(\w+)(?:\[(|\d+(?:,\d+)*)\])?(?:=(.*))?$/s.exec(text) ?? [];
  const items = values ? values.split(',') : [];
  // A type starts with a letter, so this is a bare number.
  if (name === undefined || /^\d/.test(name)) malformed(text, `an argument is written as ${ARGUMENT_FORMS}`);
  if (name === 'sampler' && extents === undefined) return { text, kind: 'other', value: parseSampler(text, items) };
  if (name !== 'local') return parseTyped(text, name, extents, items);
  if (!(Number(extents) > 0) || values !== undefined)
    malformed(text, 'local memory takes a size in bytes, as local[256]');
  return { text, kind: 'other', value: { localBytes: Number(extents) } };
}
