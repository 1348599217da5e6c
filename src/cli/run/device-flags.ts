// `--api` and `--device`.
import { NODE } from '../../runtime/node-platform.ts';
import type { Api, DeviceChoice } from '../../runtime/types.ts';
import { alternatives } from '../../support/alternatives.ts';
import { UsageError } from '../command.ts';

const API_NAMES = alternatives(Object.keys(NODE.apis));

export const API_FLAG = { value: 'API', help: API_NAMES } as const;
export const DEVICE_FLAG = {
  value: 'DEVICE',
  help: "A number that 'volute devices' shows, or a part of the name",
} as const;

export function readApi(text: string | undefined): Api | undefined {
  if (text === undefined || Object.hasOwn(NODE.apis, text)) return text as Api | undefined;
  throw new UsageError(`'--api' takes ${API_NAMES}, not '${text}'`);
}

export function readDevice(text: string | undefined): DeviceChoice {
  return /^\d{1,2}$/.test(text ?? '') ? { index: Number(text) } : { name: text };
}
