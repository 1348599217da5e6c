// Refuses a module that a Vulkan driver would take without a word, and then crash on or run wrongly.
import { refuse } from '../../support/diagnostic.ts';
import type { SpirvModule } from '../spirv-module.ts';
import type { PhysicalDevice } from './physical-device.ts';

export function checkRunnable({ features, info }: PhysicalDevice, module: SpirvModule): void {
  const { reflection, file } = module;
  const lacking = reflection.capabilities.filter((name) => !features.allows(name));
  const isOurs = reflection.entryPoints.some(({ abi }) => abi);
  const advice = isOurs && info.target === 'vulkan-portable' ? '; compile it with --target vulkan-portable' : '';
  if (lacking.length > 0) refuse(`the module needs ${lacking.join(', ')}, which ${info.name} lacks${advice}`, { file });
  const unbounded = reflection.entryPoints.flatMap(({ bindings }) => bindings).find(({ count }) => count === 0);
  if (unbounded)
    refuse(`'${unbounded.name}' is an array of descriptors without a length, which this runtime cannot bind`, { file });
}
