// A device's memory: for buffers, for images, and for the host's side of transfers.
import { refuse } from '../../support/diagnostic.ts';
import { type Handle, koffi } from '../native.ts';
import { check, create, Struct, vk, vkAddress, vkTry, WHOLE_SIZE } from './api.ts';
import type { PhysicalDevice } from './physical-device.ts';
import { type Lease, Slabs } from './slabs.ts';

interface BufferBlock {
  readonly buffer: Handle;
  readonly memory: Handle;
}

export interface DeviceBlock extends BufferBlock {
  /** Zero on a device without buffer addresses. */
  readonly address: bigint;
}

export interface MappedBlock extends BufferBlock {
  readonly bytes: ArrayBuffer;
}

const DEVICE_LOCAL = 1;
const HOST_VISIBLE_COHERENT = 6;
const HOST_CACHED = 8;
const OUT_OF_DEVICE_MEMORY = -2;
const ALLOCATE_DEVICE_ADDRESS = 2;
const USAGE_TRANSFER = 0x3;
/** Uniform and storage, as texels and as blocks. */
const USAGE_DESCRIPTORS = 0x3c;
const USAGE_DEVICE_ADDRESS = 0x20000;
/** The most that a device may ask of a descriptor's offset, and more than any type or texel needs. */
const BUFFER_ALIGNMENT = 256;
/** The property flags of protected, lazily allocated and AMD's coherent memory, which need more than we turn on. */
const SPECIAL_MEMORY = 0xf0;

/** The property flags of each memory type, and the size of its heap. */
function memoryTypesOf(physical: Handle): { flags: number; heapBytes: bigint }[] {
  const words = new Uint32Array(130);
  vk.vkGetPhysicalDeviceMemoryProperties(physical, words);
  const heaps = new BigUint64Array(words.buffer, 66 * 4);
  return Array.from({ length: words[0] }, (_, type) => ({
    flags: words[1 + 2 * type],
    heapBytes: heaps[2 * words[2 + 2 * type]],
  }));
}

export class Memory {
  readonly #physical: PhysicalDevice;
  readonly #device: Handle;
  readonly #types: ReturnType<typeof memoryTypesOf>;
  readonly #buffers: Slabs<DeviceBlock>;
  readonly #staging: Slabs<MappedBlock>;
  /** By the alignment and the memory types that an image asks for. */
  readonly #images = new Map<string, Slabs<Handle>>();

  constructor(physical: PhysicalDevice, device: Handle) {
    this.#physical = physical;
    this.#device = device;
    this.#types = memoryTypesOf(physical.handle);
    const common = { alignment: BUFFER_ALIGNMENT, destroy: (block: BufferBlock): void => this.#destroyBuffer(block) };
    this.#buffers = new Slabs<DeviceBlock>({ ...common, create: (bytes) => this.#createDeviceBlock(bytes) });
    this.#staging = new Slabs<MappedBlock>({ ...common, create: (bytes) => this.#createMappedBlock(bytes) });
  }

  forBuffer(bytes: number): Lease<DeviceBlock> {
    return this.#buffers.lease(bytes);
  }

  forStaging(bytes: number): Lease<MappedBlock> {
    return this.#staging.lease(bytes);
  }

  /** Binds the image to it. */
  forImage(image: Handle): Lease<Handle> {
    const requirements = new BigUint64Array(3);
    vk.vkGetImageMemoryRequirements(this.#device, image, requirements);
    const [size, alignment, types] = requirements;
    const key = `${alignment} ${BigInt.asUintN(32, types)}`;
    const slabs =
      this.#images.get(key) ??
      new Slabs<Handle>({
        alignment: Number(alignment),
        create: (bytes) => this.#allocate(BigInt(bytes), types, [DEVICE_LOCAL, 0], 0),
        destroy: (memory) => vk.vkFreeMemory(this.#device, memory, null),
      });
    this.#images.set(key, slabs);
    const lease = slabs.lease(Number(size));
    const result = vkTry.vkBindImageMemory(this.#device, image, lease.block, lease.offset);
    if (result < 0) lease.release();
    check(result, 'bind memory');
    return lease;
  }

  destroy(): void {
    for (const slabs of [this.#buffers, this.#staging, ...this.#images.values()]) slabs.destroy();
  }

  #createDeviceBlock(size: number): DeviceBlock {
    const addressable = this.#physical.features.allows('PhysicalStorageBufferAddresses');
    const usage = USAGE_TRANSFER | USAGE_DESCRIPTORS | (addressable ? USAGE_DEVICE_ADDRESS : 0);
    const block = this.#createBuffer(size, usage, [DEVICE_LOCAL, 0]);
    const info = Struct.BufferDeviceAddressInfo(block);
    return { ...block, address: addressable ? BigInt(vkAddress.vkGetBufferDeviceAddress(this.#device, info)) : 0n };
  }

  #createMappedBlock(size: number): MappedBlock {
    const block = this.#createBuffer(size, USAGE_TRANSFER, [
      HOST_VISIBLE_COHERENT | HOST_CACHED,
      HOST_VISIBLE_COHERENT,
    ]);
    try {
      const pointer = create('map memory', vkTry.vkMapMemory, this.#device, block.memory, 0, WHOLE_SIZE, 0);
      return { ...block, bytes: koffi.view(pointer, size) };
    } catch (error) {
      this.#destroyBuffer(block);
      throw error;
    }
  }

  #destroyBuffer({ buffer, memory }: BufferBlock): void {
    vk.vkDestroyBuffer(this.#device, buffer, null);
    vk.vkFreeMemory(this.#device, memory, null);
  }

  #createBuffer(size: number, usage: number, choices: readonly number[]): BufferBlock {
    this.#checkSize(size);
    const info = Struct.BufferCreateInfo({ size, usage });
    const buffer = create(`make a buffer of ${size} bytes`, vkTry.vkCreateBuffer, this.#device, info, null);
    const requirements = new BigUint64Array(3);
    vk.vkGetBufferMemoryRequirements(this.#device, buffer, requirements);
    let memory = 0n;
    try {
      memory = this.#allocate(
        requirements[0],
        requirements[2],
        choices,
        usage & USAGE_DEVICE_ADDRESS ? ALLOCATE_DEVICE_ADDRESS : 0,
      );
      check(vkTry.vkBindBufferMemory(this.#device, buffer, memory, 0), 'bind memory');
      return { buffer, memory };
    } catch (error) {
      this.#destroyBuffer({ buffer, memory });
      throw error;
    }
  }

  #checkSize(size: number | bigint): void {
    const limit = this.#physical.limits.allocationBytes;
    if (size > limit) refuse(`cannot allocate ${size} bytes: the device's limit is ${limit}`);
  }

  /** `choices` are sets of property flags, best first. Every device has a type for the last of them. */
  #allocate(size: bigint, typeBits: bigint, choices: readonly number[], flags: number): Handle {
    this.#checkSize(size);
    const action = `allocate ${size} bytes`;
    const typeWith = (wanted: number): number =>
      this.#types.findIndex(
        ({ flags: has, heapBytes }, index) =>
          (typeBits >> BigInt(index)) & 1n && (has & (wanted | SPECIAL_MEMORY)) === wanted && size <= heapBytes,
      );
    const type = choices.map(typeWith).find((index) => index >= 0);
    if (type === undefined) check(OUT_OF_DEVICE_MEMORY, action);
    const info = Struct.MemoryAllocateInfo({ next: Struct.MemoryAllocateFlagsInfo({ flags }), size, type });
    return create(action, vkTry.vkAllocateMemory, this.#device, info, null);
  }
}
