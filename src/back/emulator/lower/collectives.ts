// Barriers, and the functions of work-groups, sub-groups and warps, as waits.
import type { Builder } from '../../../ir/builder.ts';
import { buildFor } from '../../../ir/control.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, addressSpaceOf, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { WarpOperation } from '../../../ir/warp.ts';
import { GlslStd, GroupOperation, MemorySemantics, Op, Scope } from '../../../spirv/enums.generated.ts';
import { Action, Address, Gathering, Item } from '../machine.ts';
import { ACTIVE_LANES, exchange, type Meeting, SUB_GROUP, WORK_GROUP, wait } from './exchange.ts';
import { lanesBelow, linear, ofItem, subGroupCapacity, volume } from './work-items.ts';

type Lowering = (instruction: Instruction, builder: Builder) => Value | null;
type Lowerings = Readonly<Partial<Record<Op, Lowering>>>;

const ALL_MEMORY = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory | MemorySemantics.ImageMemory;

/** Each action with the instructions that all of a group must reach, and those for the lanes that are active. */
const COMBINATIONS: readonly (readonly [Action, Op[], Op[]])[] = [
  [Action.Add, [Op.GroupIAdd], [Op.GroupNonUniformIAdd]],
  [Action.Mul, [Op.GroupIMulKHR], [Op.GroupNonUniformIMul]],
  [Action.SMin, [Op.GroupSMin], [Op.GroupNonUniformSMin]],
  [Action.SMax, [Op.GroupSMax], [Op.GroupNonUniformSMax]],
  [Action.UMin, [Op.GroupUMin], [Op.GroupNonUniformUMin]],
  [Action.UMax, [Op.GroupUMax], [Op.GroupNonUniformUMax]],
  [Action.FAdd, [Op.GroupFAdd], [Op.GroupNonUniformFAdd]],
  [Action.FMul, [Op.GroupFMulKHR], [Op.GroupNonUniformFMul]],
  [Action.FMin, [Op.GroupFMin], [Op.GroupNonUniformFMin]],
  [Action.FMax, [Op.GroupFMax], [Op.GroupNonUniformFMax]],
  [Action.First, [], [Op.GroupNonUniformBroadcastFirst]],
  [
    Action.And,
    [Op.GroupAll, Op.GroupBitwiseAndKHR, Op.GroupLogicalAndKHR],
    [Op.GroupNonUniformAll, Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd],
  ],
  [
    Action.Or,
    [Op.GroupAny, Op.GroupBitwiseOrKHR, Op.GroupLogicalOrKHR],
    [Op.GroupNonUniformAny, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr],
  ],
  [
    Action.Xor,
    [Op.GroupBitwiseXorKHR, Op.GroupLogicalXorKHR],
    [Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor],
  ],
];

function literal(value: Value): number {
  return value.kind === 'int' ? value.signed : unsupported("a collective operation's scope must be a constant");
}

function wholeGroup(scope: Value): Meeting {
  return literal(scope) === Scope.Subgroup ? SUB_GROUP : WORK_GROUP;
}

function combination(action: Action, meetingOf: (scope: Value) => Meeting): Lowering {
  return ({ operands: [scope, ...rest] }, builder) => {
    if (rest.length === 1) return exchange(builder, meetingOf(scope), action, rest[0]);
    const operation: GroupOperation = literal(rest[0]);
    if (operation > GroupOperation.ClusteredReduce) unsupported('the emulator has no partitioned operations');
    return exchange(builder, meetingOf(scope), action, rest[1], { operation, choice: rest[2] });
  };
}

function shuffle(builder: Builder, meeting: Meeting, value: Value, source: Value): Value {
  return exchange(builder, meeting, Action.Shuffle, value, { choice: source });
}

function laneOf(builder: Builder): Value {
  return ofItem(builder, Item.Lane);
}

/** The value and the distance are the last operands. */
function shuffleBy(op: Opcode | undefined): Lowering {
  return ({ operands }, builder) => {
    const distance = builder.resize(operands[operands.length - 1], builder.types.i32);
    const source = op ? builder.binary(op, laneOf(builder), distance) : distance;
    return shuffle(builder, ACTIVE_LANES, operands[operands.length - 2], source);
  };
}

/** Intel's: the lanes of two values lie end to end. */
function shuffleAcross(isUp: boolean): Lowering {
  return ({ operands: [low, high, distance] }, builder) => {
    const [lane, size] = [laneOf(builder), subGroupCapacity(builder)];
    const source = isUp ? builder.sub(builder.add(lane, size), distance) : builder.add(lane, distance);
    const wrapped = builder.binary(Opcode.URem, source, size);
    const [fromLow, fromHigh] = [low, high].map((value) => shuffle(builder, ACTIVE_LANES, value, wrapped));
    return builder.select(builder.compare(Predicate.Ult, source, size), fromLow, fromHigh);
  };
}

