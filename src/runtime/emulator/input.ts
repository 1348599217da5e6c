// What the emulator takes: LLVM IR, or SPIR-V for OpenCL, which is lifted.
import { isSpirvBinary } from '../../spirv/reader.ts';
import { refuse, VoluteError } from '../../support/diagnostic.ts';
import { isWgsl } from '../../tools/reflect/wgsl.ts';
import type { LoadRequest } from '../driver.ts';

export interface Input extends Pick<LoadRequest, 'specConstants'> {
  readonly input: Uint8Array | string;
}

const OTHER_TARGET = 'the emulator runs LLVM IR, or SPIR-V for OpenCL, and this module is for';

/** A binary's specialization constants are set here, where they still have their names. */
export async function inputOf(request: LoadRequest): Promise<Input> {
  const { input: given, file, specConstants } = request;
  const isCompiled = typeof given !== 'string' && !(given instanceof Uint8Array);
  const input = isCompiled ? given.binary : given;
  if (typeof input === 'string' || !isSpirvBinary(input)) {
    return isCompiled || (typeof input !== 'string' && isWgsl(input))
      ? refuse(`${OTHER_TARGET} WebGPU`, { file })
      : { input, specConstants };
  }
  const faults = isCompiled ? [] : (await import('../../tools/validate/index.ts')).validate(input, { file });
  if (faults.length > 0) throw new VoluteError(faults);
  const { reflect } = await import('../../tools/reflect/index.ts');
  if (reflect(input, { file }).api !== 'opencl') refuse(`${OTHER_TARGET} Vulkan`, { file });
  return { input: (await import('../specialization.ts')).specialize(input, request) };
}
