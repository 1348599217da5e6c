// WebGPU in Deno, which has its own, and in Node, through Dawn.
import { refuse } from '../../support/diagnostic.ts';
import type { Adapters } from '../driver.ts';
import type { DeviceChoice } from '../types.ts';
import { builtInGpu, findAdapters } from './adapters.ts';

async function dawn(): Promise<GPU> {
  const { create } = await import('webgpu').catch((error: Error) =>
    refuse(`WebGPU in Node needs the optional package webgpu: run 'npm install webgpu' (${error.message})`),
  );
  // Coarse timestamps protect a browser's user from a page.
  return create(['disable-dawn-features=timestamp_quantization']);
}

export function findAdaptersInNode(choice: DeviceChoice): Promise<Adapters> {
  return findAdapters(choice, {
    gpu: async () => builtInGpu() ?? dawn(),
    compile: async (input, options) => (await import('../../api/compile.ts')).compile(input, options).binary,
  });
}
