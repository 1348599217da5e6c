// `target("spirv.X", …)` is OpTypeX, with the grammar saying which parameters are ids.
import { unsupported } from '../../ir/problem.ts';
import type { TargetType, Type } from '../../ir/type.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { ModuleEmitter } from './module-emitter.ts';

/** These take an image's parameters, and wrap that image. */
const IMAGE_WRAPPERS: Readonly<Record<string, Op>> = {
  'spirv.SampledImage': Op.TypeSampledImage,
  'spirv.VmeImageINTEL': Op.TypeVmeImageINTEL,
};

/** Types that have a form of their own in the IR, and whose operands the registry trusts. */
const NOT_OPAQUE = /^spirv\.(Void|Bool|Int|Float|Vector|Array|Struct|Pointer|Function|ForwardPointer|Opaque)$/;

export function targetTypeId(emitter: ModuleEmitter, type: TargetType): Id {
  const { name, types, literals } = type;
  const wrapper = Object.hasOwn(IMAGE_WRAPPERS, name) ? IMAGE_WRAPPERS[name] : undefined;
  if (wrapper || name === 'spirv.SignedImage') {
    const image = emitter.typeId(emitter.module.types.target('spirv.Image', types, literals));
    return wrapper ? emitter.registry.type(wrapper, [image]) : image;
  }
  if (name === 'spirv.Type') {
    const operands = types.map((operand) => inlineOperand(emitter, operand));
    if (!INSTRUCTIONS.get(literals[0])?.name.startsWith('OpType')) unsupported(`opcode ${literals[0]} is not a type`);
    return emitter.registry.type(literals[0], operands);
  }
  const entry = name.startsWith('spirv.') && !NOT_OPAQUE.test(name) && INSTRUCTIONS.named(`OpType${name.slice(6)}`);
  if (!entry) return unsupported(`SPIR-V has no type for target("${name}")`);
  const slots = entry.operands.slice(1);
  const count = types.length + literals.length;
  const least = slots.filter((slot) => !slot.quantifier).length;
  const typesFit = types.every((_, index) => slots[index] && isIdUse(slots[index].kind));
  if (count < least || count > slots.length || !typesFit) {
    unsupported(`the parameters of target("${name}") do not fit ${entry.name}`);
  }
  if (entry.value === Op.TypeCooperativeMatrixKHR) requireMatrixComponent(emitter, types[0]);
  const operands = types.map((parameter) => emitter.typeId(parameter));
  for (const literal of literals) {
    operands.push(isIdUse(slots[operands.length].kind) ? emitter.registry.u32(literal) : literal);
  }
  return emitter.registry.type(entry.value, operands);
}

function requireMatrixComponent({ needs }: ModuleEmitter, component: Type | undefined): void {
  if (component?.kind === 'float' && component.format === 'bfloat') {
    needs.requireCapability(Capability.BFloat16CooperativeMatrixKHR, 'a matrix of bfloat');
  } else if (component?.kind === 'int' && component.bits === 4) {
    needs.requireCapability(Capability.Int4CooperativeMatrixINTEL, 'a matrix of 4-bit integers');
  }
}

function inlineOperand(emitter: ModuleEmitter, operand: Type): number {
  if (operand.kind === 'target' && operand.name === 'spirv.Literal') return operand.literals[0];
  if (operand.kind === 'target' && operand.name === 'spirv.IntegralConstant') {
    return emitter.constantId(emitter.module.constants.of(operand.types[0], operand.literals[0]));
  }
  return emitter.typeId(operand);
}
