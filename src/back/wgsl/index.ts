// The WGSL back end: from any IR to the text of a module for WebGPU.
import { IMPORT_PASSES } from '../../front/import/index.ts';
import type { BackEnd } from '../../pipeline/pass.ts';
import { SHADER_PASSES } from '../../shader/index.ts';
import { shaderModuleOf } from '../../shader/shader-module.ts';
import { WgslWriter } from './emit.ts';

export const WGSL: BackEnd = {
  passes: [...IMPORT_PASSES, ...SHADER_PASSES],
  addedFunctions: 'last',
  survivesRefusals: false,
  startWriting: (compilation) => new WgslWriter(shaderModuleOf(compilation)),
};
