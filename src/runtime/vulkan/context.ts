// A logical Vulkan device, and the memory that is allocated from it.
import { refuse } from '../../support/diagnostic.ts';
import { type Handle, koffi } from '../native.ts';
import { check, create, enumerate, Struct, vk, vkAddress, vkTry, WHOLE_SIZE } from './api.ts';
import type { PhysicalDevice } from './physical-device.ts';

/** A buffer with memory of its own. */
export interface Allocation {
  readonly buffer: Handle;
  readonly memory: Handle;
}

export interface MappedAllocation extends Allocation {
  readonly bytes: Uint8Array;
}

const QUEUE_COMPUTE = 2;
const DEVICE_LOCAL = 1;
const HOST_VISIBLE_COHERENT = 6;
const HOST_CACHED = 8;
const ALLOCATE_DEVICE_ADDRESS = 2;
const USAGE_TRANSFER = 0x3;
/** Uniform and storage, as texels and as blocks. */
const USAGE_DESCRIPTORS = 0x3c;
const USAGE_DEVICE_ADDRESS = 0x20000;

/** The property flags of each memory type. */
function memoryTypesOf(physical: Handle): number[] {
  const words = new Uint32Array(130);
  vk.vkGetPhysicalDeviceMemoryProperties(physical, words);
  return Array.from({ length: words[0] }, (_, index) => words[1 + 2 * index]);
}

export class Context {
  readonly physical: PhysicalDevice;
  readonly device: Handle;
  readonly queueFamily: number;
  readonly timestampBits: number;
  readonly #memoryTypes: readonly number[];

  constructor(physical: PhysicalDevice) {
    const families = enumerate(24, vk.vkGetPhysicalDeviceQueueFamilyProperties, physical.handle).map(
      (properties) => new Uint32Array(properties),
    );
    this.physical = physical;
    this.queueFamily = families.findIndex(([flags]) => flags & QUEUE_COMPUTE);
    if (this.queueFamily < 0) refuse(`${physical.info.name} has no compute queue`);
    this.timestampBits = families[this.queueFamily][2];
    this.#memoryTypes = memoryTypesOf(physical.handle);
    const { chain, deviceExtensions: extensions } = physical.features;
    const queues = Struct.DeviceQueueCreateInfo({ family: this.queueFamily, count: 1, priorities: Float32Array.of(1) });
    const info = Struct.DeviceCreateInfo({
      next: chain[0],
      queueCount: 1,
      queues,
      extensionCount: extensions.length,
      extensions,
    });
    this.device = create('open the device', vkTry.vkCreateDevice, physical.handle, info, null);
  }

  createDeviceBuffer(size: number): Allocation & { address: bigint } {
    const addressable = this.physical.features.allows('PhysicalStorageBufferAddresses');
    const usage = USAGE_TRANSFER | USAGE_DESCRIPTORS | (addressable ? USAGE_DEVICE_ADDRESS : 0);
    const allocation = this.#createBuffer(size, usage, [DEVICE_LOCAL, 0]);
    const info = Struct.BufferDeviceAddressInfo(allocation);
    return { ...allocation, address: addressable ? BigInt(vkAddress.vkGetBufferDeviceAddress(this.device, info)) : 0n };
  }

  createStagingBuffer(size: number): MappedAllocation {
    const choices = [HOST_VISIBLE_COHERENT | HOST_CACHED, HOST_VISIBLE_COHERENT];
    const allocation = this.#createBuffer(size, USAGE_TRANSFER, choices);
    const pointer = create('map memory', vkTry.vkMapMemory, this.device, allocation.memory, 0, WHOLE_SIZE, 0);
    return { ...allocation, bytes: new Uint8Array(koffi.view(pointer, size)) };
  }

  destroyBuffer({ buffer, memory }: Allocation): void {
    vk.vkDestroyBuffer(this.device, buffer, null);
    vk.vkFreeMemory(this.device, memory, null);
  }

  /** Destroys the image if there is no memory for it. */
  bindImageMemory(image: Handle): Handle {
    const requirements = new BigUint64Array(3);
    vk.vkGetImageMemoryRequirements(this.device, image, requirements);
    try {
      const memory = this.#allocate(requirements, [DEVICE_LOCAL, 0], 0);
      check(vkTry.vkBindImageMemory(this.device, image, memory, 0), 'bind memory');
      return memory;
    } catch (error) {
      vk.vkDestroyImage(this.device, image, null);
      throw error;
    }
  }

  #createBuffer(size: number, usage: number, choices: readonly number[]): Allocation {
    const limit = this.physical.limits.allocationBytes;
    if (size > limit) refuse(`cannot allocate ${size} bytes: the device's limit is ${limit}`);
    const info = Struct.BufferCreateInfo({ size, usage });
    const buffer = create(`make a buffer of ${size} bytes`, vkTry.vkCreateBuffer, this.device, info, null);
    const requirements = new BigUint64Array(3);
    vk.vkGetBufferMemoryRequirements(this.device, buffer, requirements);
    try {
      const memory = this.#allocate(requirements, choices, usage & USAGE_DEVICE_ADDRESS ? ALLOCATE_DEVICE_ADDRESS : 0);
      check(vkTry.vkBindBufferMemory(this.device, buffer, memory, 0), 'bind memory');
      return { buffer, memory };
    } catch (error) {
      vk.vkDestroyBuffer(this.device, buffer, null);
      throw error;
    }
  }

  /** `choices` are sets of property flags, best first. Every device has a type for the last of them. */
  #allocate([size, , typeBits]: BigUint64Array, choices: readonly number[], flags: number): Handle {
    const typeWith = (wanted: number): number =>
      this.#memoryTypes.findIndex((has, index) => (typeBits >> BigInt(index)) & 1n && (has & wanted) === wanted);
    const type = choices.map(typeWith).find((index) => index >= 0);
    const info = Struct.MemoryAllocateInfo({ next: Struct.MemoryAllocateFlagsInfo({ flags }), size, type });
    return create(`allocate ${size} bytes`, vkTry.vkAllocateMemory, this.device, info, null);
  }
}
