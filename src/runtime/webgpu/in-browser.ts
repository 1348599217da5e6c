// WebGPU in a page or a worker. It reaches no compiler, or a bundler would put that into every application.
import { refuse } from '../../support/diagnostic.ts';
import { builtInGpu, type WebGpuPlatform } from './adapters.ts';

export const IN_BROWSER: WebGpuPlatform = {
  gpu: async () => builtInGpu() ?? refuse('this browser has no WebGPU, or the page is not in a secure context'),
  compile: async (_, { file }) =>
    refuse("in a browser 'load' takes Volute's WGSL; turn LLVM IR into that with compile from 'volute/webgpu'", {
      file,
    }),
};
