// spirv-opt, which SwiftShader runs on every module, folds SMin, SMax and SClamp of unsigned types as if they were
// UMin, UMax and UClamp. Our integers are all unsigned, so these three are written in signed types.
import type { Instruction } from '../../ir/instruction.ts';
import { laneCount, scalarBits } from '../../ir/type.ts';
import { GlslStd, Op } from '../../spirv/enums.generated.ts';
import { GLSL_STD } from '../../spirv/grammar.ts';
import type { VulkanFunctionEmitter } from './emit-function.ts';

export function isSignedExtreme({ subop }: Instruction): boolean {
  return subop === GlslStd.SMin || subop === GlslStd.SMax || subop === GlslStd.SClamp;
}

export function emitSignedExtreme(emitter: VulkanFunctionEmitter, instruction: Instruction): void {
  const { body } = emitter;
  const { registry, builder } = emitter.owner;
  const { subop, type, operands } = instruction;
  const lane = registry.intType(scalarBits(type), true);
  const signed = type.kind === 'vector' ? registry.vectorType(lane, laneCount(type)) : lane;
  const values = operands.map((operand) => body.value(Op.Bitcast, signed, emitter.id(operand)));
  const result = builder.newId();
  body.extended(builder.importSet(GLSL_STD.name), subop, signed, values, result);
  emitter.define(instruction, Op.Bitcast, result);
}
