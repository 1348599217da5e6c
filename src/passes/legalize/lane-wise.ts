import type { Instruction } from '../../ir/instruction.ts';
import { isCanonical, Opcode } from '../../ir/opcode.ts';
import { laneCount } from '../../ir/type.ts';
import { GlslStd, Op, OpClass, OpenClStd } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';

const LANE_WISE_CLASSES: readonly (OpClass | undefined)[] = [
  OpClass.Arithmetic,
  OpClass.Bit,
  OpClass.RelationalAndLogical,
  OpClass.Conversion,
  OpClass.Derivative,
  OpClass.Group,
  OpClass.NonUniform,
];

function within(value: number, first: number, last: number): boolean {
  return value >= first && value <= last;
}

function mixesLanes({ op, subop }: Instruction): boolean {
  if (op === Opcode.Spirv) return subop === Op.Bitcast || !LANE_WISE_CLASSES.includes(instructionOf(subop).class);
  if (op === Opcode.GlslStd) return within(subop, GlslStd.PackSnorm4x8, GlslStd.Refract);
  return (
    within(subop, OpenClStd.cross, OpenClStd.fast_normalize) || within(subop, OpenClStd.vloadn, OpenClStd.prefetch)
  );
}

/** Whether each lane of the result depends only on the same lane of the vector operands. */
export function isLaneWise(instruction: Instruction): boolean {
  const { op, type, operands } = instruction;
  if (type.kind !== 'vector') return false;
  if (!isCanonical(op)) return op !== Opcode.VaArg;
  const vectors = operands.filter((operand) => operand.type.kind === 'vector');
  return (
    vectors.length > 0 &&
    vectors.every((operand) => laneCount(operand.type) === type.length) &&
    operands.every((operand) => operand.type.kind !== 'pointer') &&
    !mixesLanes(instruction)
  );
}
