// For each type that cannot be in memory as it is: a plain type of the same size, and its constants with the same bytes.
import type { Constant } from '../../ir/constant.ts';
import type { Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { memberCount, memberType, type StructType, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Legality } from './legality.ts';

/** A member of a storage struct. */
interface Field {
  readonly type: Type;
  readonly offset: number;
  /** The original member that it holds; undefined for padding. */
  readonly member?: number;
}

export class Storage {
  private readonly legality: Legality;
  private readonly module: Module;
  private readonly storageTypes = new Map<Type, Type>();
  private readonly fields = new Map<Type, readonly Field[]>();

  constructor(legality: Legality) {
    this.legality = legality;
    this.module = legality.module;
  }

  /** Its alignment may be lower. A variable of no size gets one element, since SPIR-V has no empty arrays. */
  typeOf(type: Type): Type {
    if (this.legality.isPlain(type)) return type;
    const storage = this.storageTypes.get(type) ?? this.newType(type);
    this.storageTypes.set(type, storage);
    return storage;
  }

  constantOf(constant: Constant): Constant {
    const { constants, layout } = this.module;
    const { type } = constant;
    const storage = this.typeOf(type);
    if (storage === type) return constant;
    if (constant.kind === 'undef' || constant.kind === 'poison') return constants.undef(storage);
    if (constant.kind === 'null' || layout.sizeOf(type) === 0) return constants.zero(storage);
    if (constant.kind === 'composite' && (type.kind !== 'vector' || this.hasPlainLanes(type))) {
      const fields = this.fields.get(type);
      const members = Array.from({ length: memberCount(storage) }, (_, index) => {
        const element = constant.elements[fields ? (fields[index].member ?? -1) : index];
        return element ? this.constantOf(element) : constants.zero(memberType(storage, index));
      });
      return constants.composite(storage, members);
    }
    const bits = this.bitsOf(constant);
    if (storage.kind !== 'array') return constants.of(storage, bits);
    const words = Array.from({ length: storage.length }, (_, index) =>
      constants.of(storage.element, bits >> BigInt(index * scalarBits(storage.element))),
    );
    return constants.composite(storage, words);
  }

  private bitsOf(constant: Constant): bigint {
    if (constant.kind === 'int') return constant.value;
    if (constant.kind === 'float') return constant.bits;
    if (constant.kind === 'undef' || constant.kind === 'poison') return 0n;
    if (constant.kind !== 'composite')
      unsupported('an initializer cannot hold an address in a type that the target lacks');
    const width = BigInt(scalarBits(constant.type));
    return constant.elements.reduceRight((bits, lane) => (bits << width) | this.bitsOf(lane), 0n);
  }

  private hasPlainLanes(vector: Type): boolean {
    const lane = scalarOf(vector);
    return this.legality.isPlain(lane) && this.module.layout.bitsOf(lane) === this.module.layout.sizeOf(lane) * 8;
  }

  private newType(type: Type): Type {
    const { types, layout } = this.module;
    const size = layout.sizeOf(type);
    if (type.kind === 'array') return types.array(this.typeOf(type.element), size === 0 ? 1 : type.length);
    if (size === 0) return types.i8;
    if (type.kind === 'struct') return this.newStruct(type);
    if (type.kind === 'vector' && this.hasPlainLanes(type))
      return types.array(type.element, size / layout.sizeOf(type.element));
    const word = Math.min(size & -size, 8);
    return word === size ? types.int(size * 8) : types.array(types.int(word * 8), size / word);
  }

  /** Without padding if the members fall into place by themselves; else packed, with the padding spelled out. */
  private newStruct(type: StructType): Type {
    const { types, layout } = this.module;
    const size = layout.sizeOf(type);
    const members = type.members.flatMap((member, index): Field[] =>
      layout.sizeOf(member) === 0
        ? []
        : [{ type: this.typeOf(member), offset: layout.offsetOf(type, index), member: index }],
    );
    const natural = types.struct(members.map((field) => field.type));
    const fits =
      this.legality.isPlain(natural) &&
      layout.sizeOf(natural) === size &&
      members.every(({ offset }, index) => layout.offsetOf(natural, index) === offset);
    const withPadding = (field: Field, index: number): Field[] => {
      const end = field.offset + layout.sizeOf(field.type);
      const gap = (members[index + 1]?.offset ?? size) - end;
      return gap === 0 ? [field] : [field, { type: types.array(types.i8, gap), offset: end }];
    };
    const fields = fits ? members : members.flatMap(withPadding);
    this.fields.set(type, fields);
    return types.struct(
      fields.map((field) => field.type),
      !fits,
    );
  }
}
