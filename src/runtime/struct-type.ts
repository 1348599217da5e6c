// Between plain objects and the bytes of a kernel's structs.
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { StructField, StructLayout } from '../target/reflection.ts';
import { describeValue } from './describe-value.ts';
import {
  bytesOf,
  isTypedArray,
  loadScalar,
  parseValueType,
  type ScalarType,
  storedLanes,
  storeScalar,
} from './scalars.ts';

/** A wrong value. Each codec on the way out adds its step to the path, so that right values cost no text. */
class Mismatch {
  readonly complaint: string;
  path = '';

  constructor(complaint: string) {
    this.complaint = complaint;
  }
}

interface Codec {
  readonly size: number;
  store(bytes: Uint8Array, at: number, value: unknown): void;
  load(bytes: Uint8Array, at: number): unknown;
}

function wrongValue(expected: string, value: unknown): never {
  throw new Mismatch(`takes ${expected}, but got ${describeValue(value)}`);
}

function storeMember(codec: Codec, bytes: Uint8Array, at: number, value: unknown, key: string | number): void {
  try {
    codec.store(bytes, at, value);
  } catch (error) {
    if (error instanceof Mismatch) error.path = (typeof key === 'number' ? `[${key}]` : `.${key}`) + error.path;
    throw error;
  }
}

/** Goes through an element of its own, since a packed struct's fields are not aligned. */
function scalarCodec(scalar: ScalarType): Codec {
  const element = new scalar.array(1);
  const own = bytesOf(element);
  return {
    size: scalar.bytes,
    store(bytes: Uint8Array, at: number, value: unknown): void {
      if (!storeScalar(element, 0, scalar, value)) wrongValue(`a value of type ${scalar.name}`, value);
      for (let index = 0; index < own.length; index++) bytes[at + index] = own[index];
    },
    load(bytes: Uint8Array, at: number): unknown {
      for (let index = 0; index < own.length; index++) own[index] = bytes[at + index];
      return loadScalar(element, 0, scalar);
    },
  };
}

const BOOL: Codec = {
  size: 1,
  store(bytes: Uint8Array, at: number, value: unknown): void {
    if (typeof value !== 'boolean' && value !== 0 && value !== 1) wrongValue('a boolean', value);
    bytes[at] = Number(value);
  },
  load: (bytes: Uint8Array, at: number): unknown => bytes[at] !== 0,
};

function bitFieldCodec({ offset, size }: NonNullable<StructField['bits']>, type: string): Codec {
  const wrap = type[0] === 'i' ? BigInt.asIntN : BigInt.asUintN;
  const length = Math.ceil((offset + size) / 8);
  return {
    size: length,
    store(bytes: Uint8Array, at: number, value: unknown): void {
      const isInteger = typeof value === 'bigint' || typeof value === 'boolean' || Number.isSafeInteger(value);
      const integer = isInteger ? BigInt(value as number) : undefined;
      if (integer === undefined || wrap(size, integer) !== integer) wrongValue(`${size} bits of ${type}`, value);
      const placed = BigInt.asUintN(size, integer) << BigInt(offset);
      for (let index = 0; index < length; index++) bytes[at + index] |= Number((placed >> BigInt(8 * index)) & 0xffn);
    },
    load(bytes: Uint8Array, at: number): unknown {
      const word = bytes.subarray(at, at + length).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
      const value = wrap(size, word >> BigInt(offset));
      return type === 'bool' ? value !== 0n : type.endsWith('64') ? value : Number(value);
    },
  };
}

function listCodec(element: Codec, length: number, room: number = length): Codec {
  return {
    size: room * element.size,
    store(bytes: Uint8Array, at: number, value: unknown): void {
      if (!(Array.isArray(value) || isTypedArray(value)) || value.length !== length)
        wrongValue(`${length} values`, value);
      for (let index = 0; index < length; index++)
        storeMember(element, bytes, at + index * element.size, value[index], index);
    },
    load: (bytes: Uint8Array, at: number): unknown =>
      Array.from({ length }, (_, index) => element.load(bytes, at + index * element.size)),
  };
}

