// A logical Vulkan device.
import { refuse } from '../../support/diagnostic.ts';
import type { Handle } from '../native.ts';
import { create, enumerate, Struct, vk, vkTry } from './api.ts';
import { Memory } from './memory.ts';
import type { PhysicalDevice } from './physical-device.ts';
import { Samplers } from './samplers.ts';

const QUEUE_COMPUTE = 2;

export class Context {
  readonly physical: PhysicalDevice;
  readonly device: Handle;
  readonly queueFamily: number;
  readonly timestampBits: number;
  readonly memory: Memory;
  readonly samplers: Samplers;

  constructor(physical: PhysicalDevice) {
    const families = enumerate(24, vk.vkGetPhysicalDeviceQueueFamilyProperties, physical.handle).map(
      (properties) => new Uint32Array(properties),
    );
    this.physical = physical;
    this.queueFamily = families.findIndex(([flags]) => flags & QUEUE_COMPUTE);
    if (this.queueFamily < 0) refuse(`${physical.info.name} has no compute queue`);
    this.timestampBits = families[this.queueFamily][2];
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
    this.memory = new Memory(physical, this.device);
    this.samplers = new Samplers(this.device);
  }

  destroy(): void {
    this.samplers.destroy();
    this.memory.destroy();
    vk.vkDestroyDevice(this.device, null);
  }
}
