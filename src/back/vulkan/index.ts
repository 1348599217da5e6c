// The Vulkan back end: from any IR to a module of compute shaders.
import { IMPORT_PASSES } from '../../front/import/index.ts';
import type { BackEnd } from '../../pipeline/pass.ts';
import { lightenBarriers } from '../../shader/builtins/light-barriers.ts';
import { shaderPasses } from '../../shader/index.ts';
import { SHADER_OPTIMIZER } from '../../shader/optimizer.ts';
import { adaptSynchronization } from '../../shader/passes.ts';
import { shaderModuleOf } from '../../shader/shader-module.ts';
import { VulkanWriter } from './emit.ts';
import { keepHalfRoundings } from './half-roundings.ts';

export const VULKAN: BackEnd = {
  passes: [
    ...IMPORT_PASSES,
    ...shaderPasses(SHADER_OPTIMIZER),
    // Lowering a pointer may add atomics, for a part of a word.
    adaptSynchronization,
    lightenBarriers,
    // The math library and the lowering of memory add conversions.
    keepHalfRoundings,
  ],
  addedFunctions: 'last',
  survivesRefusals: false,
  startWriting: (compilation) => new VulkanWriter(shaderModuleOf(compilation), compilation.options),
};
