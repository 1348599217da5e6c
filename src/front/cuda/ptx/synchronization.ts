// PTX's barriers, fences and warp instructions, and those that end a thread.
import { Block, declareIntrinsic } from '../../../ir/module.ts';
import { Predicate } from '../../../ir/opcode.ts';
import type { Value } from '../../../ir/value.ts';
import { buildMatchAll, buildMatchAny, buildWarp, WarpOperation } from '../../../ir/warp.ts';
import { GroupOperation, Op, Scope } from '../../../spirv/enums.generated.ts';
import { ALL_MEMORY, buildPtxShuffle, buildPtxVote } from '../warps.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { readSpecialRegister } from './special-registers.ts';

const WORD = /^[bsuf]32$/;
const FENCE_SCOPES = { cta: Scope.Workgroup, cluster: Scope.Workgroup, gl: Scope.Device, gpu: Scope.Device };

/** Any barrier that the whole block takes part in, whichever its number. `others` operands follow that. */
function blockBarrier(op: Operation, others: number): Value {
  const { builder } = op;
  op.matching(/^(cta|aligned)$/);
  op.source(0);
  if (op.has('arrive') || op.sources.length > 1 + others) op.refuse('SPIR-V has no barrier for a part of a block');
  return builder.spirv(Op.ControlBarrier, builder.types.void, [Scope.Workgroup, Scope.Workgroup, ALL_MEMORY]);
}

function barrier(op: Operation): Value {
  if (op.has('cluster')) op.refuse('SPIR-V has no clusters');
  op.required('sync', 'arrive');
  return op.has('warp') ? buildWarp(op.builder, WarpOperation.Sync, op.word(0)) : blockBarrier(op, 0);
}

function reducingBarrier(op: Operation): Value {
  const { builder } = op;
  const { i1, i32 } = builder.types;
  blockBarrier(op, 1);
  op.type(/^(u32|pred)$/);
  const predicate = op.value(1, i1);
  const opcode = op.lookUp({ popc: Op.GroupIAdd, and: Op.GroupAll, or: Op.GroupAny });
  if (opcode !== Op.GroupIAdd) return builder.spirv(opcode, i1, [Scope.Workgroup, predicate]);
  return builder.spirv(opcode, i32, [Scope.Workgroup, GroupOperation.Reduce, builder.resize(predicate, i32)]);
}

/** All memory is reached in one way here, so there are no proxies to order. */
function fence(op: Operation): Value | readonly Value[] {
  if (op.has('proxy')) return op.ignoreRest();
  op.choice('sc', 'acq_rel', 'acquire', 'release');
  const scope = op.lookUp({ ...FENCE_SCOPES, sys: Scope.CrossDevice });
  return op.builder.spirv(Op.MemoryBarrier, op.builder.types.void, [scope, ALL_MEMORY]);
}

function activeMask(op: Operation): Value {
  return buildWarp(op.builder, WarpOperation.ActiveMask);
}

/** Without `.sync`, the lanes that happen to be there take part. */
function memberMask(op: Operation, index: number): Value {
  return op.has('sync') ? op.word(index) : activeMask(op);
}

function shuffle(op: Operation): Value[] {
  const [value, offset, control] = op.values(3, op.type(/^b32$/).ir);
  return buildPtxShuffle(
    op.builder,
    op.required('up', 'down', 'bfly', 'idx'),
    memberMask(op, 3),
    value,
    offset,
    control,
  );
}

function vote(op: Operation): Value {
  op.type(/^(pred|b32)$/);
  const mode = op.required('all', 'any', 'uni', 'ballot');
  return buildPtxVote(op.builder, mode, memberMask(op, 1), op.value(0, op.builder.types.i1));
}

function membersPresent({ builder }: Operation, mask: Value): Value {
  return buildWarp(builder, WarpOperation.Ballot, mask, builder.constants.bool(true));
}

function match(op: Operation): Value | Value[] {
  const value = op.value(0, op.type(/^b(32|64)$/).ir);
  const mask = memberMask(op, 1);
  if (op.required('any', 'all') === 'any') return buildMatchAny(op.builder, mask, value);
  const agree = buildMatchAll(op.builder, mask, value);
  return [op.builder.select(agree, membersPresent(op, mask), 0), agree];
}

function reduce(op: Operation): Value {
  const { isSigned } = op.type(/^[bsu]32$/);
  const { Add, And, Or, Xor, SMin, SMax, UMin, UMax } = WarpOperation;
  const operations = { add: Add, and: And, or: Or, xor: Xor, min: isSigned ? SMin : UMin, max: isSigned ? SMax : UMax };
  return buildWarp(op.builder, op.lookUp(operations), memberMask(op, 1), op.word(0));
}

/** The lowest lane that takes part, and whether this is it. */
function elect(op: Operation): Value[] {
  const { builder } = op;
  const leader = op.intrinsic('cttz', [membersPresent(op, memberMask(op, 0)), builder.constants.bool(false)]);
  return [leader, builder.compare(Predicate.Eq, leader, readSpecialRegister(op.machine, 'laneid'))];
}

function trap({ builder }: Operation): Value {
  const { module, types } = builder;
  return builder.call(declareIntrinsic(module, 'llvm.trap', types.function(types.void, [])), []);
}

/** Behind a branch that is always taken, since passes require what follows to be reachable. */
function exit(op: Operation): Value[] {
  const { builder } = op;
  if (!builder.fn.isKernel) op.refuse('only a kernel can end its thread, so this function must be inlined');
  const [leaving, next] = [new Block(), new Block()];
  builder.branchIf(builder.constants.bool(true), leaving, next);
  builder.enter(leaving);
  builder.ret();
  builder.enter(next);
  return [];
}

export const SYNCHRONIZATION_READS: InstructionTable = {
  'bar.red': reducingBarrier,
  'barrier.red': reducingBarrier,
  activemask: (op) => op.type(WORD) && activeMask(op),
  shfl: shuffle,
  vote,
  match,
  redux: reduce,
  elect,
};

export const SYNCHRONIZATION_COMMANDS: InstructionTable = {
  bar: barrier,
  barrier,
  fence,
  membar: fence,
  trap,
  brkpt: trap,
  exit,
  // A sleep may be as short as zero, and launches never overlap.
  nanosleep: (op) => op.ignoreRest(),
  griddepcontrol: (op) => op.ignoreRest(),
};
