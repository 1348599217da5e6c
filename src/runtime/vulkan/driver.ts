import type { DeviceDescription } from '../../target/device-description.ts';
import type {
  CompiledRequest,
  Driver,
  DriverBuffer,
  DriverMemory,
  DriverProgram,
  LoadRequest,
  Timer,
} from '../driver.ts';
import type { ImageShape } from '../image-shape.ts';
import { compiledModuleFor, type SpirvModule, spirvModuleFor } from '../spirv-module.ts';
import { VulkanBuffer } from './buffer.ts';
import { Context } from './context.ts';
import { createImage } from './image.ts';
import { checkRunnable } from './module-check.ts';
import type { PhysicalDevice } from './physical-device.ts';
import { VulkanProgram } from './program.ts';
import { Queue } from './queue.ts';
import { targetWithSamplers } from './samplers.ts';
import { VulkanTimer } from './timer.ts';

export class VulkanDriver implements Driver {
  readonly target: DeviceDescription | undefined;
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #releaseInstance: () => void;

  constructor(physical: PhysicalDevice, releaseInstance: () => void) {
    this.target = targetWithSamplers(physical);
    this.#context = new Context(physical);
    this.#queue = new Queue(this.#context);
    this.#releaseInstance = releaseInstance;
  }

  createBuffer(bytes: number): DriverBuffer {
    return new VulkanBuffer(this.#context, this.#queue, bytes);
  }

  createImage(shape: ImageShape): DriverMemory {
    return createImage(this.#context, this.#queue, shape);
  }

  async load(request: LoadRequest): Promise<DriverProgram> {
    return this.#programOf(await spirvModuleFor(this.#context.physical.info, request, this.target));
  }

  loadCompiled(request: CompiledRequest): DriverProgram {
    return this.#programOf(compiledModuleFor(this.#context.physical.info, request));
  }

  #programOf(module: SpirvModule): DriverProgram {
    checkRunnable(this.#context.physical, module);
    return new VulkanProgram(this.#context, this.#queue, module);
  }

  finish(): Promise<void> {
    return this.#queue.done();
  }

  startTimer(): Timer {
    return new VulkanTimer(this.#context, this.#queue);
  }

  async close(): Promise<void> {
    await this.#queue.close();
    this.#context.destroy();
    this.#releaseInstance();
  }
}
