// NumPy's .npy format: a magic string, a Python dictionary that gives type and shape, then the elements.
import { bytesOf, parseValueType, type ScalarType } from '../../runtime/scalars.ts';
import type { TypedArray } from '../../runtime/types.ts';
import { refuse } from '../../support/diagnostic.ts';

export interface ShapedArray {
  readonly scalar: ScalarType;
  /** Slowest axis first. */
  readonly shape: readonly number[];
  readonly data: TypedArray;
}

const MAGIC = '\x93NUMPY';
const HEADER_ALIGNMENT = 64;

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((product, extent) => product * extent, 1);
}

function splitHeader(bytes: Buffer, file: string): { header: string; body: Buffer } {
  if (bytes.length < 12 || bytes.toString('latin1', 0, 6) !== MAGIC) refuse('this is not a .npy file', { file });
  const lengthBytes = bytes[6] === 1 ? 2 : 4;
  const end = 8 + lengthBytes + bytes.readUIntLE(8, lengthBytes);
  return { header: bytes.toString('latin1', 8 + lengthBytes, end), body: bytes.subarray(end) };
}

/** Copies the elements into little-endian, row-major order. */
function reorder(
  body: Buffer,
  into: Uint8Array,
  size: number,
  shape: readonly number[],
  columnMajor: boolean,
  big: boolean,
): void {
  const strides = shape.map((_, axis) => elementCount(columnMajor ? shape.slice(0, axis) : shape.slice(axis + 1)));
  for (let index = 0; index < into.length / size; index++) {
    let source = 0;
    for (let axis = shape.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
      source += (rest % shape[axis]) * strides[axis];
    }
    for (let byte = 0; byte < size; byte++)
      into[index * size + byte] = body[source * size + (big ? size - 1 - byte : byte)];
  }
}

export function readNpy(bytes: Uint8Array, file: string): ShapedArray {
  const { header, body } = splitHeader(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), file);
  const extents =
    /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(header)?.[1] ?? refuse('the .npy header has no shape', { file });
  const shape = extents.match(/\d+/g)?.map(Number) ?? [];
  const [, order, kind, size] = /['"]descr['"]\s*:\s*['"]([<>|=]?)([iufb])(\d)['"]/.exec(header) ?? [];
  const scalar = parseValueType(`${kind === 'b' ? 'u' : kind}${8 * Number(size)}`)?.scalar;
  if (!scalar) refuse('the .npy elements must be integers or floats of up to 64 bits', { file });
  const needed = elementCount(shape) * scalar.bytes;
  if (body.length < needed) refuse(`the .npy file is cut short: it has ${body.length} of ${needed} bytes`, { file });
  const data = new scalar.array(elementCount(shape));
  const columnMajor = /['"]fortran_order['"]\s*:\s*True/.test(header);
  if (columnMajor || order === '>') reorder(body, bytesOf(data), scalar.bytes, shape, columnMajor, order === '>');
  else bytesOf(data).set(body.subarray(0, needed));
  return { scalar, shape, data };
}

export function writeNpy({ scalar, shape, data }: ShapedArray): Uint8Array {
  const descr = `${scalar.bytes === 1 ? '|' : '<'}${scalar.name[0]}${scalar.bytes}`;
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const dictionary = `{'descr': '${descr}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const start = `${MAGIC}\x01\x00\x00\x00${dictionary}`;
  const padded = Math.ceil((start.length + 1) / HEADER_ALIGNMENT) * HEADER_ALIGNMENT;
  const header = Buffer.from(`${start.padEnd(padded - 1)}\n`, 'latin1');
  header.writeUInt16LE(padded - 10, 8);
  return Buffer.concat([header, bytesOf(data)]);
}
