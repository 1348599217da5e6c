// `volute/runtime`: launches kernels on Vulkan and OpenCL devices. See docs/runtime.md.
import type { Device } from './device.ts';
import { openBestDevice, surveyDevices } from './discovery.ts';
import { NODE } from './node-platform.ts';
import type { Api, DeviceChoice, DeviceInfo } from './types.ts';

export type { DeviceBuffer, StructBuffer } from './buffer.ts';
export type { Device } from './device.ts';
export { type Finding, type FindingPlace, FindingsError, type WorkItem } from './findings.ts';
export { fromHalf, toHalf } from './half.ts';
export type { DeviceImage } from './image.ts';
export type { Program } from './program.ts';
export type { StructType } from './struct-type.ts';
export type {
  Api,
  Argument,
  BufferArgument,
  DeviceChoice,
  DeviceInfo,
  EmulatorOptions,
  GroupLaunchOptions,
  ImageOptions,
  KernelModule,
  KernelSignatures,
  LaunchOptions,
  LoadOptions,
  LocalArgument,
  Sampler,
  StructArgument,
  StructsArgument,
  TypedArray,
  VectorArgument,
  WaitOptions,
} from './types.ts';

export async function listDevices(api?: Api): Promise<DeviceInfo[]> {
  return (await surveyDevices(NODE, api)).devices;
}

/** Opens the best device that fits the choice: one that loads SPIR-V, then a GPU, then one on Vulkan. */
export function openDevice(choice: DeviceChoice = {}): Promise<Device> {
  return openBestDevice(NODE, choice);
}
