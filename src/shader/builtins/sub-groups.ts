// OpenCL's and Intel's sub-group instructions as Vulkan's non-uniform ones.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, Op, Scope } from '../../spirv/enums.generated.ts';
import type { Kernel } from '../shader-module.ts';
import { WorkItem } from './work-items.ts';

/** These take the same operands. A broadcast's id is uniform, which a shuffle does not mind. */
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

function shuffle(builder: Builder, op: Op, value: Value, id: Value): Value {
  return builder.mapLanes(value.type, [value], ([lane]) => builder.spirv(op, lane.type, [Scope.Subgroup, lane, id]));
}

/** Lanes of two values laid end to end: `low`'s come first. */
function shuffleAcross(builder: Builder, low: Value, high: Value, id: Value, size: Value): Value {
  const wrapped = builder.and(id, builder.sub(size, 1));
  const [fromLow, fromHigh] = [low, high].map((value) => shuffle(builder, Op.GroupNonUniformShuffle, value, wrapped));
  return builder.select(builder.compare(Predicate.Ult, id, size), fromLow, fromHigh);
}

function lowerIntel({ subop, operands, type }: Instruction, builder: Builder, kernel: Kernel): Value | null {
  const item = new WorkItem(builder, kernel);
  const [[id], [size]] = [BuiltIn.SubgroupLocalInvocationId, BuiltIn.SubgroupSize].map((builtIn) =>
    item.read(builtIn, 1),
  );
  const [first, second, delta] = operands;
  const blockElement = (lane: number): Value =>
    builder.gep(scalarOf(second?.type ?? type), first, [builder.add(id, builder.mul(size, lane))]);
  switch (subop) {
    case Op.SubgroupShuffleINTEL:
      return shuffle(builder, Op.GroupNonUniformShuffle, first, second);
    case Op.SubgroupShuffleXorINTEL:
      return shuffle(builder, Op.GroupNonUniformShuffleXor, first, second);
    case Op.SubgroupShuffleDownINTEL:
      return shuffleAcross(builder, first, second, builder.add(id, delta), size);
    case Op.SubgroupShuffleUpINTEL:
      return shuffleAcross(builder, first, second, builder.sub(builder.add(id, size), delta), size);
    case Op.SubgroupBlockReadINTEL:
      return builder.mapLanes(type, [], (_, lane) => builder.load(scalarOf(type), blockElement(lane)));
    default:
      builder.members(second).forEach((value, lane) => void builder.store(value, blockElement(lane)));
      return null;
  }
}

/** Gives undefined for an instruction that is no sub-group function, or that Vulkan takes as it is. */
export function lowerSubGroupFunction(
  instruction: Instruction,
  builder: Builder,
  kernel: Kernel,
): Value | null | undefined {
  const { subop, type, operands } = instruction;
  if (subop >= Op.SubgroupShuffleINTEL && subop <= Op.SubgroupBlockWriteINTEL)
    return lowerIntel(instruction, builder, kernel);
  const op = NON_UNIFORM[subop as Op] ?? subop;
  if (op < Op.GroupNonUniformElect || op > Op.GroupNonUniformQuadSwap) return undefined;
  if (op === subop && laneCount(type) <= 4) return undefined;
  return builder.mapLanes(type, operands, (lanes) => builder.spirv(op, scalarOf(type), lanes));
}
