// What a module's consumer accepts. Both back ends, the validator and the MLIR passes ask this one class.
import { AddressingModel, Capability, ExecutionModel, MemoryModel, OperandKind } from '../spirv/enums.generated.ts';
import { capabilityClosure, enumerants } from '../spirv/grammar.ts';
import type { FeaturePolicy, Missing } from '../spirv/needs.ts';
import { Version, versionText } from '../spirv/version.ts';
import { impliedExtensions } from './extensions.ts';
import { PRESET_FEATURES } from './features.ts';
import { PRESETS, type Preset } from './presets.ts';
import { DEFAULT_RESOURCE_LIMITS, exceededLimit, type ResourceLimits, type ResourceUse } from './resource-limits.ts';

export type ClientApi = 'opencl' | 'vulkan' | 'metal' | 'webgpu' | 'unknown';
export type DeviceType = 'cpu' | 'discrete-gpu' | 'integrated-gpu' | 'other' | 'unknown';

export interface TargetOptions {
  /** For messages: a preset's name or a device's. */
  readonly name?: string;
  /** The highest SPIR-V version. */
  readonly version: Version;
  readonly capabilities: readonly Capability[];
  readonly extensions?: readonly string[];
  /** See features.ts. The default is what a preset has. */
  readonly features?: readonly string[];
  readonly api?: ClientApi;
  readonly vendor?: string;
  readonly deviceType?: DeviceType;
  readonly deviceId?: number;
  readonly limits?: Partial<ResourceLimits>;
}

export class TargetEnvironment implements FeaturePolicy {
  readonly name: string;
  readonly version: Version;
  /** As written, in order. `allowsCapability` and `allowsExtension` also know what these imply. */
  readonly capabilities: readonly Capability[];
  readonly extensions: readonly string[];
  readonly features: readonly string[];
  /** `unknown` for a bare SPIR-V version, for which LLVM IR is compiled as for OpenCL. */
  readonly api: ClientApi;
  readonly vendor: string;
  readonly deviceType: DeviceType;
  readonly deviceId: number | undefined;
  /** Only the limits that were given; `limits` has the defaults filled in. */
  readonly statedLimits: Partial<ResourceLimits>;
  readonly limits: ResourceLimits;
  private readonly allowedCapabilities: ReadonlySet<Capability>;
  private readonly allowedExtensions: ReadonlySet<string>;

  /** The default environment is SPIR-V 1.0 with Shader. */
  constructor(options: TargetOptions = { version: Version.V1_0, capabilities: [Capability.Shader] }) {
    this.name = options.name ?? '';
    this.version = options.version;
    this.capabilities = options.capabilities;
    this.extensions = options.extensions ?? [];
    this.features = options.features ?? PRESET_FEATURES;
    this.api = options.api ?? 'unknown';
    this.vendor = options.vendor ?? 'unknown';
    this.deviceType = options.deviceType ?? 'unknown';
    this.deviceId = options.deviceId;
    this.statedLimits = options.limits ?? {};
    this.limits = { ...DEFAULT_RESOURCE_LIMITS, ...options.limits };
    this.allowedCapabilities = capabilityClosure(this.capabilities);
    this.allowedExtensions = new Set([...this.extensions, ...impliedExtensions(this.version)]);
  }

  /** Whether kernels become compute shaders. */
  get isShaderApi(): boolean {
    return this.api === 'vulkan' || this.api === 'webgpu';
  }

  /** Whether a barrier must be in control flow that the shader language can see is uniform. */
  get needsUniformBarriers(): boolean {
    return this.api === 'webgpu';
  }

  /** Whether one instruction gives both words of a 32-bit product. */
  get hasWideMultiply(): boolean {
    return this.api === 'vulkan';
  }

  /** Whether a store to one lane of a vector in local memory leaves the other lanes to other work-items. */
  get storesLanesApart(): boolean {
    return this.api === 'vulkan';
  }

  /** Whether a loop can ask to be unrolled, and a driver would not always think of that itself. */
  get takesLoopHints(): boolean {
    return this.api === 'vulkan';
  }

