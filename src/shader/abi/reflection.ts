// The reflection that a shader module carries, since its code does not show it.
import type { BufferBinding, EmbeddedReflection, KernelAbi } from '../../target/reflection.ts';
import type { ShaderModule } from '../shader-module.ts';

function versionOf(
  { addressModel, module }: ShaderModule,
  buffers: readonly BufferBinding[],
): Pick<KernelAbi, 'version' | 'pointerBits' | 'buffers'> {
  if (addressModel === 'device') return { version: 1 };
  return { version: 2, pointerBits: module.layout.pointerBits() === 32 ? 32 : 64, buffers };
}

export function embeddedReflection(program: ShaderModule): EmbeddedReflection {
  const { kernels, variables, programData, printf, workGroupSizeSpecIds } = program;
  const entryPoints = kernels.flatMap(
    ({
      fn,
      workGroupSize,
      arguments: list,
      block,
      buffers,
      samplers,
      parts,
      multiples,
      localBytes,
      localBytesPerItem,
    }) =>
      block
        ? [
            {
              name: fn.name,
              workGroupSize,
              subGroupSize: fn.requires.subGroupSize,
              arguments: list,
              abi: {
                ...versionOf(program, buffers),
                ...block,
                workGroupSizeSpecIds,
                parts,
                multiples,
                localBytes,
                localBytesPerItem,
                ...(samplers.length > 0 && { samplers }),
              },
            },
          ]
        : [],
  );
  return {
    formatVersion: 1,
    entryPoints,
    ...(variables.length > 0 && { variables }),
    programData,
    ...(printf.length > 0 && { printf }),
  };
}

/** ASCII, so that it can be cut anywhere, and holds nothing that ends a line. */
export function reflectionJson(reflection: EmbeddedReflection): string {
  return JSON.stringify(reflection).replace(
    /[\x7f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
