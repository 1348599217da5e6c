// What we ask an OpenCL device about itself.
import type { Handle } from '../native.ts';
import { cl, infoNumbers, infoText } from './api.ts';

const QUERY = {
  type: 0x1000,
  invocations: 0x1004,
  groupSize: 0x1005,
  images: 0x1016,
  baseAlignmentBits: 0x1019,
  localBytes: 0x1023,
  name: 0x102b,
  driverVersion: 0x102d,
  profile: 0x102e,
  version: 0x102f,
  extensions: 0x1030,
  unifiedMemory: 0x1035,
  readWriteImages: 0x104c,
  onDeviceQueues: 0x1051,
  sharedMemory: 0x1053,
  pipeArguments: 0x1055,
  intermediateLanguages: 0x105b,
  subGroups: 0x105c,
  atomicMemory: 0x1063,
  atomicFences: 0x1064,
  workGroupFunctions: 0x1068,
  genericAddressSpace: 0x1069,
  subGroupSizes: 0x4108,
  floatAtomics: 0x4231,
  doubleAtomics: 0x4232,
} as const;

export type Query = keyof typeof QUERY;

/** A query that the driver does not know gives no text and no numbers. */
export interface DeviceAnswers {
  text(query: Query): string;
  numbers(query: Query): number[];
}

export function answersOf(device: Handle): DeviceAnswers {
  return {
    text: (query: Query): string => infoText(cl.clGetDeviceInfo, device, QUERY[query]),
    numbers: (query: Query): number[] => infoNumbers(cl.clGetDeviceInfo, device, QUERY[query]),
  };
}
