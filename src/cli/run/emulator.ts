// The emulator's flags, and the IR that it gets.

import type { EmulatorOptions } from '../../runtime/types.ts';
import { type FlagValues, UsageError } from '../command.ts';
import { isKernelSource } from '../input-kind.ts';
import { reportDiagnostics } from '../report.ts';
import type { ClangOptions } from '../source.ts';

export const EMULATOR_FLAGS = {
  'no-checks': { help: "In the emulator, do not look for the kernel's bugs" },
  'step-limit': {
    value: 'N',
    help: 'In the emulator, the instructions that a work-group may run in loops (default: 1e9)',
  },
  'sub-group-size': { value: 'N', help: 'In the emulator, for a kernel that requires none (default: 32)' },
} as const;

type EmulatorFlags = FlagValues<typeof EMULATOR_FLAGS>;

export function readEmulatorFlags(flags: EmulatorFlags): EmulatorOptions {
  const [stepLimit, subGroupSize] = (['step-limit', 'sub-group-size'] as const).map((flag) => {
    const text = flags[flag];
    if (text === undefined || (Number.isInteger(Number(text)) && Number(text) > 0)) return text && Number(text);
    throw new UsageError(`'--${flag}' takes a positive whole number, not '${text}'`);
  });
  return { checks: !flags['no-checks'], stepLimit: stepLimit || undefined, subGroupSize: subGroupSize || undefined };
}

export async function irForEmulator(
  path: string,
  bytes: Uint8Array,
  options: ClangOptions,
  checks = true,
): Promise<Uint8Array> {
  if (!isKernelSource(path)) return bytes;
  const unit = (await import('../source.ts')).sourceUnitOf(path, options);
  const { bitcode, warnings } = await unit.translateForEmulator(checks);
  reportDiagnostics(warnings);
  return bitcode;
}
