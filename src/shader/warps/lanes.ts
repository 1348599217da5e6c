// A work-item's place in its warp, where warps are not the device's own sub-groups, and arithmetic on sets of lanes.
import { readBuiltIn } from '../../front/import/work-items.ts';
import type { Builder, Operand } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, OpenClStd } from '../../spirv/enums.generated.ts';

/** The highest lane of a set; -1 if it is empty. */
export function highestLane(builder: Builder, lanes: Value): Value {
  const zeros = builder.emit(Opcode.OpenClStd, lanes.type, [lanes], OpenClStd.clz);
  return builder.sub(builder.constants.i32(scalarBits(lanes.type) - 1), builder.resize(zeros, builder.types.i32));
}

export function lowestLane(builder: Builder, lanes: Value): Value {
  return highestLane(builder, builder.and(lanes, builder.sub(builder.constants.zero(lanes.type), lanes)));
}

export function isEmpty(builder: Builder, lanes: Value): Value {
  return builder.compare(Predicate.Eq, lanes, 0);
}

/** A set of lanes as the four words that SPIR-V's ballots and masks are. */
export function asWords(builder: Builder, lanes: Value): Value {
  const { types, constants } = builder;
  const high = scalarBits(lanes.type) > 32 ? builder.lshr(lanes, 32) : constants.i32(0);
  const words = [lanes, high].map((word) => builder.resize(word, types.i32));
  return builder.compose(types.vector(types.i32, 4), [...words, constants.i32(0), constants.i32(0)]);
}

/** All its values are `i32`, or sets of `maskType`, and are computed where the kernel starts. */
export class Lanes {
  /** Of a full warp: a power of two, up to 64. */
  readonly size: number;
  readonly maskType: Type;
  readonly whole: Value;
  /** Work-items in the work-group. */
  readonly volume: Value;
  /** The work-item's number in the work-group. Each warp has a run of them. */
  readonly index: Value;
  readonly lane: Value;
  /** The index of the warp's lane 0. */
  readonly first: Value;
  /** The lanes that the warp has: fewer than `size` in a short last one. */
  readonly count: Value;
  readonly present: Value;
  /** The `<3 x i32>` of the work-item that is number `index` in the work-group's linear order. */
  readonly localId: Value;
  private readonly prologue: Builder;

  /** Warps are parts of the device's sub-groups if `subGroupSize` is given, and else runs of local ids. */
  constructor(prologue: Builder, size: number, subGroupSize?: number) {
    const { types, constants } = prologue;
    const axes = (builtIn: BuiltIn): Value[] =>
      prologue.members(readBuiltIn(prologue, builtIn)).map((axis) => prologue.resize(axis, types.i32));
    const sizes = axes(BuiltIn.WorkgroupSize);
    const [ids, radices] = subGroupSize
      ? [[BuiltIn.SubgroupLocalInvocationId, BuiltIn.SubgroupId].flatMap(axes), [constants.i32(subGroupSize)]]
      : [axes(BuiltIn.LocalInvocationId), sizes];
    this.prologue = prologue;
    this.size = size;
    this.maskType = size > 32 ? types.i64 : types.i32;
    this.whole = constants.of(this.maskType, 2n ** BigInt(size) - 1n);
    this.volume = sizes.reduce((product, each) => prologue.mul(product, each));
    this.index = ids.reduceRight((outer, id, axis) => prologue.add(id, prologue.mul(outer, radices[axis])));
    const row = prologue.binary(Opcode.UDiv, this.index, sizes[0]);
    this.localId = prologue.compose(types.vector(types.i32, 3), [
      prologue.binary(Opcode.URem, this.index, sizes[0]),
      prologue.binary(Opcode.URem, row, sizes[1]),
      prologue.binary(Opcode.UDiv, row, sizes[1]),
    ]);
    this.lane = prologue.and(this.index, size - 1);
    this.first = prologue.and(this.index, -size);
    const rest = prologue.sub(this.volume, this.first);
    this.count = prologue.select(prologue.compare(Predicate.Ult, rest, size), rest, size);
    this.present = this.upTo(prologue, prologue.sub(this.count, 1));
  }

  /** The set of one lane. */
  only(builder: Builder, lane: Operand): Value {
    const distance = builder.resize(builder.operand(lane, builder.types.i32), this.maskType);
    return builder.shl(builder.constants.of(this.maskType, 1), distance);
  }

  below(builder: Builder, lane: Value): Value {
    return builder.sub(this.only(builder, lane), 1);
  }

  upTo(builder: Builder, lane: Value): Value {
    return builder.sub(builder.shl(this.only(builder, lane), 1), 1);
  }

  /** The value of a sub-group variable. */
  variable(builtIn: BuiltIn): Value {
    const { prologue: builder, lane, size } = this;
    const shift = Math.log2(size);
    switch (builtIn) {
      case BuiltIn.SubgroupSize:
        return this.count;
      case BuiltIn.SubgroupMaxSize:
        return builder.constants.i32(size);
      case BuiltIn.NumSubgroups:
      case BuiltIn.NumEnqueuedSubgroups:
        return builder.lshr(builder.add(this.volume, size - 1), shift);
      case BuiltIn.SubgroupId:
        return builder.lshr(this.index, shift);
      case BuiltIn.SubgroupEqMask:
        return asWords(builder, this.only(builder, lane));
      case BuiltIn.SubgroupLtMask:
        return asWords(builder, this.below(builder, lane));
      case BuiltIn.SubgroupLeMask:
        return asWords(builder, this.upTo(builder, lane));
      case BuiltIn.SubgroupGeMask:
        return asWords(builder, builder.xor(this.below(builder, lane), this.whole));
      case BuiltIn.SubgroupGtMask:
        return asWords(builder, builder.xor(this.upTo(builder, lane), this.whole));
      default:
        return lane;
    }
  }
}
