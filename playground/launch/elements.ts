// An element of an array, be it a scalar, a vector or a struct, as a list of numbers at their offsets.
import { parseValueType, type ScalarType, storedLanes } from '../../src/runtime/scalars.ts';
import type { StructField, StructLayout } from '../../src/target/reflection.ts';

export interface Part {
  /** Such as `position.x` or `weights[2]`; empty for a scalar. */
  readonly name: string;
  readonly offset: number;
  readonly scalar: ScalarType;
}

export interface Element {
  readonly bytes: number;
  readonly parts: readonly Part[];
}

function within(name: string, offset: number, parts: readonly Part[]): Part[] {
  return parts.map((part) => ({
    ...part,
    name: /^\w/.test(part.name) ? `${name}.${part.name}` : name + part.name,
    offset: offset + part.offset,
  }));
}

export function repeated({ bytes, parts }: Element, length: number): Element {
  const copies = Array.from({ length }, (_, index) => within(`[${index}]`, index * bytes, parts));
  return { bytes: bytes * length, parts: copies.flat() };
}

/** A bit-field has none, and so stays zero. */
function partsOf({ name, offset, type, struct, lengths = [], bits }: StructField): Part[] {
  const element = bits ? undefined : elementOf(type === 'bool' ? 'u8' : type, struct);
  return element ? within(name, offset, lengths.reduceRight(repeated, element).parts) : [];
}

/** `type` is as reflection writes it. */
export function elementOf(type: string | undefined, struct?: StructLayout): Element | undefined {
  if (type === 'struct' && struct) return { bytes: struct.size, parts: struct.fields.flatMap(partsOf) };
  const value = parseValueType(type);
  if (!value || value.lanes > 16) return undefined;
  const { scalar, lanes } = value;
  const parts = Array.from({ length: lanes }, (_, lane) => ({
    name: lanes === 1 ? '' : lanes <= 4 ? 'xyzw'[lane] : `s${lane.toString(16)}`,
    offset: lane * scalar.bytes,
    scalar,
  }));
  return { bytes: scalar.bytes * storedLanes(value), parts };
}

/** The parts of a struct that is passed by value, in the groups that get one field of the form each. */
export function membersOf({ parts }: Element): Map<string, Part[]> {
  const members = new Map<string, Part[]>();
  for (const part of parts) {
    const name = part.name.replace(/\[.*/, '');
    if (!members.get(name)?.push(part)) members.set(name, [part]);
  }
  return members;
}
