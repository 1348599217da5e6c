// Where SPIR-V has a bool and OpenCL C an integer. The grammar does not give types, so they are listed here.
import { Op } from '../../spirv/enums.generated.ts';

const LOGICAL_GROUP_OPS: readonly Op[] = [
  Op.GroupLogicalAndKHR,
  Op.GroupLogicalOrKHR,
  Op.GroupLogicalXorKHR,
  Op.GroupNonUniformLogicalAnd,
  Op.GroupNonUniformLogicalOr,
  Op.GroupNonUniformLogicalXor,
];

const VOTES: readonly Op[] = [Op.GroupAll, Op.GroupAny, Op.GroupNonUniformAll, Op.GroupNonUniformAny];

const OTHER_PREDICATES: readonly Op[] = [
  Op.GroupNonUniformElect,
  Op.GroupNonUniformAllEqual,
  Op.GroupNonUniformInverseBallot,
  Op.GroupNonUniformBallotBitExtract,
  Op.AtomicFlagTestAndSet,
  Op.IsValidEvent,
  Op.IsValidReserveId,
  Op.PtrEqual,
  Op.PtrNotEqual,
];

export function hasBoolResult(op: Op): boolean {
  if (op >= Op.Any && op <= Op.FUnordGreaterThanEqual) return op !== Op.Select;
  return LOGICAL_GROUP_OPS.includes(op) || VOTES.includes(op) || OTHER_PREDICATES.includes(op);
}

/** `index` counts from the first operand after the result id. */
export function isBoolOperand(op: Op, index: number): boolean {
  if (op >= Op.LogicalEqual && op <= Op.LogicalNot) return true;
  if (op === Op.Any || op === Op.All || op === Op.Select) return index === 0;
  if (op === Op.GroupNonUniformBallot || VOTES.includes(op)) return index === 1;
  return index === 2 && LOGICAL_GROUP_OPS.includes(op);
}
