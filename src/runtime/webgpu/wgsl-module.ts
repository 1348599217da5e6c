// What WebGPU makes of the input of `Device.load`: Volute's WGSL, checked against the device.
import { refuse } from '../../support/diagnostic.ts';
import type { DeviceDescription } from '../../target/device-description.ts';
import { type Reflection, shownName } from '../../target/reflection.ts';
import { offeredSubGroupSize } from '../../target/resource-limits.ts';
import { isWgsl, reflectWgsl, wgslText } from '../../tools/reflect/wgsl.ts';
import type { LoadRequest } from '../driver.ts';
import { literalOf } from '../spec-literals.ts';

export type Compiler = (
  input: Uint8Array | string,
  options: Pick<LoadRequest, 'file' | 'kernels'> & { target: DeviceDescription },
) => Promise<Uint8Array>;

export interface WgslModule extends Pick<LoadRequest, 'print'> {
  readonly code: string;
  readonly reflection: Reflection;
  /** The program's own overrides, by id. */
  readonly constants: Readonly<Record<number, number>>;
}

async function codeOf(
  { input, file, kernels }: LoadRequest,
  target: DeviceDescription,
  compile: Compiler,
): Promise<string> {
  const isBare = typeof input === 'string' || input instanceof Uint8Array;
  const code = isBare ? input : input.binary;
  if (isWgsl(code)) return wgslText(code);
  if (!isBare)
    refuse("the module is SPIR-V, and the device was opened on WebGPU; compile it for the target 'webgpu'", { file });
  return wgslText(await compile(code, { file, target, kernels }));
}

function checkSuits(
  device: GPUDevice,
  { name, limits = {} }: DeviceDescription,
  reflection: Reflection,
  file?: string,
): void {
  const advice = "compile it for this device, or for the target 'webgpu'";
  const missing = reflection.extensions.find((feature) => !device.features.has(feature));
  if (missing) refuse(`the module needs the feature '${missing}', which ${name} lacks; ${advice}`, { file });
  const unmet = reflection.entryPoints.find(
    ({ subGroupSize: size }) => size && offeredSubGroupSize(limits, size) !== size,
  );
  if (unmet)
    refuse(`kernel '${shownName(unmet)}' needs sub-groups of ${unmet.subGroupSize}, which ${name} lacks; ${advice}`, {
      file,
    });
}

export async function wgslModuleFor(
  device: GPUDevice,
  target: DeviceDescription,
  request: LoadRequest,
  compile: Compiler,
): Promise<WgslModule> {
  return moduleOfCode(device, target, request, await codeOf(request, target, compile));
}

export function moduleOfCode(
  device: GPUDevice,
  target: DeviceDescription,
  request: LoadRequest,
  code: string,
): WgslModule {
  const { file, print, specConstants = {} } = request;
  const reflection = reflectWgsl(code, file);
  checkSuits(device, target, reflection, file);
  const constants = Object.entries(specConstants).map(([key, value]) => {
    const [id, [word]] = literalOf(reflection.specConstants, key, value);
    const isFloat = reflection.specConstants.some((each) => each.id === id && each.type[0] === 'f');
    if (isFloat && !Number.isFinite(value)) refuse(`on WebGPU specialization constant '${key}' must be finite`);
    return [id, isFloat ? Number(value) : word];
  });
  return { code, reflection, print, constants: Object.fromEntries(constants) };
}
