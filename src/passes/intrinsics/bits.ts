// Intrinsics that count and move bits, at any width.
import type { Builder } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability, Op, OpenClStd } from '../../spirv/enums.generated.ts';
import {
  hasStandardWidth,
  type IntrinsicCall,
  type IntrinsicTable,
  integersLike,
  openClStd,
  requireArguments,
} from './intrinsic.ts';

const WORD_BITS = 32;

/** Lowest first; the last is filled up with zeros. */
function wordsOf(builder: Builder, value: Value): Value[] {
  const word = integersLike(builder, value.type, WORD_BITS);
  return Array.from({ length: Math.ceil(scalarBits(value.type) / WORD_BITS) }, (_, index) =>
    builder.resize(builder.lshr(value, index * WORD_BITS), word),
  );
}

function countOnes(builder: Builder, value: Value): Value {
  if (hasStandardWidth(value.type)) return openClStd(builder, OpenClStd.popcount, [value]);
  const counts = wordsOf(builder, value).map((word) => countOnes(builder, word));
  return builder.resize(
    counts.reduce((sum, count) => builder.add(sum, count)),
    value.type,
  );
}

export function countLeadingZeros(builder: Builder, value: Value): Value {
  if (hasStandardWidth(value.type)) return openClStd(builder, OpenClStd.clz, [value]);
  const words = wordsOf(builder, value);
  const count = words.slice(1).reduce(
    (below, word) => {
      const isEmpty = builder.compare(Predicate.Eq, word, 0);
      return builder.select(isEmpty, builder.add(below, WORD_BITS), countLeadingZeros(builder, word));
    },
    countLeadingZeros(builder, words[0]),
  );
  return builder.resize(builder.sub(count, words.length * WORD_BITS - scalarBits(value.type)), value.type);
}

/** Whether the call is in a kernel whose target has the capability, on a type that OpenCL C has. */
function mayUse({ environment, type }: IntrinsicCall, capability: Capability): boolean {
  return environment.runsKernels && environment.allowsCapability(capability) && hasStandardWidth(type);
}

function countTrailingZeros(call: IntrinsicCall): Value {
  const {
    builder,
    args: [value],
  } = call;
  // `ctz` came with OpenCL 2.0, as generic pointers did.
  if (mayUse(call, Capability.GenericPointer)) return openClStd(builder, OpenClStd.ctz, [value]);
  return countOnes(builder, builder.and(builder.not(value), builder.sub(value, 1)));
}

/** Reverses the order of the groups of `group` bits, by swapping ever smaller halves. */
function reverseGroups(builder: Builder, value: Value, group: number): Value {
  const bits = scalarBits(value.type);
  const width = 2 ** Math.ceil(Math.log2(bits));
  let result = builder.resize(value, integersLike(builder, value.type, width));
  for (let half = width / 2; half >= group; half /= 2) {
    // Ones in the low half of every 2 × `half` bits.
    const mask = ((1n << BigInt(width)) - 1n) / ((1n << BigInt(half)) + 1n);
    result = builder.or(builder.shl(builder.and(result, mask), half), builder.and(builder.lshr(result, half), mask));
  }
  return builder.resize(builder.lshr(result, width - bits), value.type);
}

function reverseBits(call: IntrinsicCall): Value {
  const { builder, type, args } = call;
  const isNative = mayUse(call, Capability.BitInstructions) && type.kind === 'int';
  return isNative ? builder.spirv(Op.BitReverse, type, args) : reverseGroups(builder, args[0], 1);
}

function funnelShift({ builder, type, args: [high, low, amount] }: IntrinsicCall, toLeft: boolean): Value {
  const bits = scalarBits(type);
  if (bits === 1) return toLeft ? high : low;
  const shift = bits & (bits - 1) ? builder.binary(Opcode.URem, amount, bits) : builder.and(amount, bits - 1);
  if (shift.kind === 'int' && shift.value !== 0n) {
    const left = toLeft ? Number(shift.value) : bits - Number(shift.value);
    return builder.or(builder.shl(high, left), builder.lshr(low, bits - left));
  }
  // The other operand moves in two steps, since one of the whole width would be poison.
  const rest = builder.sub(builder.constants.of(type, bits - 1), shift);
  return toLeft
    ? builder.or(builder.shl(high, shift), builder.lshr(builder.lshr(low, 1), rest))
    : builder.or(builder.shl(builder.shl(high, 1), rest), builder.lshr(low, shift));
}

function carrylessMultiply({ builder, type, args: [left, right] }: IntrinsicCall): Value {
  let product: Value = builder.constants.zero(type);
  for (let bit = 0n; bit < scalarBits(type); bit++) {
    product = builder.xor(product, builder.mul(left, builder.and(right, 1n << bit)));
  }
  return product;
}

function swapBytes({ builder, type, args }: IntrinsicCall): Value {
  requireArguments(scalarBits(type) % 8 === 0);
  return reverseGroups(builder, args[0], 8);
}

export const BIT_INTRINSICS: IntrinsicTable = {
  ctpop: ['i:=', ({ builder, args }) => countOnes(builder, args[0])],
  ctlz: ['i:=*', ({ builder, args }) => countLeadingZeros(builder, args[0])],
  cttz: ['i:=*', countTrailingZeros],
  bswap: ['i:=', swapBytes],
  bitreverse: ['i:=', reverseBits],
  fshl: ['i:===', (call) => funnelShift(call, true)],
  fshr: ['i:===', (call) => funnelShift(call, false)],
  clmul: ['i:==', carrylessMultiply],
};
