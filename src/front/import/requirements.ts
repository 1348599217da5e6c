// What a kernel requires of a device, from the metadata that states it.
import { type MetadataNode, metadataInt, metadataNode, metadataOperands } from '../../ir/annotation.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { ExecutionMode } from '../../spirv/enums.generated.ts';

const EXECUTION_MODES = 'spirv.ExecutionMode';
const SUB_GROUP_SIZE = 'intel_reqd_sub_group_size';

/** SYCL's size that stands for the device's own. That needs no lowering, so it stays a mode for the driver. */
const PRIMARY_SIZE = 0xffffffff;

function importAttached({ namedMetadata, constants }: Module, fn: IrFunction): void {
  const subGroupSize = metadataInt(metadataOperands(fn.metadata.get(SUB_GROUP_SIZE))[0]);
  if (subGroupSize === undefined) return;
  if (subGroupSize === PRIMARY_SIZE) {
    const mode = metadataNode([fn, constants.i32(ExecutionMode.SubgroupSize), constants.i32(subGroupSize)]);
    namedMetadata.set(EXECUTION_MODES, [...(namedMetadata.get(EXECUTION_MODES) ?? []), mode]);
  } else fn.requires = { ...fn.requires, subGroupSize };
  fn.metadata = new Map([...fn.metadata].filter(([kind]) => kind !== SUB_GROUP_SIZE));
}

/** Each node of `!spirv.ExecutionMode` is a function, a mode and its parameters. Says whether the node is imported. */
function importStated({ operands: [fn, mode, size] }: MetadataNode): boolean {
  if (typeof fn !== 'object' || fn?.kind !== 'function' || metadataInt(mode) !== ExecutionMode.SubgroupSize)
    return false;
  if (metadataInt(size) === PRIMARY_SIZE) return false;
  fn.requires = { ...fn.requires, subGroupSize: metadataInt(size) };
  return true;
}

export function importRequirements(module: Module): void {
  const { functions, namedMetadata } = module;
  for (const fn of functions) importAttached(module, fn);
  const modes = namedMetadata.get(EXECUTION_MODES);
  if (modes)
    namedMetadata.set(
      EXECUTION_MODES,
      modes.filter((node) => !importStated(node)),
    );
}
