// The APIs under Node and Deno. Native code is first loaded here.
import { readFileSync, statSync } from 'node:fs';
import { isSpirvBinary } from '../spirv/reader.ts';
import { isWgsl } from '../tools/reflect/wgsl.ts';
import type { Platform } from './discovery.ts';
import type { Adapters } from './driver.ts';
import { loadKoffi } from './load-koffi.ts';
import type { DeviceChoice } from './types.ts';

async function throughKoffi(load: () => Promise<{ findAdapters(): Adapters }>): Promise<Adapters> {
  // Before a driver's modules, since a bundle does not run them again once they have failed.
  loadKoffi();
  return (await load()).findAdapters();
}

/** Debug lines can name any file. */
function readSource(file: string): string | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : undefined;
}

/** Anything smaller compiles in a moment, and has all its errors found at once. */
const LARGE_IR_BYTES = 32 << 10;

function mayBeLargeIr(input: Uint8Array | string): boolean {
  return input.length >= LARGE_IR_BYTES && !isWgsl(input) && (typeof input === 'string' || !isSpirvBinary(input));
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
  loadLazily: async (request, target) =>
    mayBeLargeIr(request.ir) ? (await import('./lazy-program.ts')).lazyProgram(request, target) : undefined,
  print: (text: string): unknown => process.stdout.write(text),
};
