// Launches an entry point: a kernel with our ABI, or a plain compute shader whose arguments are its bindings.
import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, shownName, type Triple } from '../../target/reflection.ts';
import { type BindingHost, BoundBuffers } from '../bound-buffers.ts';
import type { BoundArgument, DriverKernel, GroupLimits, Launch } from '../driver.ts';
import { type LaunchPart, launchParts } from '../launch-parts.ts';
import type { Handle } from '../native.ts';
import { PackedArguments } from '../packed-arguments.ts';
import { BIND_POINT_COMPUTE, create, SHADER_STAGE_COMPUTE, Struct, vk, vkTry } from './api.ts';
import { VulkanBuffer } from './buffer.ts';
import type { Context } from './context.ts';
import { type Bindable, createSetLayouts, type Slot } from './descriptors.ts';
import type { VulkanImage } from './image.ts';
import { Pipelines } from './pipelines.ts';
import type { Queue } from './queue.ts';
import { checkedDescriptors, checkSlots, slotsOf } from './slots.ts';

/** What a kernel needs of its program. */
export interface KernelHost extends BindingHost<VulkanBuffer> {
  readonly context: Context;
  readonly queue: Queue;
  readonly module: Handle;
  /** Tells this module on this device from any other. */
  readonly cacheKey: string;
  /** Called after a launch that may print. */
  drainPrintf(): void;
}

export class VulkanKernel implements DriverKernel {
  readonly limits: GroupLimits;
  readonly #host: KernelHost;
  readonly #entry: EntryPoint;
  readonly #slots: readonly Slot[];
  readonly #setLayouts: BigUint64Array;
  readonly #layout: Handle;
  readonly #pipelines: Pipelines;
  readonly #block: PackedArguments | undefined;
  /** Holds a block that is not pushed. One will do, since launches run one after another. */
  readonly #blockBuffer: VulkanBuffer | undefined;
  readonly #pushConstants: Uint8Array;
  readonly #prints: boolean;

  constructor(host: KernelHost, entry: EntryPoint) {
    const { device, physical } = host.context;
    const { abi } = entry;
    this.limits = physical.limits;
    this.#host = host;
    this.#entry = entry;
    this.#block = abi && new PackedArguments(entry, abi, host);
    this.#prints = abi?.implicit.some(({ kind }) => kind === 'printf-buffer') ?? false;
    if (abi && abi.blockPassing !== 'push') {
      this.#blockBuffer = new VulkanBuffer(host.context, host.queue, abi.blockSize);
      const pushed = abi.blockPassing === 'address' ? [this.#blockBuffer.address] : [];
      this.#pushConstants = new Uint8Array(BigUint64Array.from(pushed).buffer);
    } else this.#pushConstants = this.#block?.bytes ?? new Uint8Array(physical.limits.pushConstantBytes);
    const size = this.#pushConstants.length;
    if (size > physical.limits.pushConstantBytes) {
      refuse(`kernel '${shownName(entry)}' needs ${size} bytes of push constants; compile it for this device's target`);
    }
    this.#slots = slotsOf(entry);
    checkSlots(entry, this.#slots, physical.limits);
    this.#setLayouts = createSetLayouts(device, this.#slots);
    const info = Struct.PipelineLayoutCreateInfo({
      setCount: this.#setLayouts.length,
      sets: this.#setLayouts,
      rangeCount: size > 0 ? 1 : 0,
      ranges: Struct.PushConstantRange({ stages: SHADER_STAGE_COMPUTE, size }),
    });
    this.#layout = create('make a pipeline layout', vkTry.vkCreatePipelineLayout, device, info, null);
    const specIds = this.#block?.specIds ?? [];
    this.#pipelines = new Pipelines({
      device,
      module: host.module,
      cacheKey: host.cacheKey,
      name: entry.name,
      layout: this.#layout,
      specIds,
      sizeControl: physical.sizeControl,
      subGroupSize: entry.subGroupSize,
    });
  }

