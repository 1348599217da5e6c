// The devices of all OpenCL platforms.
import type { Adapters, Driver } from '../driver.ts';
import type { NativeFunction } from '../native.ts';
import { cl } from './api.ts';
import { describeDevice } from './describe.ts';
import { openDriver } from './driver.ts';
import { explainNoDevice } from './no-device.ts';

const ALL_TYPES = 0xffffffff;

function handlesOf(callee: NativeFunction, ...args: unknown[]): bigint[] {
  const count = new Uint32Array(1);
  if (callee(...args, 0, null, count) !== 0 || count[0] === 0) return [];
  const handles = new BigUint64Array(count[0]);
  callee(...args, count[0], handles, null);
  return [...handles];
}

export function findAdapters(): Adapters {
  const devices = handlesOf(cl.clGetPlatformIDs)
    .flatMap((platform) => handlesOf(cl.clGetDeviceIDs, platform, ALL_TYPES).map((handle) => ({ platform, handle })))
    .map(({ platform, handle }, index) => describeDevice(platform, handle, index));
  if (devices.length === 0) throw explainNoDevice();
  return {
    devices: devices.map(({ info }) => info),
    open: (index: number): Driver => openDriver(devices[index]),
    release(): void {},
  };
}
