// What the shader passes learn about a module and its kernels, for later passes, the writer and the reflection.
// It is all kept as facts in the IR, and so must be plain data.
import { metadataInt, metadataOperands } from '../ir/annotation.ts';
import { Fact } from '../ir/facts.ts';
import { GlobalVariable, type IrFunction, type Module } from '../ir/module.ts';
import { AddressSpace, type Type, type TypeTable } from '../ir/type.ts';
import { type Argument, newArgument } from '../ir/value.ts';
import type { Compilation } from '../pipeline/pass.ts';
import { Capability, Decoration } from '../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import type {
  BufferBinding,
  ImplicitArgument,
  KernelAbi,
  KernelArgument,
  LaunchParts,
  Multiples,
  PartConstant,
  PrintfCall,
  ProgramData,
  ProgramVariable,
  SamplerBinding,
  Triple,
} from '../target/reflection.ts';
import { PART_CONSTANTS } from '../target/reflection.ts';
import { type AddressModel, addressModelOf } from './memory/address-model.ts';

/** LLVM's address spaces for the storage classes that only shaders have. */
export enum ShaderSpace {
  Input = 7,
  Private = 10,
  StorageBuffer = 11,
  Uniform = 12,
  PushConstant = 13,
}

/** A size in bytes that is known at launch: `scale` times the product of some specialization constants. */
export interface LaunchSize {
  readonly scale: number;
  readonly specIds: readonly number[];
}

/** The length of a local array that holds memory sized at launch. Each size is rounded up to `align`. */
export interface LaunchLength {
  readonly fixedBytes: number;
  readonly sizes: readonly LaunchSize[];
  readonly align: number;
}

export interface ImplicitValue extends Omit<ImplicitArgument, 'offset'> {
  /** Its place among the function's arguments. */
  readonly parameter: number;
  binding?: number;
}

export function bindAt(variable: GlobalVariable, set: number, binding: number): GlobalVariable {
  variable.decorations = [
    { decoration: Decoration.DescriptorSet, operands: [set] },
    { decoration: Decoration.Binding, operands: [binding] },
  ];
  return variable;
}

function fixedWorkGroupSize(fn: IrFunction): Triple | undefined {
  const threads = fn.attributes.get('hlsl.numthreads');
  const sizes =
    typeof threads === 'string'
      ? threads.split(',').map(Number)
      : metadataOperands(fn.metadata.get('reqd_work_group_size')).map(metadataInt);
  return sizes.length > 0 ? [sizes[0] || 1, sizes[1] || 1, sizes[2] || 1] : undefined;
}

const SPEC_ID_LIMIT = 2 ** 16;

const KERNEL = new Fact<Kernel>('kernel');
const PRINTF = new Fact<PrintfCall[]>('printf');
const PROGRAM_DATA = new Fact<ProgramData | undefined>('program-data');
const HOST_VARIABLES = new Fact<readonly ProgramVariable[]>('host-variables');
/** The ids of the program's own specialization constants. */
export const TAKEN_SPEC_IDS = new Fact<number[]>('taken-spec-ids');

/** Every field but the function is printed with the IR. */
export class Kernel {
  readonly fn: IrFunction;
  /** A compute shader in LLVM's own flavour, which has bindings in place of the kernel ABI. */
  readonly isShader: boolean;
  readonly implicit: ImplicitValue[] = [];
  /** Set once the arguments are laid out. */
  arguments: KernelArgument[] = [];
  block: Pick<KernelAbi, 'blockSize' | 'blockPassing' | 'blockBinding' | 'implicit'> | undefined = undefined;
  /** With the binding model: the bindings of its buffers. */
  readonly buffers: BufferBinding[] = [];
  readonly samplers: SamplerBinding[] = [];
  parts: LaunchParts = { readsGroupSize: false };
  multiples: Multiples | undefined = undefined;
  localBytes = 0;
  localBytesPerItem: number | undefined = undefined;
  /** The memory semantics of all its barriers and atomics. Plain accesses that they order must say so. */
  orderedStorage = 0;
  readonly #types: TypeTable;

  constructor(fn: IrFunction, types: TypeTable) {
    this.#types = types;
    this.fn = fn;
    this.isShader = fn.attributes.has('hlsl.shader');
    KERNEL.set(fn, Object.assign(this, KERNEL.get(fn), { fn }));
  }

  toJSON(): object {
    return { ...this, fn: undefined };
  }

  get workGroupSize(): Triple | undefined {
    return fixedWorkGroupSize(this.fn) ?? (this.isShader ? [1, 1, 1] : undefined);
  }

  parameterOf({ parameter }: ImplicitValue): Argument {
    return this.fn.arguments[parameter];
  }

  /** A value that the host passes beside the arguments. It is a further parameter until those are laid out. */
  implicitValue(kind: ImplicitArgument['kind'], type: Type, argument?: number): Argument {
    const { fn } = this;
    const known = this.implicit.find((entry) => entry.kind === kind && entry.argument === argument);
    if (known) return this.parameterOf(known);
    const value = newArgument(type, fn.arguments.length);
    value.name = kind;
    fn.arguments.push(value);
    fn.functionType = this.#types.function(fn.functionType.result, [...fn.functionType.parameters, type]);
    this.implicit.push({ kind, argument, parameter: value.id });
    return value;
  }
}

