// `--api` and `--device`.
import type { DeviceChoice } from '../../runtime/discovery.ts';
import type { Api } from '../../runtime/types.ts';
import { UsageError } from '../command.ts';

export const API_FLAG = { value: 'API', help: 'vulkan or opencl' } as const;
export const DEVICE_FLAG = {
  value: 'DEVICE',
  help: "A number that 'volute devices' shows, or a part of the name",
} as const;

export function readApi(text: string | undefined): Api | undefined {
  if (text === undefined || text === 'vulkan' || text === 'opencl') return text;
  throw new UsageError(`'--api' takes vulkan or opencl, not '${text}'`);
}

export function readDevice(text: string | undefined): DeviceChoice {
  return /^\d{1,2}$/.test(text ?? '') ? { index: Number(text) } : { name: text };
}
