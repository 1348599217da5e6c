// `volute/runtime` in a browser or a worker. Nothing that this file reaches may import Node's modules or koffi.
import { refuse } from '../support/diagnostic.ts';
import type { Device } from './device.ts';
import { openBestDevice, type Platform, surveyDevices } from './discovery.ts';
import type { Adapters } from './driver.ts';
import type * as emulatorModule from './emulator/adapters.ts';
import type { Api, DeviceChoice, DeviceInfo } from './types.ts';
import { findAdapters } from './webgpu/adapters.ts';
import { IN_BROWSER } from './webgpu/in-browser.ts';

export { FindingsError } from './findings.ts';
export { fromHalf, toHalf } from './half.ts';

/** It brings the compiler, so it is a file of its own, which the bundler plugin may have emptied. */
async function findEmulator(choice: DeviceChoice): Promise<Adapters> {
  const emulator: Partial<typeof emulatorModule> = await import('./emulator/adapters.ts');
  const leftOut = "the emulator was left out of this bundle: give Volute's plugin the option 'emulator: true'";
  return emulator.findAdapters?.(choice) ?? refuse(leftOut);
}

const BROWSER: Platform = {
  apis: { webgpu: (choice: DeviceChoice) => findAdapters(choice, IN_BROWSER), emulator: findEmulator },
  byName: ['emulator'],
  print: (text: string): void => console.log(text.replace(/\n$/, '')),
};

export async function listDevices(api?: Api): Promise<DeviceInfo[]> {
  return (await surveyDevices(BROWSER, api)).devices;
}

export function openDevice(choice: DeviceChoice = {}): Promise<Device> {
  return openBestDevice(BROWSER, choice);
}