export class ShaderModule {
  readonly module: Module;
  readonly environment: TargetEnvironment;
  readonly addressModel: AddressModel;
  readonly kernels: readonly Kernel[];
  /** Whether the module uses the Vulkan memory model, rather than GLSL's. */
  readonly hasMemoryModel: boolean;
  readonly printf: PrintfCall[];
  readonly launchSizes = new Fact<LaunchSize>('launch-size');
  readonly launchLengths = new Fact<LaunchLength>('launch-length');
  readonly workGroupSizeSpecIds: Triple;
  /** The reflection's name for each OpenCL C type that an argument has had. */
  readonly declaredTypes = new Map<string, string | undefined>();
  private readonly kernelsByFunction: ReadonlyMap<IrFunction, Kernel>;
  private readonly takenSpecIds: ReadonlySet<number>;
  private readonly ownSpecIds: number[] = [];
  private readonly optionalIds: number[] = [];

  constructor(module: Module, environment: TargetEnvironment) {
    this.module = module;
    this.environment = environment;
    this.addressModel = addressModelOf(module, environment);
    this.hasMemoryModel = environment.allowsCapability(Capability.VulkanMemoryModel);
    this.kernels = module.definitions.filter((fn) => fn.isKernel).map((fn) => new Kernel(fn, module.types));
    this.kernelsByFunction = new Map(this.kernels.map((kernel) => [kernel.fn, kernel]));
    this.printf = PRINTF.get(module) ?? PRINTF.set(module, []);
    this.takenSpecIds = new Set(TAKEN_SPEC_IDS.get(module));
    this.workGroupSizeSpecIds = [this.specId(0), this.specId(1), this.specId(2)];
  }

  get variables(): readonly ProgramVariable[] {
    return HOST_VARIABLES.get(this.module) ?? [];
  }

  set variables(variables: readonly ProgramVariable[]) {
    HOST_VARIABLES.set(this.module, variables);
  }

  get programData(): ProgramData | undefined {
    return PROGRAM_DATA.get(this.module);
  }

  set programData(data: ProgramData | undefined) {
    PROGRAM_DATA.set(this.module, data);
  }

  kernelOf(fn: IrFunction): Kernel | undefined {
    return this.kernelsByFunction.get(fn);
  }

  /** The specialization constant for the size of a kernel's nth local argument. */
  localSizeSpecId(ordinal: number): number {
    return this.specId(3 + ordinal);
  }

  partSpecIds(constant: PartConstant): Triple {
    const first = 3 * PART_CONSTANTS.indexOf(constant);
    return [this.optionalSpecId(first), this.optionalSpecId(first + 1), this.optionalSpecId(first + 2)];
  }

  get multiplesSpecId(): number {
    return this.optionalSpecId(3 * PART_CONSTANTS.length);
  }

  /** Such as `groups_x`; nothing for the ABI's other constants, which are sizes and 1 by default, where these are 0. */
  partConstantName(id: number): string | undefined {
    const constant = PART_CONSTANTS.find((each) => this.partSpecIds(each).includes(id));
    return constant && `${constant}_${'xyz'[this.partSpecIds(constant).indexOf(id)]}`;
  }

  isAbiSpecId(id: number): boolean {
    return !this.takenSpecIds.has(id);
  }

  addVariable(name: string, addressSpace: number, type: Type): GlobalVariable {
    const variable = new GlobalVariable(name, this.module.types.pointer(addressSpace), type);
    // The host provides the others.
    if (addressSpace === AddressSpace.Local || addressSpace === ShaderSpace.Private) {
      variable.linkage = 'internal';
      variable.initializer = this.module.constants.undef(type);
    }
    this.module.variables.push(variable);
    return variable;
  }

  addLaunchSizedLocal(name: string, size: LaunchSize): GlobalVariable {
    const { types } = this.module;
    const variable = this.addVariable(name, AddressSpace.Local, types.array(types.i8, 0));
    this.launchSizes.set(variable, size);
    return variable;
  }

  /** Those that a host need not set count down from the top of what every API allows, so that the others keep their ids. */
  private optionalSpecId(ordinal: number): number {
    for (let id = (this.optionalIds.at(-1) ?? SPEC_ID_LIMIT) - 1; this.optionalIds.length <= ordinal; id--) {
      if (!this.takenSpecIds.has(id)) this.optionalIds.push(id);
    }
    return this.optionalIds[ordinal];
  }

  /** The ABI's constants take the lowest ids that the program's own leave free. */
  private specId(ordinal: number): number {
    for (let id = (this.ownSpecIds.at(-1) ?? -1) + 1; this.ownSpecIds.length <= ordinal; id++) {
      if (!this.takenSpecIds.has(id)) this.ownSpecIds.push(id);
    }
    return this.ownSpecIds[ordinal];
  }
}

const SHADER_MODULES = new WeakMap<Compilation, ShaderModule>();

/** Requires that `find-shader-kernels` has run. */
export function shaderModuleOf(compilation: Compilation): ShaderModule {
  const program = SHADER_MODULES.get(compilation) ?? new ShaderModule(compilation.module, compilation.environment);
  SHADER_MODULES.set(compilation, program);
  return program;
}
