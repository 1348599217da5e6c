// A pointer as an integer, which is the form that memory, casts and generic pointers hold. Null is zero. A pointer
// into a buffer is what the host gave, plus its steps. Local and private pointers have a tag in the top bits.
import type { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { IntType } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BUFFER_OFFSET_BITS } from '../../target/reflection.ts';
import { Space } from './spaces.ts';

/** From the top: the tag, the number of an array, and a signed offset in that array. */
const TAGGED_FIELDS = {
  64: { localTag: 0x7ff1n, tagShift: 48n, offsetBits: 32 },
  32: { localTag: 0xen, tagShift: 28n, offsetBits: 22 },
} as const;

export class AddressFormat {
  readonly type: IntType;
  private readonly bits: 32 | 64;

  constructor({ layout, types }: Module) {
    this.bits = layout.pointerBits() === 32 ? 32 : 64;
    this.type = types.int(this.bits);
  }

  /** The most bytes that an array may have if its address is taken. */
  get largestTaggedArray(): number {
    return 2 ** (TAGGED_FIELDS[this.bits].offsetBits - 1);
  }

  /** Offset 0 in the nth array. It lies mid-range, so that stepping below it keeps the tag. */
  taggedBase(space: Space, ordinal: number): bigint {
    const { tagShift, offsetBits } = TAGGED_FIELDS[this.bits];
    const middle = 2 ** (Number(tagShift) - offsetBits - 1);
    return (this.tagOf(space) << tagShift) + (BigInt(middle + (ordinal % (middle - middle / 8))) << BigInt(offsetBits));
  }

  hasTag(builder: Builder, address: Value, space: Space): Value {
    return builder.compare(Predicate.Eq, builder.lshr(address, TAGGED_FIELDS[this.bits].tagShift), this.tagOf(space));
  }

  /** Of a tagged address: the `i32` bytes into its array. */
  arrayOffset(builder: Builder, address: Value): Value {
    const spare = 32 - TAGGED_FIELDS[this.bits].offsetBits;
    return builder.ashr(builder.shl(builder.resize(address, builder.types.i32), spare), spare);
  }

  /** With bound buffers: the `i32` by which the host names the buffer. */
  bufferNumber(builder: Builder, address: Value): Value {
    return builder.resize(builder.lshr(address, BUFFER_OFFSET_BITS[this.bits]), builder.types.i32);
  }

  /** With bound buffers: the `i32` bytes into the buffer. */
  bufferOffset(builder: Builder, address: Value): Value {
    return builder.and(builder.resize(address, builder.types.i32), 2 ** BUFFER_OFFSET_BITS[this.bits] - 1);
  }

  private tagOf(space: Space): bigint {
    return TAGGED_FIELDS[this.bits].localTag + (space === Space.Local ? 0n : 1n);
  }
}
