// The host's side of the kernel ABIs (docs/vulkan-abi.md): a launch as a block of bytes and some constants.
import { refuse } from '../support/diagnostic.ts';
import {
  type EntryPoint,
  type ImplicitArgument,
  type KernelAbi,
  PART_CONSTANTS,
  partSpecIds,
  shownName,
} from '../target/reflection.ts';
import type { BoundArgument, BufferRange, DriverMemory, Launch } from './driver.ts';
import { CHANNEL_TYPES, CHANNELS, type ImageShape } from './image-shape.ts';
import type { LaunchPart } from './launch-parts.ts';

export interface ModuleMemory {
  /** What a module's kernels share, made when one first asks. Null for program data where the module has none. */
  sharedBuffer(kind: ImplicitArgument['kind']): BufferRange | null;
  addressOf(range: BufferRange): bigint;
}

/** Where a buffer starts in a binding that it shares with others. */
export type StartOf = (range: BufferRange | null) => number;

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
    if (abi.version > 2)
      refuse(`kernel '${shownName(entry)}' has ABI version ${abi.version}, which needs a newer Volute`);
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
    this.specIds = [...specIds, ...partSpecIds(abi.parts), ...(abi.multiples ? [abi.multiples.specId] : [])];
  }

  /** The values of `specIds`. */
  specValues({ local, whole }: LaunchPart, args: readonly BoundArgument[]): readonly number[] {
    if (this.specIds.length === local.length) return local;
    const ofParts = PART_CONSTANTS.flatMap((constant) =>
      this.abi.parts?.[constant] ? (whole?.[constant] ?? [0, 0, 0]) : [],
    );
    return [...local, ...this.#locals.map((index) => args[index] as number), ...ofParts, ...this.#multiples(args)];
  }

  #multiples(args: readonly BoundArgument[]): number[] {
    const lowByteOf = (argument: BoundArgument): number =>
      argument instanceof Uint8Array
        ? argument[0]
        : argument
          ? Number(this.#memory.addressOf(argument as BufferRange) & 0xffn)
          : 0;
    const bits = this.abi.multiples?.conditions.reduce(
      (sum, { argument, multiple }, bit) => (lowByteOf(args[argument]) % multiple === 0 ? sum + 2 ** bit : sum),
      0,
    );
    return bits === undefined ? [] : [bits];
  }

  fill(launch: Launch, args: readonly BoundArgument[], startOf?: StartOf): void {
    const parameters = this.#entry.arguments;
    for (let index = 0; index < parameters.length; index++) {
      const { kind, offset, size } = parameters[index];
      if (offset === undefined) continue;
      const argument = args[index];
      if (kind === 'buffer') this.#setAddress(offset, argument as BufferRange | null);
      else if (kind === 'sampler') this.#view.setUint32(offset, argument as number, true);
      else if (argument instanceof Uint8Array) {
        this.bytes.set(argument.length === size ? argument : argument.subarray(0, size), offset);
      }
    }
    for (const implicit of this.abi.implicit) this.#fillImplicit(implicit, launch, args, startOf);
  }

  #setAddress(offset: number, range: BufferRange | null): void {
    const address = range ? this.#memory.addressOf(range) : 0n;
    if (this.abi.pointerBits === 32) this.#view.setUint32(offset, Number(address), true);
    else this.#view.setBigUint64(offset, address, true);
  }

  #fillImplicit(
    { kind, offset, argument = 0 }: ImplicitArgument,
    launch: Launch,
    args: readonly BoundArgument[],
    startOf: StartOf | undefined,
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
      case 'printf-buffer':
      case 'atomic-locks':
      case 'stray-flag':
        this.#setAddress(offset, this.#memory.sharedBuffer(kind));
        break;
      case 'buffer-start':
        view.setUint32(offset, startOf?.(args[argument] as BufferRange | null) ?? 0, true);
        break;
      case 'image-format': {
        const { channels, type } = (args[argument] as DriverMemory & { shape: ImageShape }).shape;
        view.setUint32(offset, CHANNELS[channels].code, true);
        view.setUint32(offset + 4, CHANNEL_TYPES[type].code, true);
      }
    }
  }
}
