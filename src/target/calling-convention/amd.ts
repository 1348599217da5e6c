// `spirv64-amd-amdhsa` follows AMD's native convention, which keeps aggregates in registers where they fit.
import { type CType, cLayoutOf, type DataModel, isCAggregate, isRecord } from './c-types.ts';
import type { Passing } from './passing.ts';

export const AMD_ARGUMENT_REGISTERS = 16;
const MODEL: DataModel = { pointerBytes: 8, longLongBits: 64 };

function isEmpty(type: CType): boolean {
  if (type.kind === 'array') return type.length === 0 || isEmpty(type.element);
  return isRecord(type) && type.fields.every(isEmpty);
}

/** The scalar or vector that a record is nothing more than. */
export function soleElement(type: CType): CType | undefined {
  if (!isRecord(type)) return undefined;
  const fields = type.fields.filter((field) => !isEmpty(field));
  if (fields.length !== 1) return undefined;
  let [field] = fields;
  while (field.kind === 'array' && field.length === 1) field = field.element;
  const element = isCAggregate(field) ? soleElement(field) : field;
  return element && cLayoutOf(element, MODEL).size === cLayoutOf(type, MODEL).size ? element : undefined;
}

export function registersFor(type: CType): number {
  if (isRecord(type)) return type.fields.reduce((sum, field) => sum + registersFor(field), 0);
  if (type.kind !== 'vector') return Math.ceil(cLayoutOf(type, MODEL).size / 4);
  return cLayoutOf(type.element, MODEL).size === 2
    ? Math.ceil(type.length / 2)
    : registersFor(type.element) * type.length;
}

/** How an aggregate goes in that many registers; undefined if it needs memory. */
export function inRegisters(type: CType, available: number): Passing | undefined {
  if (isEmpty(type)) return { kind: 'ignore' };
  const element = soleElement(type);
  if (element) return { kind: 'coerced', type: element };
  const { size } = cLayoutOf(type, MODEL);
  const word: CType = { kind: 'int', bits: size <= 2 ? 16 : 32, signed: false };
  if (size <= 8) return { kind: 'coerced', type: size <= 4 ? word : { kind: 'array', element: word, length: 2 } };
  return registersFor(type) <= available ? { kind: 'direct' } : undefined;
}