const rotate: Lowering = ({ operands: [, value, distance, cluster] }, builder) => {
  const { i32 } = builder.types;
  const lane = laneOf(builder);
  const within = builder.sub(cluster ? builder.resize(cluster, i32) : subGroupCapacity(builder), 1);
  const turned = builder.and(builder.add(lane, builder.resize(distance, i32)), within);
  return shuffle(builder, ACTIVE_LANES, value, builder.or(builder.and(lane, builder.not(within)), turned));
};

/** One 32-bit word of the mask. */
function ballotWord(builder: Builder, meeting: Meeting, predicate: Value, index: number): Value {
  const lane = laneOf(builder);
  const votes = builder.and(predicate, builder.compare(Predicate.Eq, builder.lshr(lane, 5), index));
  return exchange(builder, meeting, Action.Or, builder.shl(builder.resize(votes, lane.type), builder.and(lane, 31)));
}

function bitOf(builder: Builder, mask: Value, index: Value): Value {
  const position = builder.resize(index, builder.types.i32);
  const word = builder.emit(Opcode.ExtractElement, position.type, [mask, builder.lshr(position, 5)]);
  return builder.resize(builder.lshr(word, builder.and(position, 31)), builder.types.i1);
}

function wordsBelow(builder: Builder, mask: Value, end: Value): Value[] {
  return builder.members(mask).map((word, index) => builder.and(word, lanesBelow(builder, end, index)));
}

const countBallot: Lowering = ({ operands: [, operation, mask] }, builder) => {
  const ends = [subGroupCapacity(builder), builder.add(laneOf(builder), 1), laneOf(builder)];
  return wordsBelow(builder, mask, ends[literal(operation)])
    .map((word): Value => builder.spirv(Op.BitCount, word.type, [word]))
    .reduce((sum, count) => builder.add(sum, count));
};

function findInBallot(find: GlslStd.FindILsb | GlslStd.FindUMsb): Lowering {
  return ({ operands: [, mask] }, builder) => {
    const words = [...wordsBelow(builder, mask, subGroupCapacity(builder)).entries()];
    return (find === GlslStd.FindILsb ? words.reverse() : words).reduce((found: Value, [index, word]) => {
      const place = builder.add(builder.emit(Opcode.GlslStd, word.type, [word], find), 32 * index);
      return builder.select(builder.compare(Predicate.Eq, word, 0), found, place);
    }, builder.constants.i32(-1));
  };
}

const allEqual: Lowering = ({ operands: [, value] }, builder) => {
  const first = exchange(builder, ACTIVE_LANES, Action.First, value);
  const equal = builder.compare(scalarOf(value.type).kind === 'float' ? Predicate.FOeq : Predicate.Eq, value, first);
  const inAllLanes = builder.members(equal).reduce((all, lane) => builder.and(all, lane));
  return exchange(builder, ACTIVE_LANES, Action.And, inAllLanes);
};

/** The work-items share the elements out, and the copy is complete when they have waited for it. */
const asyncCopy: Lowering = ({ operands: [, target, source, count, stride, event], elementType }, builder) => {
  const element = elementType ?? unsupported('the element type of this asynchronous copy is not known');
  wait(builder, WORK_GROUP, Action.None);
  const [first, step] = [ofItem(builder, Item.Index), volume(builder, Address.GroupSize)].map((value) =>
    builder.resize(value, count.type),
  );
  buildFor(builder, first, count, step, (index) => {
    const [from, to] = [source, target].map((pointer) =>
      builder.gep(element, pointer, [
        addressSpaceOf(pointer.type) === AddressSpace.Local ? index : builder.mul(index, stride),
      ]),
    );
    builder.store(builder.load(element, from), to);
  });
  return event;
};

function blockElement(builder: Builder, pointer: Value, element: Type, index: number): Value {
  return builder.gep(element, pointer, [builder.add(laneOf(builder), builder.mul(subGroupCapacity(builder), index))]);
}

const barrier: Lowering = ({ operands: [scope, , semantics] }, builder) =>
  wait(builder, wholeGroup(scope), Action.OrderMemory, { choice: semantics });

