// Finds the one device that WebGPU offers, or adopts the application's.
import { refuse } from '../../support/diagnostic.ts';
import type { Adapters } from '../driver.ts';
import type { DeviceChoice } from '../types.ts';
import { describeDevice, WANTED_FEATURES, WANTED_LIMITS } from './describe.ts';
import { WebGpuDriver } from './driver.ts';
import type { Compiler } from './wgsl-module.ts';

/** What differs between Node and a browser. */
export interface WebGpuPlatform {
  gpu(): Promise<GPU>;
  readonly compile: Compiler;
}

/** Dawn ends when its GPU object is collected. */
const owners = new WeakMap<GPUDevice, GPU>();

export function builtInGpu(): GPU | undefined {
  return (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
}

async function requestDevice(gpu: GPU, adapter: GPUAdapter): Promise<GPUDevice> {
  const limits = adapter.limits as unknown as Record<string, number>;
  const requiredLimits: Record<string, number> = {};
  for (const name in limits) if (WANTED_LIMITS.test(name)) requiredLimits[name] = limits[name];
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  const device = await adapter
    .requestDevice({ requiredFeatures, requiredLimits })
    .catch(({ message }: Error) => refuse(`WebGPU could not open its device: ${message}`));
  owners.set(device, gpu);
  return device;
}

export async function findAdapters(choice: DeviceChoice, { gpu: findGpu, compile }: WebGpuPlatform): Promise<Adapters> {
  const adopted = choice.gpuDevice as GPUDevice | undefined;
  if (adopted) {
    if (!adopted.queue) refuse("'gpuDevice' must be a GPUDevice");
    const info = describeDevice(adopted, adopted.adapterInfo);
    return { devices: [info], open: () => new WebGpuDriver(adopted, info, compile, true), release(): void {} };
  }
  const gpu = await findGpu();
  const adapter =
    (await gpu.requestAdapter({ powerPreference: 'high-performance' })) ??
    refuse('WebGPU finds no adapter: it is turned off, or no GPU here has a driver that it supports');
  const info = describeDevice(adapter, adapter.info);
  return {
    devices: [info],
    open: async () => new WebGpuDriver(await requestDevice(gpu, adapter), info, compile, false),
    release(): void {},
  };
}
