// What each of a kernel's arguments is to a host. Offsets come later, with the argument block.
import { byValueType, structOfArgument } from '../../front/argument-structs.ts';
import { imageShapeOf, isOpaque, SAMPLER } from '../../front/builtins/opaque-types.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type TargetType } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';
import { Dim } from '../../spirv/enums.generated.ts';
import { ELEMENT_TYPE_ATTRIBUTE } from '../../target/declared-arguments.ts';
import type { ImageDescription, KernelArgument } from '../../target/reflection.ts';
import { declaredType, withHint, withStruct } from '../../tools/reflect/kernel-arguments.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { typeName } from './type-names.ts';

const ACCESS: readonly ImageDescription['access'][] = ['read', 'write', 'read-write'];
const DIMENSIONS: readonly ImageDescription['dimension'][] = ['1d', '2d', '3d'];

function describe(argument: Argument, name: string, declared: string | undefined, { layout }: Module): KernelArgument {
  const type = byValueType(argument) ?? argument.type;
  const shape = imageShapeOf(type);
  if (shape) {
    const dimension = shape.dim === Dim.Buffer ? 'buffer' : DIMENSIONS[shape.dimensions - 1];
    return { name, kind: 'image', image: { dimension, arrayed: shape.isArrayed, access: ACCESS[shape.access] } };
  }
  if (isOpaque(type, SAMPLER)) return { name, kind: 'sampler' };
  if (type.kind === 'target') return { name, kind: 'opaque' };
  if (type.kind === 'pointer') {
    const kind = type.addressSpace === AddressSpace.Local ? 'local' : 'buffer';
    return declared
      ? { name, kind, type: declared }
      : withHint({ name, kind }, argument.attributes.get(ELEMENT_TYPE_ATTRIBUTE));
  }
  // The declaration only adds signedness.
  const actual = typeName(type);
  return {
    name,
    kind: 'value',
    type: declared?.replace('u', 'i') === actual ? declared : actual,
    size: layout.sizeOf(type),
  };
}

/** `declaredTypes` remembers the reflection's name for each OpenCL C type. */
export function argumentsOf(
  module: Module,
  fn: IrFunction,
  declaredTypes = new Map<string, string | undefined>(),
): KernelArgument[] {
  const textOf = (kind: string, { id }: Argument): string => fn.argumentText(kind, id);
  return fn.arguments.map((argument) => {
    const spelled = textOf('kernel_arg_base_type', argument) || textOf('kernel_arg_type', argument);
    if (!declaredTypes.has(spelled)) declaredTypes.set(spelled, declaredType(spelled));
    const name = textOf('kernel_arg_name', argument) || argument.name || `arg${argument.id}`;
    return withStruct(
      describe(argument, name, declaredTypes.get(spelled), module),
      structOfArgument(argument, module.layout),
    );
  });
}

export function describeArguments({ module, declaredTypes }: ShaderModule, kernel: Kernel): void {
  const { fn, isShader } = kernel;
  if (isShader && fn.arguments.length > 0) unsupported("a shader's entry point takes no arguments");
  let images = 0;
  kernel.arguments = argumentsOf(module, fn, declaredTypes).map((description, index) => {
    const { type } = fn.arguments[index];
    if (description.kind === 'opaque')
      unsupported(`a shader has no kernel arguments of type ${(type as TargetType).name}`);
    return description.image ? Object.assign(description, { binding: images++ }) : description;
  });
}
