// Debug types as entries.
import {
  COMPOSITE_TAGS,
  DebugFlag,
  DebugOp,
  ENCODINGS,
  llvmFlags,
  POINTER_STORAGE,
  QUALIFIER_TAGS,
} from '../../../back/spirv/debug/codes.ts';
import { DWARF } from '../../../front/llvm/debug/words.ts';
import { bitsOf, chainOf } from '../../../ir/debug-entries.ts';
import type { DebugEntry, DebugKind } from '../../../ir/debug-info.ts';
import type { EntryLifter } from './entries.ts';
import type { DebugOperands } from './operands.ts';

export const TYPE_KINDS: Readonly<Partial<Record<DebugOp, DebugKind>>> = {
  [DebugOp.TypeBasic]: 'BasicType',
  [DebugOp.TypePointer]: 'DerivedType',
  [DebugOp.TypeQualifier]: 'DerivedType',
  [DebugOp.Typedef]: 'DerivedType',
  [DebugOp.TypeMember]: 'DerivedType',
  [DebugOp.TypeInheritance]: 'DerivedType',
  [DebugOp.TypeArray]: 'CompositeType',
  [DebugOp.TypeVector]: 'CompositeType',
  [DebugOp.TypeEnum]: 'CompositeType',
  [DebugOp.TypeComposite]: 'CompositeType',
  [DebugOp.TypeFunction]: 'SubroutineType',
  [DebugOp.TypeTemplateParameter]: 'TemplateTypeParameter',
};

/** In the upper half of a module's generator word. */
const KHRONOS_TRANSLATOR = 6;
const REFERENCE_FLAGS = DebugFlag.LValueReference | DebugFlag.RValueReference;

type Fields = Partial<DebugEntry>;

export function unknownType(): DebugEntry {
  return { kind: 'BasicType', tag: DWARF.DW_TAG_unspecified_type, name: 'unknown' };
}

function isSigned(type: DebugEntry | undefined): boolean {
  const encoding = chainOf(type, 'baseType').at(-1)?.encoding ?? DWARF.DW_ATE_signed;
  return encoding === DWARF.DW_ATE_signed || encoding === DWARF.DW_ATE_signed_char;
}

function basic(operands: DebugOperands): Fields {
  const [name, size, encoding] = [operands.text(), operands.size(), ENCODINGS[operands.number()]];
  return encoding
    ? { tag: DWARF.DW_TAG_base_type, name, size, encoding }
    : { tag: DWARF.DW_TAG_unspecified_type, name };
}

function pointer(entries: EntryLifter, operands: DebugOperands): Fields {
  const [baseType, space, flags] = [
    entries.type(operands),
    POINTER_STORAGE.indexOf(operands.number()),
    operands.number(),
  ];
  const reference =
    flags & DebugFlag.LValueReference ? DWARF.DW_TAG_reference_type : DWARF.DW_TAG_rvalue_reference_type;
  return {
    tag: flags & REFERENCE_FLAGS ? reference : DWARF.DW_TAG_pointer_type,
    baseType,
    size: entries.lifter.module.layout.pointerBits(),
    flags: llvmFlags(flags & ~REFERENCE_FLAGS),
    dwarfAddressSpace: space >= 0 ? space : undefined,
  };
}

function array(entries: EntryLifter, operands: DebugOperands): Fields {
  const baseType = entries.type(operands) ?? unknownType();
  const isVector = operands.op === DebugOp.TypeVector;
  const counts = isVector ? [BigInt(operands.number())] : operands.rest(() => operands.constant(true) ?? -1n);
  // The translator puts a lower bound for each dimension after the lengths.
  const hasBounds = entries.lifter.spirv.generator >>> 16 === KHRONOS_TRANSLATOR && counts.length % 2 === 0;
  const lengths = hasBounds ? counts.slice(0, counts.length / 2) : counts;
  const elements = lengths.map((count): DebugEntry => ({ kind: 'Subrange', count: count < 0n ? -1n : count }));
  return { tag: DWARF.DW_TAG_array_type, baseType, elements, flags: isVector ? DWARF.DIFlagVector : 0 };
}

function enumeration(entries: EntryLifter, operands: DebugOperands): Fields {
  const [name, baseType] = [operands.text(), entries.type(operands)];
  const head = { name, baseType, ...entries.place(operands), scope: entries.scope(operands), size: operands.size() };
  const flags = llvmFlags(operands.number());
  const elements = operands.rest(
    (): DebugEntry => ({
      kind: 'Enumerator',
      value: BigInt.asIntN(64, operands.constant(isSigned(baseType)) ?? 0n),
      name: operands.text() ?? '',
    }),
  );
  return { ...head, tag: DWARF.DW_TAG_enumeration_type, flags, elements };
}

