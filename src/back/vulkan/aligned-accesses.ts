// An access whose alignment depends on the launch is written both ways, and a specialization constant picks one.
// SPIR-V for Vulkan takes an alignment only as a literal.
import type { Instruction } from '../../ir/instruction.ts';
import type { LaunchAlignment } from '../../shader/memory/launch-alignment.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { VulkanFunctionEmitter } from './emit-function.ts';

/** `write` gives the id of what it loads. */
export function emitEitherWay(
  emitter: VulkanFunctionEmitter,
  access: Instruction,
  { align, condition }: LaunchAlignment,
  write: (align: number) => Id,
): void {
  const { body, owner } = emitter;
  const { builder, registry, program, module } = owner;
  const mask = registry.u32(condition >>> 0);
  const bits = registry.specConstantOp(Op.BitwiseAnd, registry.intType(32), [
    owner.specConstantId(program.multiplesSpecId),
    mask,
  ]);
  const holds = registry.specConstantOp(Op.IEqual, owner.typeId(module.types.i1), [bits, mask]);
  const [aligned, unaligned, merge] = [builder.newId(), builder.newId(), builder.newId()];
  const writeArm = (label: Id, bytes: number): Id[] => {
    emitter.label(label);
    const value = write(bytes);
    body.effect(Op.Branch, merge);
    return [value, label];
  };
  body.effect(Op.SelectionMerge, merge, 0);
  body.effect(Op.BranchConditional, holds, aligned, unaligned);
  const incoming = [...writeArm(aligned, align), ...writeArm(unaligned, access.align)];
  emitter.label(merge);
  if (access.type.kind !== 'void') emitter.defineList(access, Op.Phi, incoming);
}
