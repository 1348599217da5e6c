// The emulator as a device. The compiler is imported when a module is first loaded.
import { LARGEST_SUB_GROUP } from '../../back/emulator/machine.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { Adapters, Driver, DriverProgram, LoadRequest } from '../driver.ts';
import type { DeviceInfo, EmulatorOptions } from '../types.ts';
import { Heap } from './heap.ts';
import { EmulatedBuffer, EmulatedImage, type Machine } from './memory.ts';
import { Queue } from './queue.ts';
import { Regions } from './regions.ts';

const NAME = 'Volute emulator';
const CAPABILITIES = `Kernel Addresses Linkage GenericPointer Vector16 Int8 Int16 Int64 Int64Atomics Float16 Float16Buffer
  Float64 ImageBasic ImageReadWrite LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer Groups SubgroupDispatch
  GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
  GroupNonUniformShuffleRelative GroupNonUniformClustered DotProduct DotProductInput4x8Bit DotProductInput4x8BitPacked`;

const INFO: DeviceInfo = {
  api: 'emulator',
  index: 0,
  name: NAME,
  kind: 'cpu',
  driver: 'WebAssembly',
  version: '1',
  target: 'opencl',
  description: {
    formatVersion: 1,
    api: 'opencl',
    name: NAME,
    spirvVersion: '1.6',
    capabilities: CAPABILITIES.split(/\s+/),
  },
};

function checkOptions({ subGroupSize = 1, stepLimit = 1 }: EmulatorOptions): void {
  if (!Number.isInteger(subGroupSize) || subGroupSize < 1 || subGroupSize > LARGEST_SUB_GROUP) {
    refuse(`the size of a sub-group is from 1 to ${LARGEST_SUB_GROUP}, not ${subGroupSize}`);
  }
  if (!(stepLimit >= 1)) refuse(`the step limit is a positive number, not ${stepLimit}`);
}

function open(options: EmulatorOptions): Driver {
  checkOptions(options);
  const queue = new Queue();
  const machine: Machine = { heap: new Heap(), queue, regions: new Regions(), options };
  return {
    checks: options.checks ?? true,
    createBuffer: (bytes) => new EmulatedBuffer(machine, bytes),
    createImage: (shape) => new EmulatedImage(machine, shape),
    load: async (request: LoadRequest): Promise<DriverProgram> =>
      (await import('./program.ts')).EmulatedProgram.load(machine, request),
    finish: () => queue.addWait(),
    startTimer: () => queue.startTimer(),
    close: () => queue.addWait(),
  };
}

export function findAdapters(options: EmulatorOptions): Adapters {
  return { devices: [INFO], open: () => open(options), release: () => undefined };
}
