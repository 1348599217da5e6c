// Warp operations as the device's own sub-group instructions. A warp is a whole sub-group, or one of its equal parts.
// These instructions wait for nobody, so the lanes of a mask must come to them together: see pairing.ts.
import { ALL_MEMORY } from '../../front/cuda/warps.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { isWholeWarp, WarpOperation } from '../../ir/warp.ts';
import { BuiltIn, GroupOperation, Op, Scope } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { WHOLE_WARP_INSTRUCTIONS } from './expand.ts';
import { highestLane, type Lanes } from './lanes.ts';
import { hasInstruction } from './plan.ts';

function isOwnLane(value: Value): boolean {
  return (
    value.kind === 'instruction' && value.op === Opcode.BuiltIn && value.subop === BuiltIn.SubgroupLocalInvocationId
  );
}

export class NativeWarps {
  private readonly environment: TargetEnvironment;
  private readonly lanes: Lanes;
  private readonly subGroupSize: number;
  private readonly isSplit: boolean;

  constructor(environment: TargetEnvironment, lanes: Lanes, subGroupSize: number) {
    this.environment = environment;
    this.lanes = lanes;
    this.subGroupSize = subGroupSize;
    this.isSplit = subGroupSize > lanes.size;
  }

  /** A vote or a reduction that is one instruction; else undefined. */
  lowerWhole({ subop, type, operands: [mask, value] }: Instruction, builder: Builder): Value | undefined {
    const op = WHOLE_WARP_INSTRUCTIONS[subop as WarpOperation];
    if (!op || this.isSplit || !isWholeWarp(mask, this.lanes.size) || !hasInstruction(this.environment, op))
      return undefined;
    const isVote = subop === WarpOperation.Any || subop === WarpOperation.All;
    return builder.spirv(op, type, isVote ? [Scope.Subgroup, value] : [Scope.Subgroup, GroupOperation.Reduce, value]);
  }

  /** Requires votes and reductions to be lowered. */
  lower({ subop, type, operands: [mask, value, lane] }: Instruction, builder: Builder): Value {
    switch (subop) {
      case WarpOperation.ActiveMask:
        return this.ballot(builder, builder.constants.bool(true));
      case WarpOperation.Sync:
        return builder.spirv(Op.ControlBarrier, type, [Scope.Subgroup, Scope.Subgroup, ALL_MEMORY]);
      case WarpOperation.Shuffle:
        return this.shuffle(builder, value, lane);
      case WarpOperation.Ballot:
        return builder.and(this.ballot(builder, value), mask);
      default:
        return this.match(builder, mask, value);
    }
  }

  /** The sub-group's lane that the warp starts at. */
  private start(builder: Builder): Value {
    return builder.and(this.lanes.first, this.subGroupSize - 1);
  }

  private ballot(builder: Builder, test: Value): Value {
    const { types } = builder;
    const { maskType, whole } = this.lanes;
    const words = builder.spirv(Op.GroupNonUniformBallot, types.vector(types.i32, 4), [Scope.Subgroup, test]);
    if (!this.isSplit) return builder.extract(words, 0);
    const start = this.start(builder);
    const word = builder.emit(Opcode.ExtractElement, maskType, [words, builder.lshr(start, 5)]);
    return builder.and(builder.lshr(word, builder.and(start, 31)), whole);
  }

  private shuffle(builder: Builder, value: Value, lane: Value): Value {
    if (lane.kind === 'instruction' && lane.op === Opcode.Xor && isOwnLane(lane.operands[0])) {
      return builder.spirv(Op.GroupNonUniformShuffleXor, value.type, [Scope.Subgroup, value, lane.operands[1]]);
    }
    const source = this.isSplit ? builder.or(this.start(builder), lane) : lane;
    return builder.spirv(Op.GroupNonUniformShuffle, value.type, [Scope.Subgroup, value, source]);
  }

  /** Takes a round for each value that occurs. */
  private match(builder: Builder, mask: Value, value: Value): Value {
    const among = (test: Value): Value => builder.and(this.ballot(builder, test), mask);
    const initial = [builder.constants.zero(mask.type), among(builder.constants.bool(true))];
    const [found] = buildLoop(builder, initial, ([known, waiting]) => {
      const isSame = builder.compare(Predicate.Eq, value, this.shuffle(builder, value, highestLane(builder, waiting)));
      const same = among(isSame);
      const rest = builder.and(waiting, builder.not(same));
      return { next: [builder.select(isSame, same, known), rest], again: builder.compare(Predicate.Ne, rest, 0) };
    });
    return found;
  }
}
