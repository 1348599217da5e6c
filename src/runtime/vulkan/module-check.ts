// Refuses a module that a Vulkan driver would take without a word, and then crash on or run wrongly.

import { readModule } from '../../spirv/reader.ts';
import { refuse } from '../../support/diagnostic.ts';
import { FEATURES } from '../../target/features.ts';
import type { SpirvModule } from '../spirv-module.ts';
import { neededFeatures } from './needed-features.ts';
import type { PhysicalDevice } from './physical-device.ts';

export function checkRunnable(
  { features, info }: Pick<PhysicalDevice, 'features' | 'info'>,
  module: SpirvModule,
): void {
  const { reflection, file } = module;
  const lacking = reflection.capabilities.filter((name) => !features.allows(name));
  const isOurs = reflection.entryPoints.some(({ abi }) => abi);
  const advice = isOurs && info.target === 'vulkan-portable' ? '; compile it with --target vulkan-portable' : '';
  if (lacking.length > 0) refuse(`the module needs ${lacking.join(', ')}, which ${info.name} lacks${advice}`, { file });
  const present = info.description?.features ?? [];
  const missing = neededFeatures(readModule(module.binary, file ?? '<input>')).filter(
    (name) => FEATURES.includes(name) && !present.includes(name),
  );
  const remedy = isOurs ? '; compile it for this device' : '';
  if (missing.length > 0) refuse(`the module needs ${missing.join(', ')}, which ${info.name} lacks${remedy}`, { file });
  const unbounded = reflection.entryPoints.flatMap(({ bindings }) => bindings).find(({ count }) => count === 0);
  if (unbounded)
    refuse(`'${unbounded.name}' is an array of descriptors without a length, which this runtime cannot bind`, { file });
}
