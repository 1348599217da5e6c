// Only debug information has the names and the signedness of a struct's fields, and the struct behind a pointer.
// The readers drop it, so what a host needs of it stays on each kernel's arguments.
import type { IrFunction, Module } from '../../ir/module.ts';
import type { StructField, StructLayout } from '../../target/reflection.ts';
import { STRUCT_ATTRIBUTE, STRUCT_LIMITS } from '../../target/struct-layout.ts';

export type NumberField = 'tag' | 'size' | 'align' | 'offset' | 'flags' | 'encoding' | 'count';
export type NodeField = 'type' | 'baseType';
export type ListField = 'types' | 'elements';

/** Fields have their names in IR text. One that is absent is zero or empty. Sizes and offsets count bits. */
export interface DebugNode {
  name(): string;
  number(field: NumberField): number;
  node(field: NodeField): DebugNode | undefined;
  list(field: ListField): (DebugNode | undefined)[];
}

/** The values of DWARF's and LLVM's words that matter here. */
export const DEBUG_WORDS = {
  DW_TAG_array_type: 0x1,
  DW_TAG_class_type: 0x2,
  DW_TAG_enumeration_type: 0x4,
  DW_TAG_member: 0xd,
  DW_TAG_pointer_type: 0xf,
  DW_TAG_reference_type: 0x10,
  DW_TAG_structure_type: 0x13,
  DW_TAG_typedef: 0x16,
  DW_TAG_union_type: 0x17,
  DW_TAG_inheritance: 0x1c,
  DW_TAG_const_type: 0x26,
  DW_TAG_volatile_type: 0x35,
  DW_TAG_restrict_type: 0x37,
  DW_TAG_atomic_type: 0x47,
  DW_ATE_boolean: 2,
  DW_ATE_float: 4,
  DW_ATE_signed: 5,
  DW_ATE_signed_char: 6,
  DIFlagVirtual: 1 << 5,
  DIFlagVector: 1 << 11,
  DIFlagStaticMember: 1 << 12,
  DIFlagBitField: 1 << 19,
} as const;

const WORD = DEBUG_WORDS;
const ALIASES: readonly number[] = [
  WORD.DW_TAG_typedef,
  WORD.DW_TAG_const_type,
  WORD.DW_TAG_volatile_type,
  WORD.DW_TAG_restrict_type,
  WORD.DW_TAG_atomic_type,
  WORD.DW_TAG_enumeration_type,
];
const RECORDS: readonly number[] = [WORD.DW_TAG_structure_type, WORD.DW_TAG_class_type, WORD.DW_TAG_union_type];
const POINTERS: readonly number[] = [WORD.DW_TAG_pointer_type, WORD.DW_TAG_reference_type];
const LONGEST_ALIAS_CHAIN = 64;

/** A field's type, with the alignment in bytes that it has where nothing is packed. */
type Shape = Pick<StructField, 'type' | 'struct' | 'lengths'> & { readonly alignment: number };

interface Member {
  readonly field: StructField;
  readonly alignment: number;
}

/** Looks through qualifiers and typedefs, and gives the last name on the way. */
function underlying(start: DebugNode | undefined): [type: DebugNode | undefined, name: string] {
  let [type, name] = [start, ''];
  for (let step = 0; type && step < LONGEST_ALIAS_CHAIN; step++) {
    name = type.name() || name;
    const base = ALIASES.includes(type.number('tag')) ? type.node('baseType') : undefined;
    if (!base) break;
    type = base;
  }
  return [type, name];
}

function scalarShape(type: DebugNode | undefined, name: string): Shape {
  const [bits, encoding] = [type?.number('size') ?? 0, type?.number('encoding')];
  const alignment = bits / 8;
  const isFloat = (encoding === WORD.DW_ATE_float && name !== '__bf16') || name === '__half';
  if (![8, 16, 32, 64].includes(bits)) return { type: 'u8', lengths: [Math.floor(alignment)], alignment: 1 };
  if (encoding === WORD.DW_ATE_boolean && bits === 8) return { type: 'bool', alignment };
  const isSigned = encoding === WORD.DW_ATE_signed || encoding === WORD.DW_ATE_signed_char;
  return { type: `${isFloat ? 'f' : isSigned ? 'i' : 'u'}${bits}`, alignment };
}

/** One for each argument, since it counts the fields: a few shared nodes can describe a vast tree. */
class LayoutReader {
  fields = 0;

