// The host's side of the Vulkan kernel ABI (docs/vulkan-abi.md): a launch as a block of bytes and some constants.
import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint, ImplicitArgument, KernelAbi, Triple } from '../../target/reflection.ts';
import type { BoundArgument, BufferRange, Launch } from '../driver.ts';
import { CHANNEL_TYPES, CHANNELS } from '../image-shape.ts';
import type { VulkanBuffer } from './buffer.ts';
import type { VulkanImage } from './image.ts';

/** The addresses of what a module's kernels share; each is asked for only by a kernel that uses it. */
export interface ModuleMemory {
  programData(): bigint;
  printfBuffer(): bigint;
}

function addressOf(argument: BoundArgument): bigint {
  const range = argument as BufferRange<VulkanBuffer> | null;
  return range ? range.buffer.address + BigInt(range.offset) : 0n;
}

export class PackedArguments {
  /** Padded to whole words. */
  readonly bytes: Uint8Array;
  readonly abi: KernelAbi;
  /** The specialization constants that a launch sets. */
  readonly specIds: readonly number[];
  readonly #view: DataView;
  readonly #entry: EntryPoint;
  readonly #memory: ModuleMemory;
  /** The indices of the local arguments that have a constant. */
  readonly #locals: number[] = [];

  constructor(entry: EntryPoint, abi: KernelAbi, memory: ModuleMemory) {
    if (abi.version !== 1) refuse(`kernel '${entry.name}' has ABI version ${abi.version}, which needs a newer Volute`);
    this.bytes = new Uint8Array(Math.ceil(abi.blockSize / 4) * 4);
    this.abi = abi;
    this.#view = new DataView(this.bytes.buffer);
    this.#entry = entry;
    this.#memory = memory;
    const specIds = [...abi.workGroupSizeSpecIds];
    for (const [index, { sizeSpecId }] of entry.arguments.entries()) {
      if (sizeSpecId === undefined) continue;
      specIds.push(sizeSpecId);
      this.#locals.push(index);
    }
    this.specIds = specIds;
  }

  /** The values of `specIds`. */
  specValues(local: Triple, args: readonly BoundArgument[]): readonly number[] {
    return this.#locals.length === 0 ? local : [...local, ...this.#locals.map((index) => args[index] as number)];
  }

  fill(launch: Launch, args: readonly BoundArgument[]): void {
    const parameters = this.#entry.arguments;
    for (let index = 0; index < parameters.length; index++) {
      const { kind, offset, size } = parameters[index];
      if (offset === undefined) continue;
      const argument = args[index];
      if (kind === 'buffer') this.#view.setBigUint64(offset, addressOf(argument), true);
      else if (kind === 'sampler') this.#view.setUint32(offset, argument as number, true);
      else if (argument instanceof Uint8Array) {
        this.bytes.set(argument.length === size ? argument : argument.subarray(0, size), offset);
      }
    }
    for (const implicit of this.abi.implicit) this.#fillImplicit(implicit, launch, args);
  }

  #fillImplicit(
    { kind, offset, argument = 0 }: ImplicitArgument,
    launch: Launch,
    args: readonly BoundArgument[],
  ): void {
    const view = this.#view;
    switch (kind) {
      case 'global-offset':
        for (let axis = 0; axis < 3; axis++) view.setUint32(offset + 4 * axis, launch.offset[axis], true);
        break;
      case 'work-dim':
        view.setUint32(offset, launch.dimensions, true);
        break;
      case 'program-data':
        view.setBigUint64(offset, this.#memory.programData(), true);
        break;
      case 'printf-buffer':
        view.setBigUint64(offset, this.#memory.printfBuffer(), true);
        break;
      case 'image-format': {
        const { channels, type } = (args[argument] as VulkanImage).shape;
        view.setUint32(offset, CHANNELS[channels].code, true);
        view.setUint32(offset + 4, CHANNEL_TYPES[type].code, true);
      }
    }
  }
}
