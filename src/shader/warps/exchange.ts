// Warp operations through local memory: each lane offers a word, and after a barrier reads those of its warp.
import type { Builder } from '../../ir/builder.ts';
import { buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { WarpOperation } from '../../ir/warp.ts';
import { MemorySemantics } from '../../spirv/enums.generated.ts';
import type { Reduction } from '../builtins/reductions.ts';
import { buildBarrier } from '../builtins/work-groups.ts';
import { warpReduction } from './expand.ts';
import { highestLane, isEmpty, type Lanes } from './lanes.ts';

/** Makes a local array with an element for each work-item of the group. */
export type Scratch = (element: Type) => Value;

/** What a warp's `Sync` orders. */
export const WARP_STORAGE = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;

/** An element of local memory for each lane. It takes none until it is used. */
export class LaneArray {
  private readonly lanes: Lanes;
  private readonly type: Type;
  private readonly scratch: Scratch;
  private array: Value | undefined = undefined;

  constructor(lanes: Lanes, type: Type, scratch: Scratch) {
    this.lanes = lanes;
    this.type = type;
    this.scratch = scratch;
  }

  offer(builder: Builder, value: Value): void {
    builder.store(builder.resize(value, this.type), this.element(builder, this.lanes.index));
  }

  /** Requires a lane that the warp has. */
  read(builder: Builder, lane: Value): Value {
    return builder.load(this.type, this.element(builder, builder.add(this.lanes.first, lane)));
  }

  /** A lane past the end of a short warp gives the reader's own element. */
  readAny(builder: Builder, lane: Value): Value {
    const { count, lane: own } = this.lanes;
    return this.read(builder, builder.select(builder.compare(Predicate.Ult, lane, count), lane, own));
  }

  private element(builder: Builder, index: Value): Value {
    this.array ??= this.scratch(this.type);
    return builder.gep(this.type, this.array, [index]);
  }
}

/** Gives, for each of the tests, the set of the warp's lanes that pass it. */
export function scanLanes(builder: Builder, lanes: Lanes, count: number, tests: (lane: Value) => Value[]): Value[] {
  const none = builder.constants.zero(lanes.maskType);
  const initial = [builder.constants.i32(0), ...Array.from({ length: count }, () => none)];
  return buildLoop(builder, initial, ([lane, ...sets]) => {
    const only = lanes.only(builder, lane);
    const grown = tests(lane).map((passes, index) => builder.or(sets[index], builder.select(passes, only, none)));
    const next = builder.add(lane, 1);
    return { next: [next, ...grown], again: builder.compare(Predicate.Ult, next, lanes.count) };
  }).slice(1);
}

/** The result of a ballot or a match, from the lanes that take part and those that offered the same as this one. */
export function lanesFound(builder: Builder, { subop, operands }: Instruction, members: Value, same: Value): Value {
  const wanted = subop === WarpOperation.Match ? same : builder.select(operands[1], same, builder.not(same));
  return builder.and(members, wanted);
}

/** Requires one member at least. */
function reduceLanes(builder: Builder, lanes: Lanes, values: LaneArray, reduction: Reduction, members: Value): Value {
  return buildLoop(builder, [reduction.identity(builder, builder.types.i32), members], ([total, waiting]) => {
    const lane = highestLane(builder, waiting);
    const rest = builder.xor(waiting, lanes.only(builder, lane));
    const next = [reduction.combine(builder, total, values.read(builder, lane)), rest];
    return { next, again: builder.not(isEmpty(builder, rest)) };
  })[0];
}

/** For an operation that the whole work-group reaches together. Requires votes to be expanded. */
export function exchangeTogether(
  instruction: Instruction,
  builder: Builder,
  lanes: Lanes,
  values: LaneArray,
): Value | null {
  const { subop, operands } = instruction;
  const [mask, value, lane] = operands;
  if (subop === WarpOperation.ActiveMask) return lanes.present;
  if (subop === WarpOperation.Sync) {
    buildBarrier(builder, WARP_STORAGE);
    return null;
  }
  const members = builder.and(mask, lanes.present);
  if (subop === WarpOperation.Ballot && value.kind === 'int') return builder.select(value, members, 0);
  const offered = builder.resize(value, builder.types.i32);
  const gather = (): Value => {
    if (subop === WarpOperation.Shuffle) return values.readAny(builder, lane);
    const reduction = warpReduction(subop);
    if (reduction)
      return reduceLanes(builder, lanes, values, reduction, builder.or(members, lanes.only(builder, lanes.lane)));
    const [same] = scanLanes(builder, lanes, 1, (other) => [
      builder.compare(Predicate.Eq, values.read(builder, other), offered),
    ]);
    return lanesFound(builder, instruction, members, same);
  };
  values.offer(builder, offered);
  buildBarrier(builder, MemorySemantics.WorkgroupMemory);
  const result = gather();
  buildBarrier(builder, MemorySemantics.WorkgroupMemory);
  return result;
}
