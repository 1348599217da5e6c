// WebGPU in Deno, which has its own, and in Node, through Dawn.
import { refuse } from '../../support/diagnostic.ts';
import type { Adapters } from '../driver.ts';
import type { DeviceChoice } from '../types.ts';
import { builtInGpu, findAdapters } from './adapters.ts';

async function dawn(): Promise<GPU> {
  try {
    // These protect a browser's user from a page. The checks on indices and loops slow some kernels by over half.
    return (await import('webgpu')).create([
      'enable-dawn-features=disable_robustness',
      'disable-dawn-features=timestamp_quantization',
    ]);
  } catch (error) {
    const advice = "run 'npm install webgpu', and in a bundle mark it as external";
    return refuse(`WebGPU in Node needs the optional package webgpu: ${advice} (${(error as Error).message})`);
  }
}

export function findAdaptersInNode(choice: DeviceChoice): Promise<Adapters> {
  return findAdapters(choice, {
    gpu: async () => builtInGpu() ?? dawn(),
    compile: async (input, options) => (await import('../../api/compile.ts')).compile(input, options).binary,
  });
}
