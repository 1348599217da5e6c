// Before SPIR-V 1.4 no operand says that texels are signed. The image's type does, and texels must have that type too.
import type { Instruction } from '../../ir/instruction.ts';
import type { TargetType } from '../../ir/type.ts';
import { SIGNED_IMAGE } from '../../shader/builtins/image-binding.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Registry } from '../../spirv/registry.ts';
import type { Id } from '../../spirv/words.ts';
import type { VulkanFunctionEmitter } from './emit-function.ts';

export function signedImageType(registry: Registry, { literals }: TargetType): Id {
  return registry.type(Op.TypeImage, [registry.intType(32, true), ...literals]);
}

export function isSignedTexelAccess({ operands: [image] }: Instruction): boolean {
  return image.type.kind === 'target' && image.type.name === SIGNED_IMAGE;
}

export function emitSignedTexelAccess(emitter: VulkanFunctionEmitter, access: Instruction): void {
  const { body, owner } = emitter;
  const { subop, operands } = access;
  const signed = owner.registry.vectorType(owner.registry.intType(32, true), 4);
  const maskAt = subop === Op.ImageWrite ? 3 : 2;
  const words = operands.map((value, at) => (at === maskAt && value.kind === 'int' ? value.signed : emitter.id(value)));
  if (subop === Op.ImageWrite) body.effectList(subop, words.with(2, body.value(Op.Bitcast, signed, words[2])));
  else emitter.define(access, Op.Bitcast, body.valueList(subop, signed, words));
}