  shapeOf(declared: DebugNode | undefined, depth: number): Shape {
    const [type, name] = underlying(declared);
    const tag = type?.number('tag') ?? 0;
    if (depth > STRUCT_LIMITS.depth) this.fields = Infinity;
    if (!type || this.fields > STRUCT_LIMITS.fields) return scalarShape(undefined, name);
    if (tag === WORD.DW_TAG_array_type) return this.arrayShape(type, depth);
    // CUDA's `__half` is a struct around its bits.
    return RECORDS.includes(tag) && name !== '__half' ? this.recordShape(type, name, depth) : scalarShape(type, name);
  }

  private arrayShape(array: DebugNode, depth: number): Shape {
    const element = this.shapeOf(array.node('baseType'), depth + 1);
    const lengths = array.list('elements').map((range) => Math.max(range?.number('count') ?? 0, 0));
    if (array.number('flags') & WORD.DIFlagVector) {
      return { type: `${element.type}x${lengths[0]}`, alignment: array.number('size') / 8 };
    }
    return { ...element, lengths: [...lengths, ...(element.lengths ?? [])] };
  }

  private recordShape(record: DebugNode, name: string, depth: number): Shape {
    const size = record.number('size') / 8;
    const members = this.membersOf(record, depth);
    const isPacked = members.some(
      ({ field, alignment }) => !field.bits && (field.offset % alignment || size % alignment),
    );
    const alignment = Math.max(
      record.number('align') / 8,
      1,
      ...(isPacked ? [] : members.map((each) => each.alignment)),
    );
    // A class may hide a field of its base.
    const fields = members.map(({ field }, index) =>
      members.slice(index + 1).some((later) => later.field.name === field.name)
        ? { ...field, name: `${field.name}_${index}` }
        : field,
    );
    return { type: 'struct', struct: { name, size, alignment, fields }, alignment };
  }

  /** The fields of bases and of nameless members count as the record's own. */
  private membersOf(record: DebugNode, depth: number): Member[] {
    const inUnion = record.number('tag') === WORD.DW_TAG_union_type ? ({ inUnion: true } as const) : {};
    return record.list('elements').flatMap((member): Member[] => {
      const [tag, flags = 0] = [member?.number('tag'), member?.number('flags')];
      const isData = tag === WORD.DW_TAG_member || tag === WORD.DW_TAG_inheritance;
      if (!member || !isData || flags & (WORD.DIFlagStaticMember | WORD.DIFlagVirtual)) return [];
      this.fields++;
      const { alignment: natural, ...shape } = this.shapeOf(member.node('baseType'), depth + 1);
      const alignment = Math.max(natural, member.number('align') / 8);
      const [name, bit] = [member.name(), member.number('offset')];
      const offset = Math.floor(bit / 8);
      const bits = flags & WORD.DIFlagBitField ? { bits: { offset: bit % 8, size: member.number('size') } } : {};
      const own = name ? [{ name, offset: 0, ...shape, ...bits }] : (shape.struct?.fields ?? []);
      const stored = own.filter(({ lengths, struct }) => !lengths?.includes(0) && struct?.fields.length !== 0);
      return stored.map((field) => ({ field: { ...field, offset: offset + field.offset, ...inUnion }, alignment }));
    });
  }
}

function structOf(parameter: DebugNode | undefined): StructLayout | undefined {
  const [type] = underlying(parameter);
  const reader = new LayoutReader();
  const isPointer = type && POINTERS.includes(type.number('tag'));
  const { struct, lengths } = reader.shapeOf(isPointer ? type.node('baseType') : parameter, 0);
  return !lengths && struct?.fields.length && reader.fields <= STRUCT_LIMITS.fields ? struct : undefined;
}

/** CUDA's kernels are not marked yet, so any function that others can see may be one. */
export function noteStructs({ triple }: Module, fn: IrFunction, subprogram: () => DebugNode | undefined): void {
  if (!fn.isKernel && (fn.isModuleLocal || !triple.startsWith('nvptx'))) return;
  const [, ...parameters] = subprogram()?.node('type')?.list('types') ?? [];
  if (parameters.length !== fn.arguments.length) return;
  for (const [index, argument] of fn.arguments.entries()) {
    const layout = structOf(parameters[index]);
    if (layout) argument.attributes = new Map(argument.attributes).set(STRUCT_ATTRIBUTE, JSON.stringify(layout));
  }
}
