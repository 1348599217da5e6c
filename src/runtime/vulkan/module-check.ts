// Refuses a module that a Vulkan driver would take without a word, and then crash on or run wrongly.
import { Annotations } from '../../spirv/annotations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/reader.ts';
import { refuse } from '../../support/diagnostic.ts';
import { isShader } from '../parameters.ts';
import type { SpirvModule } from '../spirv-module.ts';
import type { PhysicalDevice } from './physical-device.ts';

function checkNoDescriptorArray({ binary, file = '<input>' }: SpirvModule): void {
  const module = readModule(binary, file);
  const annotations = new Annotations(module);
  for (const at of module.all(Op.Variable)) {
    const variable = module.resultId(at);
    if (!annotations.has(variable, Decoration.Binding)) continue;
    const [, pointee] = module.operands(module.definition(module.resultType(at)));
    if (![Op.TypeArray, Op.TypeRuntimeArray].includes(module.opcodeOf(pointee))) continue;
    const name = annotations.nameOf(variable) || `%${variable}`;
    refuse(`'${name}' is an array of descriptors, which this runtime cannot bind`, { file });
  }
}

export function checkRunnable({ features, info }: PhysicalDevice, module: SpirvModule): void {
  const { reflection, file } = module;
  const lacking = reflection.capabilities.filter((name) => !features.allows(name));
  const isOurs = reflection.entryPoints.some(({ abi }) => abi);
  const advice = isOurs && info.target === 'vulkan-portable' ? '; compile it with --target vulkan-portable' : '';
  if (lacking.length > 0) refuse(`the module needs ${lacking.join(', ')}, which ${info.name} lacks${advice}`, { file });
  if (reflection.entryPoints.some(isShader)) checkNoDescriptorArray(module);
}
