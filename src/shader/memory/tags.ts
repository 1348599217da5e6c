// A pointer's 64-bit form, which memory, integers and generic pointers hold. A device address is itself, and null
// is zero. Other pointers carry a tag in the top 16 bits that no device address has.
import type { Builder } from '../../ir/builder.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { Space } from './spaces.ts';

const TAG_SHIFT = 48n;

function tagOf(space: Space): bigint {
  return space === Space.Local ? 0x7ff1n : 0x7ff2n;
}

/** The 64-bit form of offset 0 in the nth array. It lies mid-range, so that stepping below it keeps the tag. */
export function taggedBase(space: Space, ordinal: number): bigint {
  return (tagOf(space) << TAG_SHIFT) + (BigInt(0x8000 + (ordinal % 0x7000)) << 32n);
}

export function hasTag(builder: Builder, address: Value, space: Space): Value {
  return builder.compare(Predicate.Eq, builder.lshr(address, TAG_SHIFT), tagOf(space));
}