const LOWERINGS: Lowerings = {
  ...Object.fromEntries(
    COMBINATIONS.flatMap(([action, uniform, active]) => [
      ...uniform.map((op) => [op, combination(action, wholeGroup)]),
      ...active.map((op) => [op, combination(action, () => ACTIVE_LANES)]),
    ]),
  ),
  [Op.ControlBarrier]: barrier,
  [Op.ControlBarrierArriveINTEL]: () => null,
  [Op.ControlBarrierWaitINTEL]: barrier,
  [Op.GroupAsyncCopy]: asyncCopy,
  [Op.GroupWaitEvents]: (_, builder) => wait(builder, WORK_GROUP, Action.OrderMemory, { choice: ALL_MEMORY }),
  [Op.GroupBroadcast]: ({ operands: [scope, value, id] }, builder) =>
    shuffle(builder, wholeGroup(scope), value, linear(builder, builder.members(id), Address.GroupSize)),
  [Op.GroupNonUniformElect]: (_, builder) =>
    builder.compare(Predicate.Eq, exchange(builder, ACTIVE_LANES, Action.First, laneOf(builder)), laneOf(builder)),
  [Op.GroupNonUniformAllEqual]: allEqual,
  [Op.GroupNonUniformBallot]: ({ type, operands: [, predicate] }, builder) =>
    builder.mapLanes(type, [], (_, index) => ballotWord(builder, ACTIVE_LANES, predicate, index)),
  [Op.GroupNonUniformInverseBallot]: ({ operands: [, mask] }, builder) => bitOf(builder, mask, laneOf(builder)),
  [Op.GroupNonUniformBallotBitExtract]: ({ operands: [, mask, index] }, builder) => bitOf(builder, mask, index),
  [Op.GroupNonUniformBallotBitCount]: countBallot,
  [Op.GroupNonUniformBallotFindLSB]: findInBallot(GlslStd.FindILsb),
  [Op.GroupNonUniformBallotFindMSB]: findInBallot(GlslStd.FindUMsb),
  [Op.GroupNonUniformBroadcast]: shuffleBy(undefined),
  [Op.GroupNonUniformShuffle]: shuffleBy(undefined),
  [Op.GroupNonUniformShuffleXor]: shuffleBy(Opcode.Xor),
  [Op.GroupNonUniformShuffleUp]: shuffleBy(Opcode.Sub),
  [Op.GroupNonUniformShuffleDown]: shuffleBy(Opcode.Add),
  [Op.GroupNonUniformRotateKHR]: rotate,
  [Op.SubgroupShuffleINTEL]: shuffleBy(undefined),
  [Op.SubgroupShuffleXorINTEL]: shuffleBy(Opcode.Xor),
  [Op.SubgroupShuffleUpINTEL]: shuffleAcross(true),
  [Op.SubgroupShuffleDownINTEL]: shuffleAcross(false),
  [Op.SubgroupBlockReadINTEL]: ({ type, operands: [pointer] }, builder) =>
    builder.mapLanes(type, [], (_, index) =>
      builder.load(scalarOf(type), blockElement(builder, pointer, scalarOf(type), index)),
    ),
  [Op.SubgroupBlockWriteINTEL]: ({ operands: [pointer, data] }, builder) => {
    for (const [index, value] of builder.members(data).entries()) {
      builder.store(value, blockElement(builder, pointer, value.type, index));
    }
    return null;
  },
};

const WARP_ACTIONS: Readonly<Partial<Record<WarpOperation, Action>>> = {
  [WarpOperation.Shuffle]: Action.Shuffle,
  [WarpOperation.Match]: Action.Match,
  [WarpOperation.Any]: Action.Or,
  [WarpOperation.All]: Action.And,
  [WarpOperation.Add]: Action.Add,
  [WarpOperation.SMin]: Action.SMin,
  [WarpOperation.SMax]: Action.SMax,
  [WarpOperation.UMin]: Action.UMin,
  [WarpOperation.UMax]: Action.UMax,
  [WarpOperation.And]: Action.And,
  [WarpOperation.Or]: Action.Or,
  [WarpOperation.Xor]: Action.Xor,
};

const lowerWarp: Lowering = ({ subop, operands: [mask, value, choice] }, builder) => {
  const meeting = { gathering: Gathering.Masked, mask };
  if (subop === WarpOperation.ActiveMask) return ballotWord(builder, ACTIVE_LANES, builder.constants.bool(true), 0);
  if (subop === WarpOperation.Ballot) return ballotWord(builder, meeting, value, 0);
  if (subop === WarpOperation.Sync) return wait(builder, meeting, Action.OrderMemory, { choice: ALL_MEMORY });
  return exchange(builder, meeting, WARP_ACTIONS[subop as WarpOperation] as Action, value, { choice });
};

export function isCollective({ op, subop }: Instruction): boolean {
  return op === Opcode.Warp || (op === Opcode.Spirv && subop in LOWERINGS);
}

export function lowerCollective(instruction: Instruction, builder: Builder): Value | null {
  const lower = instruction.op === Opcode.Warp ? lowerWarp : (LOWERINGS[instruction.subop as Op] as Lowering);
  return lower(instruction, builder);
}
