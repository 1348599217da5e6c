// What the reductions and scans of work-groups, sub-groups and warps compute.
import type { Builder } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, OpenClStd } from '../../spirv/enums.generated.ts';

/** This one takes the same operands. A broadcast's id is uniform, which a shuffle does not mind. */
export function nonUniformOf(op: Op): Op {
  return NON_UNIFORM[op] ?? op;
}

const NON_UNIFORM: Partial<Record<Op, Op>> = {
  [Op.GroupAll]: Op.GroupNonUniformAll,
  [Op.GroupAny]: Op.GroupNonUniformAny,
  [Op.GroupBroadcast]: Op.GroupNonUniformShuffle,
  [Op.GroupIAdd]: Op.GroupNonUniformIAdd,
  [Op.GroupFAdd]: Op.GroupNonUniformFAdd,
  [Op.GroupFMin]: Op.GroupNonUniformFMin,
  [Op.GroupUMin]: Op.GroupNonUniformUMin,
  [Op.GroupSMin]: Op.GroupNonUniformSMin,
  [Op.GroupFMax]: Op.GroupNonUniformFMax,
  [Op.GroupUMax]: Op.GroupNonUniformUMax,
  [Op.GroupSMax]: Op.GroupNonUniformSMax,
  [Op.GroupIMulKHR]: Op.GroupNonUniformIMul,
  [Op.GroupFMulKHR]: Op.GroupNonUniformFMul,
  [Op.GroupBitwiseAndKHR]: Op.GroupNonUniformBitwiseAnd,
  [Op.GroupBitwiseOrKHR]: Op.GroupNonUniformBitwiseOr,
  [Op.GroupBitwiseXorKHR]: Op.GroupNonUniformBitwiseXor,
  [Op.GroupLogicalAndKHR]: Op.GroupNonUniformLogicalAnd,
  [Op.GroupLogicalOrKHR]: Op.GroupNonUniformLogicalOr,
  [Op.GroupLogicalXorKHR]: Op.GroupNonUniformLogicalXor,
};

export interface Reduction {
  combine(builder: Builder, earlier: Value, later: Value): Value;
  identity(builder: Builder, type: Type): Value;
}

function reduction(combine: Reduction['combine'], identity: (bits: bigint) => number | bigint): Reduction {
  return { combine, identity: ({ constants }, type) => constants.of(type, identity(BigInt(scalarBits(type)))) };
}

function binary(op: Opcode, identity: number): Reduction {
  return reduction(
    (builder, earlier, later) => builder.binary(op, earlier, later),
    () => identity,
  );
}

function integerExtreme(wins: Predicate, identity: (bits: bigint) => number | bigint): Reduction {
  return reduction((builder, a, b) => builder.select(builder.compare(wins, a, b), a, b), identity);
}

function floatExtreme(instruction: OpenClStd, identity: number): Reduction {
  return reduction(
    (builder, a, b) => builder.emit(Opcode.OpenClStd, a.type, [a, b], instruction),
    () => identity,
  );
}

const REDUCTIONS: Partial<Record<Op, Reduction>> = {
  [Op.GroupNonUniformIAdd]: binary(Opcode.Add, 0),
  [Op.GroupNonUniformFAdd]: binary(Opcode.FAdd, 0),
  [Op.GroupNonUniformIMul]: binary(Opcode.Mul, 1),
  [Op.GroupNonUniformFMul]: binary(Opcode.FMul, 1),
  [Op.GroupNonUniformFMin]: floatExtreme(OpenClStd.fmin, Infinity),
  [Op.GroupNonUniformFMax]: floatExtreme(OpenClStd.fmax, -Infinity),
  [Op.GroupNonUniformUMin]: integerExtreme(Predicate.Ult, () => -1),
  [Op.GroupNonUniformUMax]: integerExtreme(Predicate.Ugt, () => 0),
  [Op.GroupNonUniformSMin]: integerExtreme(Predicate.Slt, (bits) => 2n ** (bits - 1n) - 1n),
  [Op.GroupNonUniformSMax]: integerExtreme(Predicate.Sgt, (bits) => 2n ** (bits - 1n)),
  [Op.GroupNonUniformAll]: binary(Opcode.And, -1),
  [Op.GroupNonUniformBitwiseAnd]: binary(Opcode.And, -1),
  [Op.GroupNonUniformLogicalAnd]: binary(Opcode.And, -1),
  [Op.GroupNonUniformAny]: binary(Opcode.Or, 0),
  [Op.GroupNonUniformBitwiseOr]: binary(Opcode.Or, 0),
  [Op.GroupNonUniformLogicalOr]: binary(Opcode.Or, 0),
  [Op.GroupNonUniformBitwiseXor]: binary(Opcode.Xor, 0),
  [Op.GroupNonUniformLogicalXor]: binary(Opcode.Xor, 0),
};

/** Undefined for an instruction that is no reduction or scan. Its last operand is the value. */
export function reductionOf(op: Op): Reduction | undefined {
  return REDUCTIONS[nonUniformOf(op)];
}
