// Warp shuffles, votes and registers as sub-group operations. They hold for sub-groups of 32, which kernels then ask for.
import { Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { readBuiltIn } from '../import/work-items.ts';

export const WARP_SIZE = 32;
const LANE_BITS = WARP_SIZE - 1;

/** What CUDA's barriers and fences order. */
export const ALL_MEMORY =
  MemorySemantics.SequentiallyConsistent | MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;

function laneOf({ builder }: BuiltinCall): Value {
  return readBuiltIn(builder, BuiltIn.SubgroupLocalInvocationId);
}

/** The last argument packs a limit and a mask that cuts the warp into segments. Out of range, a lane reads itself. */
function shuffle(call: BuiltinCall, mode: string, first: number): Value {
  const { builder } = call;
  const word = (index: number): Value => builder.resize(call.arg(index, 'integer'), builder.types.i32);
  const value = call.arg(first, 'number');
  const distance = builder.and(word(first + 1), LANE_BITS);
  const segment = builder.and(builder.lshr(word(first + 2), 8), LANE_BITS);
  const lane = laneOf(call);
  const inSegment = (offset: Value): Value =>
    builder.or(builder.and(lane, segment), builder.and(offset, builder.xor(segment, LANE_BITS)));
  const sources: Record<string, () => Value> = {
    up: () => builder.sub(lane, distance),
    down: () => builder.add(lane, distance),
    bfly: () => builder.xor(lane, distance),
    idx: () => inSegment(distance),
  };
  const source = sources[mode]();
  const inRange = builder.compare(mode === 'up' ? Predicate.Sge : Predicate.Sle, source, inSegment(word(first + 2)));
  const from = builder.select(inRange, source, lane);
  const read = builder.spirv(Op.GroupNonUniformShuffle, value.type, [Scope.Subgroup, value, from]);
  return call.type.kind === 'struct' ? builder.compose(call.type, [read, inRange]) : read;
}

function ballot({ builder }: BuiltinCall, predicate: Value): Value {
  const masks = builder.types.vector(builder.types.i32, 4);
  return builder.extract(builder.spirv(Op.GroupNonUniformBallot, masks, [Scope.Subgroup, predicate]), 0);
}

/** With `.sync`, a mask of the lanes that take part comes first. */
function vote(call: BuiltinCall, mode: string, isSync: boolean): Value {
  const { builder } = call;
  const predicate = call.toBool(call.arg(Number(isSync), 'integer'));
  const among = (test: Value): Value => builder.and(ballot(call, test), isSync ? call.arg(0, 'integer') : -1);
  const none = (test: Value): Value => builder.compare(Predicate.Eq, among(test), 0);
  if (mode === 'ballot') return among(predicate);
  if (mode === 'any') return builder.not(none(predicate));
  const all = none(builder.not(predicate));
  return mode === 'all' ? all : builder.or(all, none(predicate));
}

const LANE_MASKS: Readonly<Record<string, BuiltIn>> = {
  eq: BuiltIn.SubgroupEqMask,
  ge: BuiltIn.SubgroupGeMask,
  gt: BuiltIn.SubgroupGtMask,
  le: BuiltIn.SubgroupLeMask,
  lt: BuiltIn.SubgroupLtMask,
};

const PLAIN: ReadonlyMap<string, Lowering> = new Map<string, Lowering>([
  ['read.ptx.sreg.laneid', laneOf],
  ['read.ptx.sreg.warpid', ({ builder }) => readBuiltIn(builder, BuiltIn.SubgroupId)],
  ['activemask', (call) => ballot(call, call.builder.constants.bool(true))],
  ['bar.warp.sync', (call) => call.core(Op.ControlBarrier, call.type, [Scope.Subgroup, Scope.Subgroup, ALL_MEMORY])],
]);

/** `name` is what follows `llvm.nvvm.`. */
export function warpLowering(name: string): Lowering | undefined {
  const shuffled = /^shfl(\.sync)?\.(up|down|bfly|idx)\.[if]32p?$/.exec(name);
  if (shuffled) return (call) => shuffle(call, shuffled[2], shuffled[1] ? 1 : 0);
  const voted = /^vote\.(all|any|uni|ballot)(\.sync)?$/.exec(name);
  if (voted) return (call) => vote(call, voted[1], voted[2] !== undefined);
  const mask = /^read\.ptx\.sreg\.lanemask\.(eq|[gl][et])$/.exec(name);
  if (mask) return ({ builder }) => builder.extract(readBuiltIn(builder, LANE_MASKS[mask[1]]), 0);
  return PLAIN.get(name);
}
