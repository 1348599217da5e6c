// The scalar types that reflection names, and their bytes on the host.
import { halfBits, halfValue } from './half.ts';
import type { ArrayType, TypedArray } from './types.ts';

export interface ScalarType {
  readonly name: string;
  readonly bytes: number;
  readonly float: boolean;
  /** `f16` is held as its bits. */
  readonly array: ArrayType;
}

export interface ValueType {
  readonly scalar: ScalarType;
  readonly lanes: number;
}

const ARRAYS: Readonly<Record<string, ArrayType>> = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
};

export const SCALAR_NAMES: readonly string[] = Object.keys(ARRAYS);

/** Reads `f32` or `u8x4`; gives nothing for any other type, such as `struct`. */
export function parseValueType(text: string | undefined): ValueType | undefined {
  const [, name, lanes = '1'] = /^([iuf]\d+)(?:x([1-9]\d*))?$/.exec(text ?? '') ?? [];
  const array = ARRAYS[name];
  return array && { scalar: { name, bytes: array.BYTES_PER_ELEMENT, float: name[0] === 'f', array }, lanes: +lanes };
}

/** Lanes in memory: a vector of three takes the room of four. */
export function storedLanes({ lanes }: ValueType): number {
  return lanes === 3 ? 4 : lanes;
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

/** Whether such an array can stand for such scalars. Signedness may differ, and bytes stand for anything. */
export function arrayHolds(array: ArrayType, scalar: ScalarType): boolean {
  if (array.BYTES_PER_ELEMENT === 1) return scalar.bytes === 1 || array.name !== 'Int8Array';
  if (array.BYTES_PER_ELEMENT !== scalar.bytes) return false;
  return scalar.name === 'f16' || array.name.startsWith('Float') === scalar.float;
}

/** An `i` type may be an integer of unknown signedness, so it takes the unsigned range too. */
function fitsInteger(value: unknown, { name, bytes }: ScalarType): value is number | bigint {
  if (typeof value !== 'bigint' && !Number.isSafeInteger(value)) return false;
  const range = 2 ** (8 * bytes);
  return (value as number) < range && (value as number) >= (name[0] === 'u' ? 0 : -range / 2);
}

/** Sets an element of `scalar.array`; returns false if the value is not of that type. */
export function storeScalar(array: TypedArray, index: number, scalar: ScalarType, value: unknown): boolean {
  if (scalar.float) {
    if (typeof value !== 'number') return false;
    array[index] = scalar.bytes === 2 ? halfBits(value) : value;
    return true;
  }
  const integer = typeof value === 'boolean' ? Number(value) : value;
  if (!fitsInteger(integer, scalar)) return false;
  array[index] = scalar.bytes === 8 ? BigInt(integer) : Number(integer);
  return true;
}

export function loadScalar(array: TypedArray, index: number, scalar: ScalarType): number | bigint {
  return scalar.name === 'f16' ? halfValue(Number(array[index])) : array[index];
}