  get isNvidia(): boolean {
    return /^NVIDIA$/i.test(this.vendor);
  }

  get hasPushConstants(): boolean {
    return this.api !== 'webgpu';
  }

  /** Whether modules have OpenCL's execution model, with its real pointers and its wider types. If not, they are shaders. */
  get runsKernels(): boolean {
    return this.executionModel() === ExecutionModel.Kernel;
  }

  get hasFences(): boolean {
    return this.api !== 'webgpu';
  }

  get hasSubGroupBarriers(): boolean {
    return this.api !== 'webgpu';
  }

  allowsCapability(capability: Capability): boolean {
    return this.allowedCapabilities.has(capability);
  }

  allowsExtension(extension: string): boolean {
    return this.allowedExtensions.has(extension);
  }

  hasFeature(feature: string): boolean {
    return this.features.includes(feature);
  }

  firstAllowedCapability(candidates: readonly Capability[]): Capability | undefined {
    return candidates.find((capability) => this.allowsCapability(capability));
  }

  firstAllowedExtension(candidates: readonly string[]): string | undefined {
    return candidates.find((extension) => this.allowsExtension(extension));
  }

  addressingModel(use64BitAddresses = true): AddressingModel {
    const model = this.select({
      [Capability.Kernel]: use64BitAddresses ? AddressingModel.Physical64 : AddressingModel.Physical32,
      [Capability.PhysicalStorageBufferAddresses]: AddressingModel.PhysicalStorageBuffer64,
    });
    return model ?? AddressingModel.Logical;
  }

  executionModel(): ExecutionModel | undefined {
    return this.select({ [Capability.Kernel]: ExecutionModel.Kernel, [Capability.Shader]: ExecutionModel.GLCompute });
  }

  memoryModel(): MemoryModel | undefined {
    return this.select({ [Capability.Kernel]: MemoryModel.OpenCL, [Capability.Shader]: MemoryModel.GLSL450 });
  }

  /** Whether an entry point's arguments must each be given a descriptor set and a binding. */
  needsInterfaceVariableAbi(): boolean {
    return this.executionModel() === ExecutionModel.GLCompute;
  }

  /** The first stated limit that a kernel is over, as a sentence. */
  exceededLimit(use: ResourceUse): string | undefined {
    return exceededLimit(this.statedLimits, use);
  }

  explainMissing(missing: Missing): string {
    const flags = this.flagsThatAllow(missing);
    const target = this.name ? `target ${this.name} (SPIR-V ${versionText(this.version)})` : 'the target';
    return `which ${target} does not allow${flags.length > 0 ? `; use ${flags.join(' or ')}` : ''}`;
  }

  private flagsThatAllow({ version, capabilities = [], extensions = [] }: Missing): string[] {
    const entries = capabilities.flatMap((capability) => enumerants(OperandKind.Capability).get(capability) ?? []);
    const bringing = entries.flatMap((entry) => (entry.version > this.version ? entry.extensions : []));
    const extension = [...extensions, ...bringing].find((name) => !this.extensions.includes(name));
    const helps = (preset: Preset): boolean =>
      version === undefined
        ? entries.some((entry) => entry.version <= preset.version && preset.allows(entry.value))
        : version <= preset.version;
    // A device cannot run what another target allows.
    const isDevice = this.name !== '' && !PRESETS.some(({ name }) => name === this.name);
    const presets = PRESETS.filter((preset) => !isDevice && preset.name !== this.name && helps(preset));
    const preset =
      presets.find(({ api }) => api === this.api) ?? presets.find(({ api }) => api === 'unknown' && !this.isShaderApi);
    return [...(preset ? [`--target ${preset.name}`] : []), ...(extension ? [`--spirv-ext=+${extension}`] : [])];
  }

  /** Only the written capabilities count, and the first that matches wins: Geometry alone selects nothing. */
  private select<Model>(models: Partial<Record<Capability, Model>>): Model | undefined {
    return this.capabilities.map((capability) => models[capability]).find((model) => model !== undefined);
  }
}
