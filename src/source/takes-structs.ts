// Whether a module's kernels may take structs, whose fields only debug information names.
import { byValueType } from '../front/argument-structs.ts';
import { noteElementTypes } from '../front/cuda/element-types.ts';
import { entryPointsOf } from '../front/dialect.ts';
import { readModule } from '../front/llvm/read.ts';
import type { IrFunction } from '../ir/module.ts';
import { CallingConvention } from '../ir/opcode.ts';
import type { Argument } from '../ir/value.ts';
import { ELEMENT_TYPE_ATTRIBUTE } from '../target/declared-arguments.ts';
import { declaredType } from '../tools/reflect/kernel-arguments.ts';

function mayBeStruct(kernel: IrFunction, argument: Argument, hasStructs: boolean): boolean {
  const { kind } = byValueType(argument) ?? argument.type;
  if (kind !== 'pointer') return kind === 'struct';
  const declared = kernel.argumentText('kernel_arg_base_type', argument.id);
  if (declared)
    return (declaredType(declared) ?? 'struct') === 'struct' && !/^(void|bool|image\w+_t|sampler_t)\b/.test(declared);
  return !argument.attributes.has(ELEMENT_TYPE_ATTRIBUTE) && (hasStructs || kernel.name.startsWith('_Z'));
}

export function takesStructs(bitcode: Uint8Array, file: string): boolean {
  const module = readModule(bitcode, file);
  const hasStructs = module.types.all.some((type) => type.kind === 'struct' && type.name);
  return entryPointsOf(module).some((kernel) => {
    kernel.callingConvention = CallingConvention.SpirKernel;
    noteElementTypes(kernel);
    return kernel.arguments.some((argument) => mayBeStruct(kernel, argument, hasStructs));
  });
}
