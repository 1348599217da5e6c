// `--target` and `--spirv-ext`, for every command that takes them.
import { VoluteError } from '../support/diagnostic.ts';
import { parseDeviceDescription } from '../target/device-description.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { type FlagValues, UsageError } from './command.ts';
import { readInput } from './files.ts';
import { keepInputs } from './kept-inputs.ts';

export const TARGET_FLAGS = {
  target: {
    value: 'TARGET',
    help: 'opencl1.2 to 3.0, spv1.0 to 1.6, vulkan1.2 to 1.4, vulkan-portable, webgpu, or a device description (.json)',
  },
  'spirv-ext': { value: 'LIST', multiple: true, help: 'Allow or forbid extensions: +NAME,-NAME,+all' },
} as const;

export function givesWgsl({ target }: TargetChoice): boolean {
  return resolveTarget({ target }).api === 'webgpu';
}

/** Plain data, with a device description read from its file. An unknown name is wrong usage. */
export async function readTargetFlags(flags: FlagValues<typeof TARGET_FLAGS>): Promise<TargetChoice> {
  const { target: name, 'spirv-ext': extensions } = flags;
  const target = name?.toLowerCase().endsWith('.json') ? parseDeviceDescription(await readInput(name), name) : name;
  if (name !== undefined && target !== name) keepInputs([name]);
  try {
    resolveTarget({ target, extensions });
  } catch (error) {
    throw error instanceof VoluteError ? new UsageError(error.diagnostics[0].message) : error;
  }
  return { target, extensions };
}
