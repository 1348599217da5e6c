// OpenCL's and Intel's sub-group instructions as Vulkan's non-uniform ones.

import { readBuiltIn } from '../../front/import/work-items.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, Op, Scope } from '../../spirv/enums.generated.ts';
import { nonUniformOf } from './reductions.ts';

function shuffle(builder: Builder, op: Op, value: Value, id: Value): Value {
  return builder.mapLanes(value.type, [value], ([lane]) => builder.spirv(op, lane.type, [Scope.Subgroup, lane, id]));
}

/** Lanes of two values laid end to end: `low`'s come first. */
function shuffleAcross(builder: Builder, low: Value, high: Value, id: Value, size: Value): Value {
  const wrapped = builder.and(id, builder.sub(size, 1));
  const [fromLow, fromHigh] = [low, high].map((value) => shuffle(builder, Op.GroupNonUniformShuffle, value, wrapped));
  return builder.select(builder.compare(Predicate.Ult, id, size), fromLow, fromHigh);
}

/** Gives core instructions for Intel's shuffles and block accesses; undefined for anything else. */
export function lowerIntelInstruction(
  { op, subop, operands, type }: Instruction,
  builder: Builder,
): Value | null | undefined {
  if (op !== Opcode.Spirv || subop < Op.SubgroupShuffleINTEL || subop > Op.SubgroupBlockWriteINTEL) return undefined;
  const [id, size] = [BuiltIn.SubgroupLocalInvocationId, BuiltIn.SubgroupMaxSize].map((builtIn) =>
    readBuiltIn(builder, builtIn),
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
export function lowerSubGroupFunction(instruction: Instruction, builder: Builder): Value | undefined {
  const { subop, type, operands } = instruction;
  const op = nonUniformOf(subop);
  if (op < Op.GroupNonUniformElect || op > Op.GroupNonUniformQuadSwap) return undefined;
  if (op === subop && laneCount(type) <= 4) return undefined;
  return builder.mapLanes(type, operands, (lanes) => builder.spirv(op, scalarOf(type), lanes));
}