function elementCodec({ type, struct, bits }: StructField): Codec {
  if (struct) return structCodec(struct);
  if (bits) return bitFieldCodec(bits, type);
  if (type === 'bool') return BOOL;
  const value = parseValueType(type) ?? refuse(`a field of type ${type} needs a newer Volute`);
  const scalar = scalarCodec(value.scalar);
  return value.lanes === 1 ? scalar : listCodec(scalar, value.lanes, storedLanes(value));
}

function structCodec({ size, fields }: StructLayout): Codec {
  const names = new Set(fields.map(({ name }) => name));
  const members = fields.map((field) => ({
    ...field,
    codec: (field.lengths ?? []).reduceRight((element, length) => listCodec(element, length), elementCodec(field)),
  }));
  return {
    size,
    store(bytes: Uint8Array, at: number, value: unknown): void {
      if (typeof value !== 'object' || value === null || 'length' in value !== names.has('length')) {
        wrongValue(`{ ${[...names].join(', ')} }`, value);
      }
      for (const { name, offset, codec, inUnion } of members) {
        const given = (value as Record<string, unknown>)[name];
        if (given !== undefined) storeMember(codec, bytes, at + offset, given, name);
        else if (!inUnion) {
          const misspelt = Object.keys(value).find((key) => !names.has(key) && suggestion(key, [name]));
          throw new Mismatch(`lacks the field '${name}'${misspelt ? `, and has '${misspelt}'` : ''}`);
        }
      }
    },
    load: (bytes: Uint8Array, at: number): unknown =>
      Object.fromEntries(members.map(({ name, offset, codec }) => [name, codec.load(bytes, at + offset)])),
  };
}

/** A struct of a kernel, as the type of a buffer's elements. */
export class StructType<Struct extends object = Record<string, unknown>> {
  readonly name: string;
  readonly layout: StructLayout;
  readonly BYTES_PER_ELEMENT: number;
  readonly #codec: Codec;
  /** Other layouts that have been compared with this one. */
  readonly #suits = new WeakMap<StructLayout, boolean>();

  /** @internal */
  constructor(layout: StructLayout) {
    this.name = layout.name || 'struct';
    this.layout = layout;
    this.BYTES_PER_ELEMENT = layout.size;
    this.#codec = structCodec(layout);
  }

  /** The bytes of an array of such structs, with zeros for padding. */
  encode(structs: readonly Struct[]): Uint8Array {
    if (!Array.isArray(structs)) refuse(`expected an array of ${this.name}, but got ${describeValue(structs)}`);
    return this.bytesFor(structs, `the ${this.name} data`);
  }

  decode(bytes: Uint8Array): Struct[] {
    const length = bytes.length / this.layout.size;
    if (!Number.isInteger(length)) refuse(`${bytes.length} bytes are no whole number of ${this.name}`);
    return listCodec(this.#codec, length).load(bytes, 0) as Struct[];
  }

  /** @internal Of one struct or an array. `subject` names it in a refusal. */
  bytesFor(value: object, subject: string): Uint8Array {
    const codec = Array.isArray(value) ? listCodec(this.#codec, value.length) : this.#codec;
    const bytes = new Uint8Array(codec.size);
    try {
      codec.store(bytes, 0, value);
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      refuse(`${error.path && `${error.path.replace(/^\./, '')} of `}${subject} ${error.complaint}`);
    }
    return bytes;
  }

  /** @internal Whether the other has the same scalars in the same places, whatever their names and signedness. */
  suits(other: StructLayout): boolean {
    const shape = (layout: StructLayout): string =>
      JSON.stringify(layout, ['size', 'fields', 'offset', 'type', 'lengths', 'struct']).replaceAll('"u', '"i');
    if (!this.#suits.has(other)) this.#suits.set(other, shape(other) === shape(this.layout));
    return this.#suits.get(other) === true;
  }
}
