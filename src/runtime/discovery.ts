// Finds devices through the system's loaders. Native code is first loaded here.
import { refuse, VoluteError } from '../support/diagnostic.ts';
import { Device } from './device.ts';
import type { Adapters } from './driver.ts';
import { combineFailures } from './driver-error.ts';
import type { Api, DeviceInfo } from './types.ts';

export interface DeviceChoice {
  readonly api?: Api;
  /** A part of the device's or the driver's name, in any case. */
  readonly name?: string;
  /** As in `DeviceInfo`. */
  readonly index?: number;
}

const APIS: Readonly<Record<Api, () => Promise<{ findAdapters(): Adapters }>>> = {
  vulkan: () => import('./vulkan/adapters.ts'),
  opencl: () => import('./opencl/adapters.ts'),
};

const KINDS_BY_PREFERENCE: readonly DeviceInfo['kind'][] = ['discrete-gpu', 'integrated-gpu', 'other', 'cpu'];

function apisOf(api: Api | undefined): Api[] {
  if (api !== undefined && !Object.hasOwn(APIS, api)) refuse(`the API is 'vulkan' or 'opencl', not '${api}'`);
  return api ? [api] : ['vulkan', 'opencl'];
}

/** Gives nothing for an API without a loader or a driver, and adds the reason to `failures`. */
async function adaptersOf(api: Api, failures: VoluteError[]): Promise<Adapters | undefined> {
  await import('koffi').catch((error: Error) =>
    refuse(`running kernels needs the optional package koffi: run 'npm install koffi' (${error.message})`),
  );
  try {
    return (await APIS[api]()).findAdapters();
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    failures.push(error);
    return undefined;
  }
}

/** The devices, and for each API that has none, the reason. */
export async function surveyDevices(api?: Api): Promise<{ devices: DeviceInfo[]; failures: VoluteError[] }> {
  const devices: DeviceInfo[] = [];
  const failures: VoluteError[] = [];
  for (const each of apisOf(api)) {
    const adapters = await adaptersOf(each, failures);
    devices.push(...(adapters?.devices ?? []));
    adapters?.release();
  }
  return { devices, failures };
}

export async function listDevices(api?: Api): Promise<DeviceInfo[]> {
  return (await surveyDevices(api)).devices;
}

function matches(device: DeviceInfo, { name = '', index = device.index }: DeviceChoice): boolean {
  return device.index === index && `${device.name} ${device.driver}`.toLowerCase().includes(name.toLowerCase());
}

/** Lower is better. */
function rank({ kind, target }: DeviceInfo): number {
  return KINDS_BY_PREFERENCE.indexOf(kind) + (target ? 0 : KINDS_BY_PREFERENCE.length);
}

/** Opens the best device that fits the choice: one that loads SPIR-V, then a GPU, then one on Vulkan. */
export async function openDevice(choice: DeviceChoice = {}): Promise<Device> {
  const failures: VoluteError[] = [];
  const found: Adapters[] = [];
  try {
    let best: { info: DeviceInfo; adapters: Adapters } | undefined;
    for (const api of apisOf(choice.api)) {
      if (best?.info.target && best.info.kind.endsWith('gpu')) break;
      const adapters = await adaptersOf(api, failures);
      if (!adapters) continue;
      found.push(adapters);
      for (const info of adapters.devices) {
        if (matches(info, choice) && (!best || rank(info) < rank(best.info))) best = { info, adapters };
      }
    }
    if (best) return new Device(best.info, best.adapters.open(best.info.index));
    if (found.length === 0) throw combineFailures(failures);
    const names = found.flatMap(({ devices }) => devices.map(({ api, index, name }) => `${api} ${index}: ${name}`));
    return refuse(`no device matches '${choice.name ?? choice.index}'; there are:\n  ${names.join('\n  ')}`);
  } finally {
    for (const adapters of found) adapters.release();
  }
}
