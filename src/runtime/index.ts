// `volute/runtime`: launches kernels on Vulkan and OpenCL devices. See docs/runtime.md.
export type { Device } from './device.ts';
export { type DeviceChoice, listDevices, openDevice } from './discovery.ts';
export type { DeviceBuffer, DeviceImage } from './memory.ts';
export type { Program } from './program.ts';
export type {
  Api,
  Argument,
  BufferArgument,
  DeviceInfo,
  ImageOptions,
  KernelModule,
  KernelSignatures,
  LaunchOptions,
  LoadOptions,
  LocalArgument,
  Sampler,
  StructArgument,
  TypedArray,
  VectorArgument,
} from './types.ts';
