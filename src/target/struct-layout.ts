// A struct's layout on its way from the IR to reflection, as JSON that anyone may have edited.
import type { StructField, StructLayout } from './reflection.ts';

/** On a kernel's argument: the struct that it is or points to. */
export const STRUCT_ATTRIBUTE = 'volute.struct';
/** In a module for OpenCL, an OpString holds this, the argument's index, a dot, the kernel's name, and then the JSON. */
const STRING_PREFIX = 'volute.struct.';

/** A larger one has no layout, and is passed as bytes. It must fit in one OpString. */
export const STRUCT_LIMITS = { fields: 1024, depth: 16, characters: 60_000 } as const;

const FIELD_TYPE = /^(bool|struct|([iu](8|16|32|64)|f(16|32|64))(x[1-9]\d?)?)$/;

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isField(field: StructField, depth: number): boolean {
  const { name, offset, type, struct, lengths = [], bits = { offset: 0, size: 0 } } = field;
  const isComplete = type === 'struct' ? isStructLayout(struct, depth + 1) : struct === undefined;
  const counts = [offset, bits.offset, bits.size, ...lengths];
  return typeof name === 'string' && FIELD_TYPE.test(type) && counts.every(isCount) && bits.size <= 64 && isComplete;
}

/** May throw for what is not even of the right kinds. */
export function isStructLayout(layout: StructLayout | undefined, depth = 0): boolean {
  if (!layout || depth > STRUCT_LIMITS.depth) return false;
  const { name, size, alignment, fields } = layout;
  const isSized = [size, alignment].every((count) => isCount(count) && count > 0);
  return typeof name === 'string' && isSized && fields.every((field) => isField(field, depth));
}

export function parseStructLayout(json: unknown): StructLayout | undefined {
  if (typeof json !== 'string' || json.length > STRUCT_LIMITS.characters) return undefined;
  try {
    const layout: StructLayout = JSON.parse(json);
    return isStructLayout(layout) ? layout : undefined;
  } catch {
    return undefined;
  }
}

export function structString(kernel: string, argument: number, layout: StructLayout): string {
  return `${STRING_PREFIX}${argument}.${kernel}\n${JSON.stringify(layout)}`;
}

/** Finds the layouts among a module's strings. */
export type StructFinder = (kernel: string, argument: number) => StructLayout | undefined;

export function structsIn(strings: readonly string[]): StructFinder {
  const texts = new Map<string, string>();
  for (const text of strings.filter((candidate) => candidate.startsWith(STRING_PREFIX))) {
    const end = text.lastIndexOf('\n');
    texts.set(text.slice(STRING_PREFIX.length, end), text.slice(end + 1));
  }
  return (kernel: string, argument: number): StructLayout | undefined =>
    parseStructLayout(texts.get(`${argument}.${kernel}`));
}
