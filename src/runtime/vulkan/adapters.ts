// The Vulkan instance and its devices.
import { refuse } from '../../support/diagnostic.ts';
import type { Adapters, Driver } from '../driver.ts';
import type { Handle } from '../native.ts';
import { check, enumerate, extensionNames, Struct, vk, vkTry } from './api.ts';
import { VulkanDriver } from './driver.ts';
import { describeDevice, NEWEST_MINOR } from './physical-device.ts';

const INCOMPATIBLE_DRIVER = -9;
const NO_DRIVER =
  "no Vulkan device was found; install your GPU's driver, or lavapipe to run on the CPU (mesa-vulkan-drivers on Debian)";

/** Without it the loader hides drivers that sit on another API, such as MoltenVK. */
const PORTABILITY = 'VK_KHR_portability_enumeration';

function createInstance(): Handle {
  const extensions = extensionNames(vkTry.vkEnumerateInstanceExtensionProperties, null).filter(
    (name) => name === PORTABILITY,
  );
  const info = Struct.InstanceCreateInfo({
    flags: extensions.length,
    application: Struct.ApplicationInfo({ engine: 'Volute', apiVersion: (1 << 22) | (NEWEST_MINOR << 12) }),
    extensionCount: extensions.length,
    extensions,
  });
  const instance = new BigUint64Array(1);
  const result = vkTry.vkCreateInstance(info, null, instance);
  if (result === INCOMPATIBLE_DRIVER) refuse(NO_DRIVER);
  check(result, 'start');
  return instance[0];
}

export function findAdapters(): Adapters {
  const instance = createInstance();
  let users = 1;
  const release = (): void => {
    if (--users === 0) vk.vkDestroyInstance(instance, null);
  };
  const physicals = enumerate(8, vkTry.vkEnumeratePhysicalDevices, instance).map((handle, index) =>
    describeDevice(instance, new BigUint64Array(handle)[0], index),
  );
  if (physicals.length === 0) {
    release();
    refuse(NO_DRIVER);
  }
  return {
    devices: physicals.map(({ info }) => info),
    open(index: number): Driver {
      const { name, version, target } = physicals[index].info;
      if (!target) refuse(`${name} has Vulkan ${version}, and 1.1 is needed; update its driver`);
      const driver = new VulkanDriver(physicals[index], release);
      users++;
      return driver;
    },
    release,
  };
}
