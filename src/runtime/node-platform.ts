// The APIs under Node and Deno. Native code is first loaded here.
import { readFileSync, statSync } from 'node:fs';
import { refuse } from '../support/diagnostic.ts';
import type { Platform } from './discovery.ts';
import type { Adapters } from './driver.ts';
import type { DeviceChoice } from './types.ts';

async function throughKoffi(load: () => Promise<{ findAdapters(): Adapters }>): Promise<Adapters> {
  await import('koffi').catch((error: Error) =>
    refuse(`running kernels needs the optional package koffi: run 'npm install koffi' (${error.message})`),
  );
  return (await load()).findAdapters();
}

/** Debug lines can name any file. */
function readSource(file: string): string | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : undefined;
}

export const NODE: Platform = {
  apis: {
    vulkan: () => throughKoffi(() => import('./vulkan/adapters.ts')),
    opencl: () => throughKoffi(() => import('./opencl/adapters.ts')),
    webgpu: async (choice: DeviceChoice) => (await import('./webgpu/in-node.ts')).findAdaptersInNode(choice),
    emulator: async (choice) => (await import('./emulator/adapters.ts')).findAdapters({ readSource, ...choice }),
  },
  // Dawn reaches only drivers that Vulkan does, and is slow to load. Deno has a WebGPU of its own.
  byName: 'Deno' in globalThis ? ['emulator'] : ['emulator', 'webgpu'],
  print: (text: string): unknown => process.stdout.write(text),
};
