// SPIR-V's sub-group instructions as warp operations, for a kernel whose sub-groups are not the device's own.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { buildShuffle, buildWarp, WarpOperation } from '../../ir/warp.ts';
import { type GroupOperation, Op, OpClass, OpenClStd } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import { nonUniformOf, reductionOf } from '../builtins/reductions.ts';
import { buildAll, buildAny, buildCombination, buildMembers } from './expand.ts';
import { asWords, highestLane, isEmpty, type Lanes, lowestLane } from './lanes.ts';

function constantOf(operand: Value): number {
  return operand.kind === 'int' ? operand.signed : unsupported('the size of a cluster must be a constant');
}

/** One instruction's lowering. Its operands leave out the scope. */
class SubGroupCall {
  private readonly instruction: Instruction;
  private readonly builder: Builder;
  private readonly lanes: Lanes;
  private readonly operands: readonly Value[];

  constructor(instruction: Instruction, builder: Builder, lanes: Lanes) {
    this.instruction = instruction;
    this.builder = builder;
    this.lanes = lanes;
    this.operands = instruction.operands.slice(1);
  }

  lower(): Value {
    const { builder, lanes, instruction } = this;
    const { lane } = lanes;
    const [first, second, third] = this.operands;
    const id = (): Value => builder.resize(second, builder.types.i32);
    switch (nonUniformOf(instruction.subop)) {
      case Op.ControlBarrier:
        return buildWarp(builder, WarpOperation.Sync, lanes.whole);
      case Op.GroupNonUniformElect:
        return builder.compare(Predicate.Eq, lowestLane(builder, this.mask()), lane);
      case Op.GroupNonUniformAll:
        return buildAll(builder, this.mask(), first);
      case Op.GroupNonUniformAny:
        return buildAny(builder, this.mask(), first);
      case Op.GroupNonUniformAllEqual:
        return this.allEqual(first);
      case Op.GroupNonUniformBallot:
        return asWords(builder, buildWarp(builder, WarpOperation.Ballot, this.mask(), first));
      case Op.GroupNonUniformInverseBallot:
        return this.hasLane(first, lane);
      case Op.GroupNonUniformBallotBitExtract:
        return this.hasLane(first, id());
      case Op.GroupNonUniformBallotBitCount:
        return this.countLanes(constantOf(first), second);
      case Op.GroupNonUniformBallotFindLSB:
        return lowestLane(builder, this.setOf(first));
      case Op.GroupNonUniformBallotFindMSB:
        return highestLane(builder, this.setOf(first));
      case Op.GroupNonUniformBroadcastFirst:
        return this.fromFirst(this.mask(), first);
      case Op.GroupNonUniformBroadcast:
      case Op.GroupNonUniformShuffle:
        return this.shuffle(first, id());
      case Op.GroupNonUniformShuffleXor:
      case Op.GroupNonUniformQuadSwap: {
        const isQuad = instruction.subop === Op.GroupNonUniformQuadSwap;
        return this.shuffle(first, builder.xor(lane, builder.add(id(), Number(isQuad))));
      }
      case Op.GroupNonUniformShuffleUp:
        return this.shuffle(first, builder.sub(lane, id()));
      case Op.GroupNonUniformShuffleDown:
        return this.shuffle(first, builder.add(lane, id()));
      case Op.GroupNonUniformQuadBroadcast:
        return this.shuffle(first, this.inCluster(4, id()));
      case Op.GroupNonUniformRotateKHR:
        return this.shuffle(first, this.inCluster(third ? constantOf(third) : lanes.size, builder.add(lane, id())));
      default:
        return this.combine();
    }
  }

  /** The non-uniform instructions work among the lanes that happen to be there, and the others wait for all. */
  private mask(): Value {
    const { instruction, builder, lanes } = this;
    const isNonUniform =
      INSTRUCTIONS.get(instruction.subop)?.class !== OpClass.Group || instruction.subop === Op.GroupNonUniformRotateKHR;
    return isNonUniform ? builder.emit(Opcode.Warp, lanes.maskType, [], WarpOperation.ActiveMask) : lanes.whole;
  }

  private shuffle(value: Value, lane: Value, mask = this.mask()): Value {
    const { builder } = this;
    const source = builder.and(lane, this.lanes.size - 1);
    return builder.mapLanes(value.type, [value], ([part]) => buildShuffle(builder, mask, part, source));
  }

  private fromFirst(members: Value, value: Value): Value {
    return this.shuffle(value, lowestLane(this.builder, members), members);
  }

  private inCluster(size: number, position: Value): Value {
    const { builder } = this;
    return builder.or(builder.and(this.lanes.lane, -size), builder.and(position, size - 1));
  }

  private allEqual(value: Value): Value {
    const { builder } = this;
    const members = this.mask();
    const equal = scalarOf(value.type).kind === 'int' ? Predicate.Eq : Predicate.FOeq;
    const parts = builder.members(builder.compare(equal, value, this.fromFirst(members, value)));
    const agrees = parts.reduce((all, part) => builder.and(all, part));
    return buildAll(builder, members, agrees);
  }

  private setOf(words: Value): Value {
    const { builder, lanes } = this;
    const word = (index: number): Value => builder.resize(builder.extract(words, index), lanes.maskType);
    return builder.and(lanes.size > 32 ? builder.or(word(0), builder.shl(word(1), 32)) : word(0), lanes.present);
  }

  private hasLane(words: Value, lane: Value): Value {
    const { builder } = this;
    return builder.not(isEmpty(builder, builder.and(this.setOf(words), this.lanes.only(builder, lane))));
  }

  private countLanes(operation: GroupOperation, words: Value): Value {
    const { builder, lanes } = this;
    const ranges = [lanes.whole, lanes.upTo(builder, lanes.lane), lanes.below(builder, lanes.lane)];
    const counted = builder.and(this.setOf(words), ranges[operation]);
    const count = builder.emit(Opcode.OpenClStd, counted.type, [counted], OpenClStd.popcount);
    return builder.resize(count, this.instruction.type);
  }

  private combine(): Value {
    const { builder, lanes, instruction } = this;
    const reduction =
      reductionOf(instruction.subop) ??
      unsupported(
        `${INSTRUCTIONS.nameOf(instruction.subop)} needs the device's own sub-groups, and they have another size`,
      );
    const [stated, value, cluster] = this.operands;
    const mask = this.mask();
    const members = mask === lanes.whole ? buildMembers(builder, mask) : mask;
    const width = Math.min(cluster ? constantOf(cluster) : lanes.size, lanes.size);
    const combination = { reduction, operation: constantOf(stated), members, width };
    return builder.mapLanes(value.type, [value], ([part]) => buildCombination(builder, lanes, combination, part));
  }
}

/** Requires Intel's instructions to be in their core form. */
export function lowerSubGroupInstruction(instruction: Instruction, builder: Builder, lanes: Lanes): Value {
  return new SubGroupCall(instruction, builder, lanes).lower();
}
