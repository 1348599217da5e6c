// `volute/runtime` in a browser or a worker. Nothing that this file reaches may import Node's modules or koffi.
import type { Device } from './device.ts';
import { openBestDevice, type Platform, surveyDevices } from './discovery.ts';
import type { Api, DeviceChoice, DeviceInfo } from './types.ts';
import { findAdapters } from './webgpu/adapters.ts';
import { IN_BROWSER } from './webgpu/in-browser.ts';

export { fromHalf, toHalf } from './half.ts';

const BROWSER: Platform = {
  apis: { webgpu: (choice: DeviceChoice) => findAdapters(choice, IN_BROWSER) },
  print: (text: string): void => console.log(text.replace(/\n$/, '')),
};

export async function listDevices(api?: Api): Promise<DeviceInfo[]> {
  return (await surveyDevices(BROWSER, api)).devices;
}

export function openDevice(choice: DeviceChoice = {}): Promise<Device> {
  return openBestDevice(BROWSER, choice);
}
