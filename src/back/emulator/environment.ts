// What the shared passes are told about the emulator.
import type { LegalityRules } from '../../passes/legalize/rules.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import { TargetEnvironment } from '../../target/environment.ts';
import { resolveTarget } from '../../target/resolve.ts';

/** OpenCL with its extensions, so that importing keeps each builtin as it is, but makes every call direct. */
export function emulatorEnvironment(): TargetEnvironment {
  return resolveTarget({ target: 'opencl', extensions: '+all,-SPV_INTEL_function_pointers' });
}

/** Without addresses or extensions, so that intrinsics become plain instructions, and a copy its loads and stores. */
export function plainEnvironment(): TargetEnvironment {
  const capabilities = [Capability.Int8, Capability.Int16, Capability.Int64, Capability.Float64];
  return new TargetEnvironment({ version: Version.V1_6, capabilities });
}

export const LEGALITY: LegalityRules = {
  integerWidths: [8, 16, 32, 64],
  anyIntegerWidth: false,
  vectorLengths: [],
  half: false,
  double: true,
  wideMultiply: false,
  bfloat: false,
  typedMemory: false,
};
