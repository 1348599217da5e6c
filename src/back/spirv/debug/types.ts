// Describes types. Where SPIR-V's rules are narrower than DWARF's, a type becomes the nearest one with its layout.
import { DWARF } from '../../../front/llvm/debug/words.ts';
import { bitsOf, chainOf } from '../../../ir/debug-entries.ts';
import type { DebugEntry } from '../../../ir/debug-info.ts';
import { Capability, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { LIMITS } from '../../../support/limits.ts';
import { COMPOSITE_TAGS, DebugFlag, DebugOp, ENCODINGS, POINTER_STORAGE, QUALIFIER_TAGS, spirvFlags } from './codes.ts';
import type { DebugInstructions } from './instructions.ts';

const MOST_LANES = 4;
/** Well within the 65,535 words of an instruction. */
const MOST_PARTS = 30_000;

const POINTER_FLAGS: ReadonlyMap<number | undefined, number> = new Map([
  [DWARF.DW_TAG_pointer_type, 0],
  [DWARF.DW_TAG_reference_type, DebugFlag.LValueReference],
  [DWARF.DW_TAG_rvalue_reference_type, DebugFlag.RValueReference],
]);

function isAlias({ kind, tag = 0 }: DebugEntry): boolean {
  return kind === 'DerivedType' && (tag === DWARF.DW_TAG_typedef || QUALIFIER_TAGS.includes(tag));
}

function underlying(type: DebugEntry | undefined): DebugEntry | undefined {
  return chainOf(type, 'baseType').find((each) => !isAlias(each));
}

function isRecord(type: DebugEntry | undefined): boolean {
  return type?.kind === 'CompositeType' && COMPOSITE_TAGS.includes(type.tag ?? 0);
}

function partsOf(list: DebugEntry['elements']): (DebugEntry | undefined)[] {
  return list?.slice(0, MOST_PARTS) ?? [];
}

/** At least 1, since the OpenCL set has no array of unknown length. */
function lengthOf({ count, lowerBound = 0n, upperBound }: Partial<DebugEntry> = {}): bigint {
  const length = count ?? (upperBound ?? 0n) - lowerBound + 1n;
  return length > 0n && length < 2n ** 32n ? length : 1n;
}

export class TypeDescriber {
  /** The records that are being written, and have no id to refer to yet. */
  readonly open = new Set<DebugEntry>();
  private readonly out: DebugInstructions;
  private readonly scopes: { parentOf(entry: DebugEntry): Id };
  private readonly ids = new Map<DebugEntry, Id>();
  /** Those that rest on a mere declaration of an open record, and so hold only for now. */
  private readonly provisional = new Set<Id>();
  private readonly typedefNames = new Map<DebugEntry, string | undefined>();
  private depth = 0;

  constructor(out: DebugInstructions, scopes: { parentOf(entry: DebugEntry): Id }) {
    this.out = out;
    this.scopes = scopes;
  }

  idOf(type: DebugEntry | undefined): Id {
    if (!type) return this.basic('void');
    const known = this.ids.get(type);
    if (known) return known;
    if (this.open.has(type) || this.depth > LIMITS.nesting) return this.declaration(type);
    this.depth++;
    const id = this.describe(type);
    this.depth--;
    if (!this.provisional.has(id) || this.open.size === 0) this.ids.set(type, id);
    return id;
  }

  signature(type: DebugEntry | undefined): Id {
    const { out } = this;
    const [result, ...parameters] = type?.kind === 'SubroutineType' ? partsOf(type.types) : [];
    return out.share(DebugOp.TypeFunction, [
      out.number(spirvFlags(type?.flags)),
      result ? this.idOf(result) : out.builder.registry.voidType(),
      ...parameters.flatMap((parameter) => (parameter ? this.idOf(parameter) : [])),
    ]);
  }

  /** For a record or a function that has been written. */
  describeTemplate(target: Id, { templateParams, file }: DebugEntry): void {
    const { out } = this;
    const parameters = partsOf(templateParams).flatMap((parameter) => {
      const isType = parameter?.kind === 'TemplateTypeParameter';
      if (!parameter || (!isType && parameter.value === undefined)) return [];
      const value = isType ? out.none : out.constant(parameter.value);
      const operands = [
        out.text(parameter.name),
        this.idOf(parameter.type),
        value,
        ...out.place({ ...parameter, file }),
      ];
      return out.share(DebugOp.TypeTemplateParameter, operands);
    });
    if (parameters.length > 0) out.write(DebugOp.TypeTemplate, [target, ...parameters]);
  }

  private describe(type: DebugEntry): Id {
    const { kind, tag = 0, name, size } = type;
    if (kind === 'SubroutineType') return this.signature(type);
    if (kind === 'DerivedType') return this.derived(type);
    if (isRecord(type)) return this.record(type);
    if (kind === 'CompositeType' && tag === DWARF.DW_TAG_array_type) return this.array(type);
    if (kind === 'CompositeType' && tag === DWARF.DW_TAG_enumeration_type) return this.enumeration(type);
    const isUnsigned = type.encoding === DWARF.DW_ATE_UTF;
    return this.basic(name ?? 'unknown', size, isUnsigned ? DWARF.DW_ATE_unsigned : type.encoding);
  }

  private basic(name: string, bits = 0, encoding = 0): Id {
    const { out } = this;
    const operands = [out.text(name), out.constant(bits), out.number(Math.max(ENCODINGS.indexOf(encoding), 0))];
    return out.share(DebugOp.TypeBasic, out.isNonSemantic ? [...operands, out.number(0)] : operands);
  }

  private around(op: DebugOp, base: Id, operands: readonly number[]): Id {
    const id = this.out.share(op, [base, ...operands]);
    if (this.provisional.has(base)) this.provisional.add(id);
    return id;
  }

  private derived(type: DebugEntry): Id {
    const { out } = this;
    const { tag = 0, baseType, dwarfAddressSpace = 0 } = type;
    const pointerFlags = POINTER_FLAGS.get(tag);
    if (pointerFlags !== undefined) {
      const storage = POINTER_STORAGE[dwarfAddressSpace] ?? StorageClass.Generic;
      const flags = out.number(spirvFlags(type.flags) | pointerFlags);
      return this.around(DebugOp.TypePointer, this.idOf(baseType), [out.number(this.usable(storage)), flags]);
    }
    if (QUALIFIER_TAGS.includes(tag))
      return this.around(DebugOp.TypeQualifier, this.idOf(baseType), [out.number(QUALIFIER_TAGS.indexOf(tag))]);
    if (tag === DWARF.DW_TAG_ptr_to_member_type) return this.basic('member pointer', type.size, DWARF.DW_ATE_signed);
    return tag === DWARF.DW_TAG_typedef ? this.typedef(type) : this.idOf(baseType);
  }

  /** As a literal, a storage class would need its capability. */
  private usable(storage: StorageClass): StorageClass {
    const { isNonSemantic, builder } = this.out;
    const isMissing = storage === StorageClass.Generic && !builder.needs.has(Capability.GenericPointer);
    return isMissing && !isNonSemantic ? StorageClass.Function : storage;
  }

  /** Only a basic type may have one. A nameless record takes the name instead. */
  private typedef(type: DebugEntry): Id {
    const { out } = this;
    const base = chainOf(type, 'baseType').find(({ tag }) => tag !== DWARF.DW_TAG_typedef);
    if (base?.kind === 'BasicType') {
      const operands = [out.text(type.name), this.idOf(base), ...out.place(type), this.scopes.parentOf(type)];
      return out.share(DebugOp.Typedef, operands);
    }
    if (base && !this.typedefNames.has(base)) this.typedefNames.set(base, type.name);
    return this.idOf(type.baseType);
  }

  /** An array of arrays for several dimensions, since the Khronos translator takes further lengths for lower bounds. */
  private array({ baseType, elements = [], flags = 0 }: DebugEntry): Id {
    const { out } = this;
    const lengths = elements.length > 0 ? elements.map((range) => lengthOf(range)) : [1n];
    const lane = underlying(baseType);
    if (flags & DWARF.DIFlagVector && lane?.kind === 'BasicType' && lengths[0] <= MOST_LANES)
      return out.share(DebugOp.TypeVector, [this.idOf(lane), out.number(Number(lengths[0]))]);
    const around = (element: Id, length: bigint): Id => this.around(DebugOp.TypeArray, element, [out.constant(length)]);
    return lengths.reduceRight(around, this.idOf(baseType));
  }

  private nameOf(type: DebugEntry): Id {
    return this.out.text(type.name || this.typedefNames.get(type));
  }

  private enumeration(type: DebugEntry): Id {
    const { out } = this;
    const { baseType, elements, flags } = type;
    return out.share(DebugOp.TypeEnum, [
      this.nameOf(type),
      baseType ? this.idOf(baseType) : out.none,
      ...out.place(type),
      this.scopes.parentOf(type),
      out.constant((type.size || bitsOf(baseType)) >>> 0 || 32),
      out.number(spirvFlags(flags)),
      ...partsOf(elements).flatMap((each) => (each ? [out.constant(each.value), out.text(each.name)] : [])),
    ]);
  }

  private recordHead(type: DebugEntry, parent: Id, flags: number): number[] {
    const { out } = this;
    const kind = out.number(COMPOSITE_TAGS.indexOf(type.tag ?? 0));
    const layout = [out.text(type.identifier), out.constant(type.size), out.number(flags)];
    return [this.nameOf(type), kind, ...out.place(type), parent, ...layout];
  }

  /** What stands for a type that cannot be referred to here. */
  private declaration(type: DebugEntry): Id {
    if (!isRecord(type)) return this.basic(type.name ?? 'unknown', bitsOf(type));
    const parent = this.scopes.parentOf({ kind: 'Unknown' });
    const id = this.out.share(DebugOp.TypeComposite, this.recordHead(type, parent, DebugFlag.ForwardDeclaration));
    this.provisional.add(id);
    return id;
  }

  /** In the OpenCL set a record comes before its members, which name it. The non-semantic one cannot refer ahead. */
  private record(type: DebugEntry): Id {
    const { out } = this;
    const parts = partsOf(type.elements).filter((part): part is DebugEntry => this.isPart(type, part));
    const id = out.builder.newId();
    const partIds = parts.map(() => out.builder.newId());
    this.open.add(type);
    const head = this.recordHead(type, this.scopes.parentOf(type), spirvFlags(type.flags));
    const writeParts = (): void => parts.forEach((part, index) => void this.part(part, id, partIds[index]));
    if (out.isNonSemantic) writeParts();
    out.write(DebugOp.TypeComposite, [...head, ...partIds], id);
    this.open.delete(type);
    this.ids.set(type, id);
    if (!out.isNonSemantic) writeParts();
    this.describeTemplate(id, type);
    return id;
  }

  /** Methods name their class as their parent instead. */
  private isPart(record: DebugEntry, part: DebugEntry | undefined): boolean {
    if (part?.kind !== 'DerivedType') return false;
    if (part.tag !== DWARF.DW_TAG_inheritance)
      return part.tag === DWARF.DW_TAG_member || part.tag === DWARF.DW_TAG_variable;
    const base = underlying(part.baseType);
    return isRecord(base) && [record, base].every((each) => each?.tag !== DWARF.DW_TAG_union_type);
  }

  private part(part: DebugEntry, record: Id, id: Id): void {
    const { out } = this;
    const { baseType, flags = 0, extraData } = part;
    const whole = out.isNonSemantic ? [] : [record];
    const layout = [
      out.constant(part.offset),
      out.constant(part.size || bitsOf(baseType)),
      out.number(spirvFlags(flags)),
    ];
    const isBase = part.tag === DWARF.DW_TAG_inheritance;
    // spirv-val refuses every DebugTypeInheritance of the non-semantic set, so there a base is a member.
    if (isBase && !out.isNonSemantic) {
      out.write(DebugOp.TypeInheritance, [...whole, this.idOf(underlying(baseType)), ...layout], id);
      return;
    }
    const value = flags & DWARF.DIFlagStaticMember && extraData !== undefined ? [out.constant(extraData)] : [];
    const head = [out.text(isBase ? baseType?.name : part.name), this.idOf(baseType), ...out.place(part)];
    out.write(DebugOp.TypeMember, [...head, ...whole, ...layout, ...value], id);
  }
}
