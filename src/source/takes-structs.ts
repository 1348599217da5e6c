// Whether a module's kernels may take structs, whose fields only debug information names.
import { byValueType } from '../front/argument-structs.ts';
import { answeringTo } from '../front/builtins/source-names.ts';
import { noteElementTypes } from '../front/cuda/element-types.ts';
import { entryPointsOf } from '../front/dialect.ts';
import { startReading } from '../front/llvm/read.ts';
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

/** `names` are those of the kernels that will be compiled, if not all are. */
export function takesStructs(bitcode: Uint8Array, file: string, names?: readonly string[]): boolean {
  const { module, readBody } = startReading(bitcode, file, { leavesBodies: true });
  const hasStructs = module.types.all.some((type) => type.kind === 'struct' && type.name);
  const kernels = entryPointsOf(module);
  return (names?.flatMap((name) => answeringTo(kernels, name)) ?? kernels).some((kernel) => {
    if (kernel.isBodyAway) readBody(kernel);
    kernel.callingConvention = CallingConvention.SpirKernel;
    noteElementTypes(kernel);
    return kernel.arguments.some((argument) => mayBeStruct(kernel, argument, hasStructs));
  });
}
