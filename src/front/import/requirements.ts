// What a kernel requires of a device, from the metadata that states it.
import { metadataInt, metadataOperands } from '../../ir/annotation.ts';
import type { IrFunction } from '../../ir/module.ts';

const SUB_GROUP_SIZE = 'intel_reqd_sub_group_size';

export function importRequirements(fn: IrFunction): void {
  const subGroupSize = metadataInt(metadataOperands(fn.metadata.get(SUB_GROUP_SIZE))[0]);
  if (subGroupSize === undefined) return;
  fn.requires = { ...fn.requires, subGroupSize };
  fn.metadata = new Map([...fn.metadata].filter(([kind]) => kind !== SUB_GROUP_SIZE));
}
