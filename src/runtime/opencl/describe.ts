// What an OpenCL device is and what it can do.

import type { DeviceDescription } from '../../target/device-description.ts';
import type { ResourceLimits } from '../../target/resource-limits.ts';
import type { GroupLimits } from '../driver.ts';
import type { Handle } from '../native.ts';
import type { DeviceInfo } from '../types.ts';
import { cl, infoText } from './api.ts';
import { allowedOn } from './capabilities.ts';
import { answersOf } from './queries.ts';

export interface OpenClDevice {
  readonly platform: Handle;
  readonly handle: Handle;
  readonly info: DeviceInfo;
  readonly limits: GroupLimits;
  /** In bytes. */
  readonly subBufferAlignment: number;
  /** Coarse-grained shared virtual memory. */
  readonly hasSharedMemory: boolean;
}

const PLATFORM_NAME = 0x902;
const TYPE_CPU = 2;
const TYPE_GPU = 4;
const SHARED_COARSE_GRAIN = 1;

/** The newest named target that asks for no later SPIR-V than the device loads. */
function targetName(version: string, spirvVersion: string): string {
  const newest = spirvVersion >= '1.2' ? '3.0' : '2.1';
  return `opencl${version < newest ? version : newest}`;
}

/** Of the sizes that a kernel may require. PoCL lists every number. */
function subGroupLimits(listed: readonly number[]): Partial<ResourceLimits> {
  const sizes = listed.filter((size) => Number.isInteger(Math.log2(size)));
  return sizes.length > 0
    ? { minSubgroupSize: Math.min(...sizes), maxSubgroupSize: Math.max(...sizes) }
    : { subgroupSize: 1 };
}

export function describeDevice(platform: Handle, handle: Handle, index: number): OpenClDevice {
  const answers = answersOf(handle);
  const { text, numbers } = answers;
  const [x, y, z] = numbers('groupSize');
  const limits: GroupLimits = {
    invocations: numbers('invocations')[0],
    size: [x, y, z],
    localBytes: numbers('localBytes')[0],
  };
  const [type] = numbers('type');
  const gpu = numbers('unifiedMemory')[0] ? 'integrated-gpu' : 'discrete-gpu';
  const kind = type & TYPE_GPU ? gpu : type & TYPE_CPU ? 'cpu' : 'other';
  const name = text('name');
  const version = /\d\.\d/.exec(text('version'))?.[0] ?? '1.2';
  const driver = `${infoText(cl.clGetPlatformInfo, platform, PLATFORM_NAME)} ${text('driverVersion')}`;
  const info: DeviceInfo = { api: 'opencl', index, name, kind, driver, version };
  const spirvVersion = text('intermediateLanguages')
    .match(/(?<=SPIR-V_)1\.[0-6]/g)
    ?.sort()
    .at(-1);
  const device = {
    platform,
    handle,
    info,
    limits,
    subBufferAlignment: numbers('baseAlignmentBits')[0] / 8,
    hasSharedMemory: (numbers('sharedMemory')[0] & SHARED_COARSE_GRAIN) !== 0,
  };
  if (!spirvVersion) return device;

  const description: DeviceDescription = {
    formatVersion: 1,
    api: 'opencl',
    spirvVersion,
    ...allowedOn(answers, version, spirvVersion),
    name,
    deviceType: kind,
    limits: {
      maxComputeSharedMemorySize: limits.localBytes,
      maxComputeWorkgroupInvocations: limits.invocations,
      maxComputeWorkgroupSize: limits.size,
      ...subGroupLimits(numbers('subGroupSizes')),
    },
  };
  return { ...device, info: { ...info, target: targetName(version, spirvVersion), description } };
}