function record(entries: EntryLifter, operands: DebugOperands, entry: DebugEntry): Fields {
  const [name, tag = DWARF.DW_TAG_structure_type] = [operands.text(), COMPOSITE_TAGS[operands.number()]];
  const head = { name, tag, ...entries.place(operands), scope: entries.scope(operands) };
  const [identifier, size, flags] = [operands.text(), operands.size(), llvmFlags(operands.number())];
  const elements = operands.rest(() => entries.entry(operands.word(), /^(DerivedType|Subprogram)$/) ?? []).flat();
  for (const element of elements) if (element.kind === 'DerivedType') element.scope = entry;
  return { ...head, identifier, size, flags, elements };
}

/** The record that lists it becomes its scope. */
function part(entries: EntryLifter, operands: DebugOperands): Fields {
  const isBase = operands.op === DebugOp.TypeInheritance;
  if (isBase && !operands.isNonSemantic) operands.word();
  const name = isBase ? undefined : operands.text();
  const baseType = entries.type(operands) ?? unknownType();
  const place = isBase ? {} : entries.place(operands);
  if (!isBase && !operands.isNonSemantic) operands.word();
  const [offset, size, flags] = [operands.size(), operands.size(), llvmFlags(operands.number())];
  if (isBase) return { tag: DWARF.DW_TAG_inheritance, baseType, offset, flags };
  const member = { tag: DWARF.DW_TAG_member, name, baseType, ...place, flags };
  if (!(flags & DWARF.DIFlagStaticMember)) return { ...member, offset, size };
  return { ...member, extraData: operands.constant(isSigned(baseType)) };
}

function templateParameter(entries: EntryLifter, operands: DebugOperands): Fields {
  const [name, type] = [operands.text(), entries.type(operands)];
  const value = operands.constant(isSigned(type));
  if (value === undefined) return { name, type };
  return { kind: 'TemplateValueParameter', tag: DWARF.DW_TAG_template_value_parameter, name, type, value };
}

export function liftType(entries: EntryLifter, operands: DebugOperands, entry: DebugEntry): Fields {
  switch (operands.op) {
    case DebugOp.TypeBasic:
      return basic(operands);
    case DebugOp.TypePointer:
      return pointer(entries, operands);
    case DebugOp.TypeQualifier:
      return { baseType: entries.type(operands), tag: QUALIFIER_TAGS[operands.number()] ?? DWARF.DW_TAG_const_type };
    case DebugOp.Typedef: {
      const head = { name: operands.text(), baseType: entries.type(operands), ...entries.place(operands) };
      return { ...head, tag: DWARF.DW_TAG_typedef, scope: entries.scope(operands) };
    }
    case DebugOp.TypeArray:
    case DebugOp.TypeVector:
      return array(entries, operands);
    case DebugOp.TypeEnum:
      return enumeration(entries, operands);
    case DebugOp.TypeComposite:
      return record(entries, operands, entry);
    case DebugOp.TypeFunction:
      return { flags: llvmFlags(operands.number()), types: operands.rest(() => entries.type(operands)) };
    case DebugOp.TypeTemplateParameter:
      return templateParameter(entries, operands);
    default:
      return part(entries, operands);
  }
}

function arrayBits({ baseType, elements = [], flags = 0 }: DebugEntry): number {
  const count = elements.reduce((product, range) => product * Math.max(Number(range?.count), 0), 1);
  const lanes = flags & DWARF.DIFlagVector && count > 0 ? 2 ** Math.ceil(Math.log2(count)) : count;
  return Math.min(lanes * bitsOf(baseType), Number.MAX_SAFE_INTEGER) || 0;
}

/** Adds what follows from other types, once all are there. */
export function settleTypes(entries: ReadonlySet<DebugEntry>): void {
  for (const entry of entries) {
    // DWARF has no entry for `void`.
    if (entry.kind === 'DerivedType' && entry.baseType?.name === 'void' && !entry.baseType.size)
      entry.baseType = undefined;
    if (entry.tag !== DWARF.DW_TAG_array_type) continue;
    for (const type of chainOf(entry, 'baseType').reverse())
      if (type.tag === DWARF.DW_TAG_array_type) type.size ??= arrayBits(type);
  }
  for (const entry of entries) {
    const { tag, size = 0, offset = 0, flags = 0 } = entry;
    const unit = tag === DWARF.DW_TAG_member && size > 0 ? bitsOf(entry.baseType) : 0;
    if (size >= unit) continue;
    entry.flags = flags | DWARF.DIFlagBitField;
    entry.extraData = BigInt(offset - (offset % unit));
  }
}
