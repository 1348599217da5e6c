// Finds devices through the APIs that a platform offers.
import { alternatives } from '../support/alternatives.ts';
import { refuse, VoluteError } from '../support/diagnostic.ts';
import { Device } from './device.ts';
import type { Adapters } from './driver.ts';
import { combineFailures } from './driver-error.ts';
import type { Api, DeviceChoice, DeviceInfo } from './types.ts';

/** What differs between Node and a browser. */
export interface Platform {
  /** In order of preference. Each imports its driver when it is called, and refuses where it has no device. */
  readonly apis: Readonly<Partial<Record<Api, (choice: DeviceChoice) => Promise<Adapters>>>>;
  /** An API that only reaches the devices of the others, and so is tried by itself only where they have none. */
  readonly lastResort?: Api;
  /** Where the text of printf goes by default. */
  print(text: string): void;
}

export interface Survey {
  readonly devices: DeviceInfo[];
  /** For each API that has no device, the reason. */
  readonly failures: VoluteError[];
}

const KINDS_BY_PREFERENCE: readonly DeviceInfo['kind'][] = ['discrete-gpu', 'integrated-gpu', 'other', 'cpu'];

/** Loads each API only when the caller asks for it, and adds the reason why one has no device to `failures`. */
async function* adaptersOf(
  { apis, lastResort }: Platform,
  choice: DeviceChoice,
  failures: VoluteError[],
): AsyncIterable<Adapters> {
  const asked = choice.api ?? (choice.gpuDevice && 'webgpu');
  const chosen = Object.entries(apis).filter(([api]) => api === (asked ?? api));
  if (chosen.length === 0) {
    const names = Object.keys(apis).map((api) => `'${api}'`);
    refuse(`the API is ${alternatives(names)}, not '${choice.api}'`);
  }
  for (const [tried, [api, find]] of chosen.entries()) {
    if (api === lastResort && failures.length < tried) continue;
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

export async function openBestDevice(platform: Platform, choice: DeviceChoice): Promise<Device> {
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
    if (best) return new Device(best.info, await best.adapters.open(best.info.index), platform.print);
    if (found.length === 0) throw combineFailures(failures);
    const names = found.flatMap(({ devices }) => devices.map(({ api, index, name }) => `${api} ${index}: ${name}`));
    return refuse(`no device matches '${choice.name ?? choice.index}'; there are:\n  ${names.join('\n  ')}`);
  } finally {
    for (const adapters of found) adapters.release();
  }
}
