// The records of debug types, by the names that their fields have in IR text.
import type { DebugNode, ListField, NodeField, NumberField } from '../debug-structs.ts';

interface RecordLayout extends Readonly<Partial<Record<NumberField | NodeField | ListField | 'name', number>>> {
  /** A bit of the first operand. With it these fields are references to constants, and not numbers. */
  readonly indirect?: readonly [bit: number, ...fields: NumberField[]];
}

const OF_TYPES = { tag: 1, name: 2, baseType: 6, size: 7, align: 8, offset: 9, flags: 10 } as const;

/** By code: a subrange, a basic, a derived, a composite and a function type, and a subprogram. */
export const TYPE_RECORDS: Readonly<Record<number, RecordLayout>> = {
  13: { count: 1, indirect: [0b110, 'count'] },
  15: { tag: 1, name: 2, size: 3, encoding: 5, indirect: [0b10, 'size'] },
  17: { ...OF_TYPES, indirect: [0b10, 'size', 'offset'] },
  18: { ...OF_TYPES, elements: 11, indirect: [0b100, 'size', 'offset'] },
  19: { types: 2 },
  21: { type: 6 },
};

/** A reference is a number plus one, or 0 for null. */
export interface DebugRecords {
  at(reference: number): { readonly code: number; readonly operands: readonly number[] } | undefined;
  text(reference: number): string;
  constant(reference: number): number;
  tuple(reference: number): readonly number[];
}

export function debugNode(records: DebugRecords, reference: number): DebugNode | undefined {
  const record = records.at(reference);
  const layout = record && TYPE_RECORDS[record.code];
  if (!record || !layout) return undefined;
  const operand = (field: Exclude<keyof RecordLayout, 'indirect'>): number => record.operands[layout[field] ?? -1] ?? 0;
  const [bit, ...indirect]: NonNullable<RecordLayout['indirect']> = layout.indirect ?? [0];
  return {
    name: (): string => records.text(operand('name')),
    number: (field: NumberField): number =>
      record.operands[0] & bit && indirect.includes(field) ? records.constant(operand(field)) : operand(field),
    node: (field: NodeField): DebugNode | undefined => debugNode(records, operand(field)),
    list: (field: ListField): (DebugNode | undefined)[] =>
      records.tuple(operand(field)).map((each) => debugNode(records, each)),
  };
}
