// From what a user names, `--target` and `--spirv-ext`, to a target environment.
import { Capability, OperandKind } from '../spirv/enums.generated.ts';
import { capabilityClosure, enumerants } from '../spirv/grammar.ts';
import { Version } from '../spirv/version.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import { type DeviceDescription, deviceOptions } from './device-description.ts';
import { TargetEnvironment, type TargetOptions } from './environment.ts';
import { applyExtensionList, type ExtensionList } from './extensions.ts';
import { DEFAULT_PRESET, PRESETS } from './presets.ts';

export interface TargetChoice {
  /** A preset's name, a device, or an environment. The default is OpenCL at the lowest version that the module needs. */
  readonly target?: string | DeviceDescription | TargetEnvironment;
  /** As `--spirv-ext` takes them: `+NAME,-NAME,+all`. */
  readonly extensions?: ExtensionList;
}

const FLOAT_ADD = 'SPV_EXT_shader_atomic_float_add';

function presetOptions(name: string): TargetOptions {
  const preset = PRESETS.find((known) => known.name === name);
  if (!preset) {
    const names = PRESETS.map((known) => known.name);
    refuse(`unknown target '${name}'${suggestion(name, names) || `; the targets are ${names.join(', ')}`}`);
  }
  const core = enumerants(OperandKind.Capability).inCoreOf(preset.version);
  // The first capabilities select the models.
  const leading = preset.api === 'vulkan' || preset.api === 'webgpu' ? Capability.Shader : Capability.Kernel;
  const options = { ...preset, capabilities: [...new Set([leading, ...core.filter(preset.allows)])] };
  const required = preset.requiredExtensions?.map((extension) => `+${extension}`);
  return required ? withExtensions(options, required) : options;
}

/** An extension brings the capabilities that it defines, and takes away those that the version does not have. */
function withExtensions(options: TargetOptions, list: ExtensionList): TargetOptions {
  const before = options.extensions ?? [];
  const extensions = applyExtensionList(before, list);
  const added = extensions.filter((name) => !before.includes(name));
  const table = enumerants(OperandKind.Capability);
  const kept = options.capabilities.filter((capability) => {
    const { version = options.version, extensions: sources = [] } = table.get(capability) ?? {};
    const cameByExtension = version > options.version && sources.some((name) => before.includes(name));
    return !cameByExtension || sources.some((name) => extensions.includes(name));
  });
  // The instruction for halves is the other extension's.
  if (added.includes('SPV_EXT_shader_atomic_float16_add') && !extensions.includes(FLOAT_ADD))
    extensions.push(FLOAT_ADD);
  return { ...options, extensions, capabilities: [...new Set([...kept, ...broughtBy(added, kept)])] };
}

/** Never one that rests on a capability the target lacks: `+all` must not give Vulkan the Kernel capability. */
function broughtBy(extensions: readonly string[], present: readonly Capability[]): Capability[] {
  const defined = enumerants(OperandKind.Capability)
    .all()
    .filter((entry) => entry.version > Version.V1_0 && entry.extensions.some((name) => extensions.includes(name)))
    .map(({ value }) => value);
  const available = new Set([...capabilityClosure(present), ...defined]);
  return defined.filter((capability) => [...capabilityClosure([capability])].every((base) => available.has(base)));
}

/** An environment never changes, and making one takes as long as compiling a small kernel. */
const PRESET_ENVIRONMENTS = new Map<string, TargetEnvironment>();

function presetEnvironment(name: string): TargetEnvironment {
  const environment = PRESET_ENVIRONMENTS.get(name) ?? new TargetEnvironment(presetOptions(name));
  PRESET_ENVIRONMENTS.set(name, environment);
  return environment;
}

export function resolveTarget({ target = DEFAULT_PRESET.name, extensions = [] }: TargetChoice = {}): TargetEnvironment {
  if (target instanceof TargetEnvironment) {
    if (extensions.length === 0) return target;
    return new TargetEnvironment(withExtensions({ ...target, limits: target.statedLimits }, extensions));
  }
  if (typeof target === 'string' && extensions.length === 0) return presetEnvironment(target);
  const options = typeof target === 'string' ? presetOptions(target) : deviceOptions(target);
  return new TargetEnvironment(extensions.length === 0 ? options : withExtensions(options, extensions));
}
