// PTX's warp instructions and registers, from NVVM's intrinsics or from inline assembly, as the IR's warp operations.

import { withCallers } from '../../analysis/calls.ts';
import { concernsWorkGroup, makesMatrix } from '../../analysis/convergence.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { DeviceRequirements, Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { buildMatchAll, buildMatchAny, buildShuffle, buildWarp, WARP_SIZE, WarpOperation } from '../../ir/warp.ts';
import { BuiltIn, MemorySemantics } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { readBuiltIn } from '../import/work-items.ts';

export { WARP_SIZE };

const LANE_BITS = WARP_SIZE - 1;

/** What CUDA's barriers and fences order. */
export const ALL_MEMORY =
  MemorySemantics.SequentiallyConsistent | MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;

const REGISTERS: ReadonlyMap<string, BuiltIn> = new Map([
  ['laneid', BuiltIn.SubgroupLocalInvocationId],
  ['warpid', BuiltIn.SubgroupId],
  ['lanemask_eq', BuiltIn.SubgroupEqMask],
  ['lanemask_ge', BuiltIn.SubgroupGeMask],
  ['lanemask_gt', BuiltIn.SubgroupGtMask],
  ['lanemask_le', BuiltIn.SubgroupLeMask],
  ['lanemask_lt', BuiltIn.SubgroupLtMask],
]);

/** `name` is PTX's, without its `%`. Gives nothing for a register that is not about warps. */
export function readWarpRegister(builder: Builder, name: string): Value | undefined {
  const builtIn = REGISTERS.get(name);
  if (builtIn === undefined) return undefined;
  const value = readBuiltIn(builder, builtIn);
  return value.type.kind === 'vector' ? builder.extract(value, 0) : value;
}

export type ShuffleMode = 'up' | 'down' | 'bfly' | 'idx';

/**
 * PTX's `shfl.sync`. `control` packs a limit and a mask that cuts the warp into segments. Gives the value, and whether
 * its source was in range: where it was not, a lane reads itself.
 */
export function buildPtxShuffle(
  builder: Builder,
  mode: ShuffleMode,
  mask: Value,
  value: Value,
  offset: Value,
  control: Value,
): [value: Value, inRange: Value] {
  const distance = builder.and(offset, LANE_BITS);
  const segment = builder.and(builder.lshr(control, 8), LANE_BITS);
  const lane = readBuiltIn(builder, BuiltIn.SubgroupLocalInvocationId);
  const inSegment = (position: Value): Value =>
    builder.or(builder.and(lane, segment), builder.and(position, builder.xor(segment, LANE_BITS)));
  const source = {
    up: () => builder.sub(lane, distance),
    down: () => builder.add(lane, distance),
    bfly: () => builder.xor(lane, distance),
    idx: () => inSegment(distance),
  }[mode]();
  const staysInWarp = (mode === 'bfly' || mode === 'idx') && control === builder.constants.i32(LANE_BITS);
  const inRange = staysInWarp
    ? builder.constants.bool(true)
    : builder.compare(mode === 'up' ? Predicate.Sge : Predicate.Sle, source, inSegment(control));
  return [buildShuffle(builder, mask, value, builder.select(inRange, source, lane)), inRange];
}

export type VoteMode = 'all' | 'any' | 'uni' | 'ballot';

/** PTX's `vote.sync`, of an `i1`. */
export function buildPtxVote(builder: Builder, mode: VoteMode, mask: Value, predicate: Value): Value {
  const vote = (operation: WarpOperation): Value => buildWarp(builder, operation, mask, predicate);
  if (mode === 'uni') return builder.compare(Predicate.Eq, vote(WarpOperation.All), vote(WarpOperation.Any));
  return vote({ all: WarpOperation.All, any: WarpOperation.Any, ballot: WarpOperation.Ballot }[mode]);
}