  async prepare(launch: Launch, args: readonly BoundArgument[]): Promise<void> {
    const variants = new Map(
      this.#partsOf(launch)
        .map((part) => this.#specValues(part, args))
        .map((values) => [values.join(), values]),
    );
    await Promise.all(
      [...variants.values()].map((values) => this.#host.queue.include(this.#pipelines.prepare(values))),
    );
  }

  launch(launch: Launch, args: readonly BoundArgument[]): void {
    const parts = this.#partsOf(launch);
    const described = checkedDescriptors(this.#entry, this.#slots, args, this.#host.context.physical.limits);
    // A pipeline that cannot be built must not leave half a launch queued.
    const pipelines = parts.map((part) => this.#pipelines.get(this.#specValues(part, args)));
    const { abi } = this.#entry;
    const bound = abi?.buffers && new BoundBuffers(this.#host, this.#entry, abi, args);
    try {
      for (let index = 0; index < parts.length; index++) {
        this.#passValues(parts[index], args, bound);
        this.#dispatch(pipelines[index], parts[index].groups, this.#described(described, bound));
      }
    } finally {
      bound?.finish();
    }
    if (this.#prints) this.#host.drainPrintf();
  }

  release(): void {
    const { device } = this.#host.context;
    this.#blockBuffer?.release();
    this.#host.queue.whenUnused(() => {
      this.#pipelines.destroy();
      vk.vkDestroyPipelineLayout(device, this.#layout, null);
      for (const layout of this.#setLayouts) vk.vkDestroyDescriptorSetLayout(device, layout, null);
    });
  }

  #partsOf(launch: Launch): LaunchPart[] {
    if (!this.#block && launch.offset.some((start) => start > 0)) {
      refuse(`'${shownName(this.#entry)}' is a shader, which takes no global offset`);
    }
    return launchParts(this.#entry, launch, this.limits, this.#host.context.physical.limits.groups);
  }

  #specValues(part: LaunchPart, args: readonly BoundArgument[]): readonly number[] {
    return this.#block?.specValues(part, args) ?? [];
  }

  #dispatch(pipeline: Handle, [x, y, z]: Triple, described: readonly unknown[]): void {
    const { commands, descriptors } = this.#host.queue.nextLaunch();
    vk.vkCmdBindPipeline(commands, BIND_POINT_COMPUTE, pipeline);
    if (this.#slots.length > 0) {
      const sets = descriptors.setsFor(this.#setLayouts, this.#slots, described);
      vk.vkCmdBindDescriptorSets(commands, BIND_POINT_COMPUTE, this.#layout, 0, sets.length, sets, 0, null);
    }
    const constants = this.#pushConstants;
    if (constants.length > 0) {
      vk.vkCmdPushConstants(commands, this.#layout, SHADER_STAGE_COMPUTE, 0, constants.length, constants);
    }
    vk.vkCmdDispatch(commands, x, y, z);
  }

  /** What the slots name. */
  #described(args: readonly BoundArgument[], bound: BoundBuffers<VulkanBuffer> | undefined): readonly unknown[] {
    const buffer = this.#blockBuffer;
    if (bound) return [...args, ...bound.ranges, buffer ? { buffer, offset: 0, size: buffer.size } : null];
    const sampled = this.#entry.abi?.samplers?.map(
      ({ image, flags, argument = 0 }): Bindable => ({
        descriptorHandle: (args[image] as VulkanImage).descriptorHandle,
        sampler: this.#host.context.samplers.get(flags ?? (args[argument] as number)),
      }),
    );
    return sampled ? [...args, ...sampled] : args;
  }

  #passValues(launch: Launch, args: readonly BoundArgument[], bound: BoundBuffers<VulkanBuffer> | undefined): void {
    const given = launch.pushConstants;
    const room = this.#block ? 0 : this.#pushConstants.length;
    if (given && given.length > room) {
      refuse(`'${shownName(this.#entry)}' takes up to ${room} bytes of push constants, but got ${given.length}`);
    }
    if (!this.#block) {
      this.#pushConstants.fill(0).set(given ?? []);
      return;
    }
    this.#block.fill(launch, args, bound && ((range) => bound.startOf(range)));
    this.#blockBuffer?.write(this.#block.bytes, 0);
  }
}
