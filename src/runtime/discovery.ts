// Finds devices through the APIs that a platform offers.
import { alternatives } from '../support/alternatives.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import { Device } from './device.ts';
import type { Adapters, DriverProgram, LazyRequest } from './driver.ts';
import { combineFailures, NoDriverError } from './driver-error.ts';
import type { Api, DeviceChoice, DeviceInfo } from './types.ts';

/** What differs between Node and a browser. */
export interface Platform {
  /** In order of preference. Each imports its driver when it is called, and refuses where it has no device. */
  readonly apis: Readonly<Partial<Record<Api, (choice: DeviceChoice) => Promise<Adapters>>>>;
  /** Those that are tried only when they are named. */
  readonly byName: readonly string[];
  /** Where there is a compiler. Gives nothing for an input that is to be loaded whole. */
  loadLazily?(request: LazyRequest, target: DeviceDescription): Promise<DriverProgram | undefined>;
  /** Where the text of printf goes by default. */
  print(text: string): void;
}

export interface Survey {
  readonly devices: DeviceInfo[];
  /** For each API that has no device, the reason. */
  readonly failures: VoluteError[];
}

const KINDS_BY_PREFERENCE: readonly DeviceInfo['kind'][] = ['discrete-gpu', 'integrated-gpu', 'other', 'cpu'];

/** Loads each API when the caller gets to it. `failures` gets why one has no device. */
async function* adaptersOf(
  { apis, byName }: Platform,
  choice: DeviceChoice,
  failures: VoluteError[],
): AsyncIterable<Adapters> {
  const asked = choice.api ?? (choice.gpuDevice && 'webgpu');
  const chosen = Object.entries(apis).filter(([api]) => (asked ? api === asked : !byName.includes(api)));
  if (chosen.length === 0) {
    const names = Object.keys(apis).map((api) => `'${api}'`);
    refuse(`the API is ${alternatives(names)}, not '${choice.api}'`);
  }
  for (const [, find] of chosen) {
    try {
      yield await find(choice);
    } catch (error) {
      if (!(error instanceof VoluteError)) throw error;
      failures.push(error);
    }
  }
}

export async function surveyDevices(platform: Platform, api?: Api): Promise<Survey> {
  const survey: Survey = { devices: [], failures: [] };
  for await (const adapters of adaptersOf(platform, { api }, survey.failures)) {
    survey.devices.push(...adapters.devices);
    adapters.release();
  }
  return survey;
}

function matches(device: DeviceInfo, { name = '', index = device.index }: DeviceChoice): boolean {
  return device.index === index && `${device.name} ${device.driver}`.toLowerCase().includes(name.toLowerCase());
}

/** Lower is better. */
function rank({ kind, target }: DeviceInfo): number {
  return KINDS_BY_PREFERENCE.indexOf(kind) + (target ? 0 : KINDS_BY_PREFERENCE.length);
}

let hasFallenBack = false;

async function fallBackToEmulator(platform: Platform, choice: DeviceChoice, failure: VoluteError): Promise<Device> {
  const device = await openBestDevice(platform, { ...choice, api: 'emulator' }).catch((error: unknown) =>
    Promise.reject(error instanceof NoDriverError ? combineFailures([failure, error]) : error),
  );
  if (!hasFallenBack) console.warn('volute: no driver was found, so kernels run in the emulator');
  hasFallenBack = true;
  return device;
}

/** With `mayEmulate`, the emulator stands in where there is no driver. */
export async function openBestDevice(
  platform: Platform,
  choice: DeviceChoice,
  mayEmulate = !choice.api && !choice.gpuDevice,
): Promise<Device> {
  if (typeof choice === 'string') refuse(`a device is chosen with an object, as { api: '${choice}' }`);
  const failures: VoluteError[] = [];
  const found: Adapters[] = [];
  try {
    let best: { info: DeviceInfo; adapters: Adapters } | undefined;
    for await (const adapters of adaptersOf(platform, choice, failures)) {
      found.push(adapters);
      for (const info of adapters.devices) {
        if (matches(info, choice) && (!best || rank(info) < rank(best.info))) best = { info, adapters };
      }
      if (best?.info.target && best.info.kind.endsWith('gpu')) break;
    }
    if (best) return new Device(best.info, await best.adapters.open(best.info.index), platform);
    if (found.length === 0) {
      const failure = combineFailures(failures);
      // A driver that only needs a library preloaded is still the better device.
      if (!mayEmulate || choice.name || choice.index || failure.preload) throw failure;
      return await fallBackToEmulator(platform, choice, failure);
    }
    const names = found.flatMap(({ devices }) => devices.map(({ api, index, name }) => `${api} ${index}: ${name}`));
    return refuse(`no device matches '${choice.name ?? choice.index}'; there are:\n  ${names.join('\n  ')}`);
  } finally {
    for (const adapters of found) adapters.release();
  }
}