const REDUCTIONS: ReadonlyMap<string, WarpOperation> = new Map([
  ['add', WarpOperation.Add],
  ['min', WarpOperation.SMin],
  ['max', WarpOperation.SMax],
  ['umin', WarpOperation.UMin],
  ['umax', WarpOperation.UMax],
  ['and', WarpOperation.And],
  ['or', WarpOperation.Or],
  ['xor', WarpOperation.Xor],
]);

function word(call: BuiltinCall, index: number): Value {
  return call.builder.resize(call.arg(index, 'integer'), call.builder.types.i32);
}

/** With `.sync` the mask comes first. Without, the lanes that happen to be there take part. */
function maskOf(call: BuiltinCall, first: number): Value {
  return first > 0 ? word(call, 0) : buildWarp(call.builder, WarpOperation.ActiveMask);
}

function shuffle(call: BuiltinCall, mode: ShuffleMode, first: number): Value {
  const { builder } = call;
  const [offset, control] = [word(call, first + 1), word(call, first + 2)];
  const results = buildPtxShuffle(builder, mode, maskOf(call, first), call.arg(first, 'number'), offset, control);
  return call.type.kind === 'struct' ? builder.compose(call.type, results) : results[0];
}

function vote(call: BuiltinCall, mode: VoteMode, first: number): Value {
  return buildPtxVote(call.builder, mode, maskOf(call, first), call.toBool(call.arg(first, 'integer')));
}

function matchAll(call: BuiltinCall): Value {
  const { builder } = call;
  const mask = word(call, 0);
  const agree = buildMatchAll(builder, mask, call.arg(1, 'number'));
  const present = buildWarp(builder, WarpOperation.Ballot, mask, builder.constants.bool(true));
  return builder.compose(call.type, [builder.select(agree, present, 0), agree]);
}

/** `name` is what follows `llvm.nvvm.`. */
export function warpLowering(name: string): Lowering | undefined {
  const shuffled = /^shfl(\.sync)?\.(up|down|bfly|idx)\.[if]32p?$/.exec(name);
  if (shuffled) return (call) => shuffle(call, shuffled[2] as ShuffleMode, shuffled[1] ? 1 : 0);
  const voted = /^vote\.(all|any|uni|ballot)(\.sync)?$/.exec(name);
  if (voted) return (call) => vote(call, voted[1] as VoteMode, voted[2] ? 1 : 0);
  if (/^match\.any\.sync\.i(32|64)$/.test(name))
    return (call) => buildMatchAny(call.builder, word(call, 0), call.arg(1, 'number'));
  if (/^match\.all\.sync\.i(32|64)p$/.test(name)) return matchAll;
  const reduction = REDUCTIONS.get(name.replace(/^redux\.sync\./, ''));
  if (reduction && name.startsWith('redux'))
    return (call) => buildWarp(call.builder, reduction, word(call, 1), word(call, 0));
  if (name === 'activemask') return ({ builder }) => buildWarp(builder, WarpOperation.ActiveMask);
  if (name === 'bar.warp.sync') return (call) => buildWarp(call.builder, WarpOperation.Sync, word(call, 0));
  const register = /^read\.ptx\.sreg\.(.*)$/.exec(name)?.[1].replace('.', '_') ?? '';
  return REGISTERS.has(register) ? ({ builder }) => readWarpRegister(builder, register) as Value : undefined;
}

function concernsWarp(instruction: Instruction): boolean {
  const { op, subop } = instruction;
  return (
    op === Opcode.Warp || makesMatrix(instruction) || (op === Opcode.BuiltIn && [...REGISTERS.values()].includes(subop))
  );
}

function requireOfUsers(module: Module, isUse: (instruction: Instruction) => boolean, needs: DeviceRequirements): void {
  const users = module.definitions.filter((fn) => someInstruction(fn, isUse));
  for (const fn of withCallers(module, users)) fn.requires = { ...fn.requires, ...needs };
}

/** Requires calls to be lowered. */
export function requireWarpSize(module: Module): void {
  requireOfUsers(module, concernsWarp, { subGroupSize: WARP_SIZE, warps: true });
  requireOfUsers(module, concernsWorkGroup, { barriersSkipExited: true });
}
