// Votes and reductions from a warp's ballots and shuffles.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { buildShuffle, buildWarp, WarpOperation } from '../../ir/warp.ts';
import { GroupOperation, Op } from '../../spirv/enums.generated.ts';
import { type Reduction, reductionOf } from '../builtins/reductions.ts';
import { highestLane, isEmpty, type Lanes } from './lanes.ts';

/** The sub-group instruction that does for all active lanes what a warp operation does for those in its mask. */
export const WHOLE_WARP_INSTRUCTIONS: Partial<Record<WarpOperation, Op>> = {
  [WarpOperation.Any]: Op.GroupNonUniformAny,
  [WarpOperation.All]: Op.GroupNonUniformAll,
  [WarpOperation.Add]: Op.GroupNonUniformIAdd,
  [WarpOperation.SMin]: Op.GroupNonUniformSMin,
  [WarpOperation.SMax]: Op.GroupNonUniformSMax,
  [WarpOperation.UMin]: Op.GroupNonUniformUMin,
  [WarpOperation.UMax]: Op.GroupNonUniformUMax,
  [WarpOperation.And]: Op.GroupNonUniformBitwiseAnd,
  [WarpOperation.Or]: Op.GroupNonUniformBitwiseOr,
  [WarpOperation.Xor]: Op.GroupNonUniformBitwiseXor,
};

export function buildAny(builder: Builder, mask: Value, test: Value): Value {
  return builder.compare(Predicate.Ne, buildWarp(builder, WarpOperation.Ballot, mask, test), 0);
}

export function buildAll(builder: Builder, mask: Value, test: Value): Value {
  return isEmpty(builder, buildWarp(builder, WarpOperation.Ballot, mask, builder.not(test)));
}

export interface Combination {
  readonly reduction: Reduction;
  readonly operation: GroupOperation;
  /** The lanes that take part, none of which has left. */
  readonly members: Value;
  /** The warp's size, or a cluster's. */
  readonly width: number;
}

/**
 * Doubles a block of lanes at each step. All the members of a block know its total, so a lane asks any one member
 * of the neighbouring block, if there is one.
 */
export function buildCombination(builder: Builder, lanes: Lanes, what: Combination, value: Value): Value {
  const { reduction, operation, members, width } = what;
  const { lane } = lanes;
  let total = value;
  let prefix = operation === GroupOperation.InclusiveScan ? value : reduction.identity(builder, value.type);
  for (let step = 1; step < width; step *= 2) {
    const start = builder.and(builder.xor(lane, step), -step);
    const block = builder.constants.of(lanes.maskType, 2n ** BigInt(step) - 1n);
    const neighbours = builder.and(members, builder.shl(block, builder.resize(start, lanes.maskType)));
    const isAlone = isEmpty(builder, neighbours);
    const other = buildShuffle(
      builder,
      members,
      total,
      builder.select(isAlone, lane, highestLane(builder, neighbours)),
    );
    total = builder.select(isAlone, total, reduction.combine(builder, other, total));
    const addsNothing = builder.or(isAlone, builder.compare(Predicate.Ugt, start, lane));
    prefix = builder.select(addsNothing, prefix, reduction.combine(builder, other, prefix));
  }
  return operation === GroupOperation.InclusiveScan || operation === GroupOperation.ExclusiveScan ? prefix : total;
}

/** The lanes of the mask that have not left. */
export function buildMembers(builder: Builder, mask: Value): Value {
  return buildWarp(builder, WarpOperation.Ballot, mask, builder.constants.bool(true));
}

/** Undefined for an operation that is no reduction. Requires it to be no vote either. */
export function warpReduction(operation: WarpOperation): Reduction | undefined {
  return reductionOf(WHOLE_WARP_INSTRUCTIONS[operation] ?? Op.Nop);
}

/** Gives undefined for any other operation. */
export function expandVote({ subop, operands: [mask, test] }: Instruction, builder: Builder): Value | undefined {
  if (subop === WarpOperation.Any) return buildAny(builder, mask, test);
  return subop === WarpOperation.All ? buildAll(builder, mask, test) : undefined;
}

/** Gives undefined for any other operation. */
export function expandVoteOrReduction(instruction: Instruction, builder: Builder, lanes: Lanes): Value | undefined {
  const [mask, value] = instruction.operands;
  const vote = expandVote(instruction, builder);
  const reduction = warpReduction(instruction.subop);
  if (vote || !reduction) return vote;
  const members = buildMembers(builder, mask);
  return buildCombination(
    builder,
    lanes,
    { reduction, operation: GroupOperation.Reduce, members, width: lanes.size },
    value,
  );
}
