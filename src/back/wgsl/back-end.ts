// The WGSL back end: from any IR to the text of a module for WebGPU.
import { IMPORT_PASSES } from '../../front/import/index.ts';
import type { BackEnd, Pass } from '../../pipeline/pass.ts';
import { shaderPasses } from '../../shader/index.ts';
import { shaderModuleOf } from '../../shader/shader-module.ts';
import { WgslWriter } from './emit.ts';

export function wgslBackEnd(optimizer: readonly Pass[]): BackEnd {
  return {
    passes: [...IMPORT_PASSES, ...shaderPasses(optimizer)],
    addedFunctions: 'last',
    survivesRefusals: false,
    startWriting: (compilation) => new WgslWriter(shaderModuleOf(compilation), compilation.options.notesLines),
  };
}
