// What Vulkan and OpenCL make of the input of `Device.load`: checked SPIR-V that suits the device.

import { isSpirvBinary } from '../spirv/reader.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import { type Reflection, shownName } from '../target/reflection.ts';
import { offeredSubGroupSize } from '../target/resource-limits.ts';
import { reflect } from '../tools/reflect/index.ts';
import { isWgsl } from '../tools/reflect/wgsl.ts';
import { loadableTarget } from './device.ts';
import type { CompiledRequest, LoadRequest } from './driver.ts';
import { specialize } from './specialization.ts';
import type { DeviceInfo } from './types.ts';

export interface SpirvModule extends Pick<LoadRequest, 'file' | 'print'> {
  readonly binary: Uint8Array;
  readonly reflection: Reflection;
}

const API_NAMES: Readonly<Record<string, string>> = { vulkan: 'Vulkan', opencl: 'OpenCL' };

/** Drivers crash on invalid modules, so SPIR-V that does not come as a compiled module is validated. */
async function binaryOf({ input, file, kernels }: LoadRequest, target: DeviceDescription): Promise<Uint8Array> {
  const isBare = typeof input === 'string' || input instanceof Uint8Array;
  if (isWgsl(isBare ? input : input.binary)) {
    refuse(`the module is for WebGPU, and the device was opened on ${API_NAMES[target.api]}`, { file });
  }
  if (!isBare) return input.binary;
  if (typeof input === 'string' || !isSpirvBinary(input)) {
    return (await import('../api/compile.ts')).compile(input, { file, target, kernels }).binary;
  }
  const faults = (await import('../tools/validate/index.ts')).validate(input, { file });
  if (faults.length > 0) throw new VoluteError(faults);
  return input;
}

function checkSuits(device: DeviceDescription, { api, spirvVersion }: Reflection, file: string | undefined): void {
  if (api !== device.api) {
    refuse(`the module is for ${API_NAMES[api]}, and the device was opened on ${API_NAMES[device.api]}`, { file });
  }
  if (spirvVersion > device.spirvVersion) {
    refuse(`the module is SPIR-V ${spirvVersion}, and ${device.name} loads up to ${device.spirvVersion}`, { file });
  }
}

function checkSubGroups(
  { limits = {}, name }: DeviceDescription,
  { entryPoints }: Reflection,
  file: string | undefined,
): void {
  const unmet = entryPoints.find(({ subGroupSize: size }) => size && offeredSubGroupSize(limits, size) !== size);
  if (!unmet) return;
  refuse(
    `kernel '${shownName(unmet)}' needs sub-groups of ${unmet.subGroupSize}, which ${name} lacks; compile it for this device, and they are emulated`,
    { file },
  );
}

export async function spirvModuleFor(
  device: DeviceInfo,
  request: LoadRequest,
  target = loadableTarget(device),
): Promise<SpirvModule> {
  return compiledModuleFor(device, { ...request, input: { binary: await binaryOf(request, target) } });
}

export function compiledModuleFor(device: DeviceInfo, request: CompiledRequest): SpirvModule {
  const { file, print } = request;
  const target = loadableTarget(device);
  const binary = specialize(request.input.binary, request);
  const reflection = reflect(binary, { file });
  checkSuits(target, reflection, file);
  checkSubGroups(target, reflection, file);
  return { binary, reflection, file, print };
}
