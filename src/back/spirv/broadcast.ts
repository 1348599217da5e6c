// Before SPIR-V 1.5, the lane that a non-uniform broadcast reads must be a constant.
import { isConstant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import { tabulated } from '../../support/arrays.ts';
import type { FunctionEmitter } from './function-emitter.ts';

export function isDynamicBroadcast({ op, subop, operands }: Instruction): boolean {
  const broadcasts = subop === Op.GroupNonUniformBroadcast || subop === Op.GroupNonUniformQuadBroadcast;
  return op === Opcode.Spirv && broadcasts && operands.length === 3 && !isConstant(operands[2]);
}

/** Writes shuffles where they spare the version, which few OpenCL drivers load. Says whether it did. */
export function emitAsShuffle(emitter: FunctionEmitter, broadcast: Instruction): boolean {
  const { owner, body } = emitter;
  const { needs } = owner;
  const { subop, type, operands } = broadcast;
  const canShuffle = subop === Op.GroupNonUniformBroadcast && needs.canUseOp(Op.GroupNonUniformShuffle);
  if (!canShuffle || needs.version >= Version.V1_5) {
    needs.requireVersion(Version.V1_5, 'a broadcast from a lane that is not a constant');
    return false;
  }
  const [scope, value, lane] = operands.map((operand) => emitter.id(operand));
  if (type.kind !== 'vector') {
    emitter.define(broadcast, Op.GroupNonUniformShuffle, scope, value, lane);
    return true;
  }
  // OpenCL shuffles only scalars.
  const scalar = owner.typeId(type.element);
  const parts = tabulated(type.length, (index) =>
    body.value(Op.GroupNonUniformShuffle, scalar, scope, body.value(Op.CompositeExtract, scalar, value, index), lane),
  );
  emitter.defineList(broadcast, Op.CompositeConstruct, parts);
  return true;
}
