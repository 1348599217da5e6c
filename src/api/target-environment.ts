// What a target accepts, by name, for a compiler that is built on Volute. The class behind it is free to change.
import { OperandKind } from '../spirv/enums.generated.ts';
import { capabilityClosure, capabilityName, enumerants, INSTRUCTIONS } from '../spirv/grammar.ts';
import { Needs } from '../spirv/needs.ts';
import { parseVersion, versionText } from '../spirv/version.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import type { TargetEnvironment as Environment } from '../target/environment.ts';
import { impliedExtensions, knownExtensions } from '../target/extensions.ts';
import { FEATURES } from '../target/features.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';

export interface TargetEnvironment {
  /** Absent for a bare SPIR-V version, such as `spv1.4`. */
  readonly api?: DeviceDescription['api'];
  /** The highest, such as `1.5`. */
  readonly spirvVersion: string;
  /** In alphabetical order, with those that they implicitly declare. */
  readonly capabilities: readonly string[];
  /** In alphabetical order, with those that the version has taken into the core. */
  readonly extensions: readonly string[];
  /** Only those that the target states. */
  readonly limits: NonNullable<DeviceDescription['limits']>;
  /**
   * Takes a version (`1.4`), a capability (`Int64`), an extension, an instruction (`OpSDot`) or a feature of a device
   * description. Throws `VoluteError` for any other name, so that a misspelt one cannot pass for a missing one.
   */
  allows(name: string): boolean;
}

function allows(environment: Environment, name: string): boolean {
  const capabilities = enumerants(OperandKind.Capability);
  const [version, capability, instruction] = [parseVersion(name), capabilities.named(name), INSTRUCTIONS.named(name)];
  if (version !== undefined) return version <= environment.version;
  if (capability) return environment.allowsCapability(capability.value);
  if (instruction) return new Needs(environment).canUseOp(instruction.value);
  if (FEATURES.includes(name)) return environment.hasFeature(name);
  const extensions = [...knownExtensions(), ...environment.extensions];
  if (extensions.includes(name)) return environment.allowsExtension(name);
  const known = [
    ...[...capabilities.all(), ...INSTRUCTIONS.all()].map((entry) => entry.name),
    ...extensions,
    ...FEATURES,
  ];
  return refuse(`'${name}' is no version, capability, extension, instruction or feature${suggestion(name, known)}`);
}

/** What `compile` may use for the same `target` and `extensions`. Throws `VoluteError` if they are refused. */
export function targetEnvironment(choice: TargetChoice = {}): TargetEnvironment {
  const environment = resolveTarget(choice);
  const { api, version } = environment;
  return {
    ...(api !== 'unknown' && api !== 'metal' && { api }),
    spirvVersion: versionText(version),
    capabilities: [...capabilityClosure(environment.capabilities)].map(capabilityName).sort(),
    extensions: [...new Set([...environment.extensions, ...impliedExtensions(version)])].sort(),
    limits: structuredClone(environment.statedLimits),
    allows: (name) => allows(environment, name),
  };
}
