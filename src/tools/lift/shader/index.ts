// A compute shader is lifted to the kernel that does the same, with its resources as arguments. See docs/lift.md.
import { metadataNode } from '../../../ir/annotation.ts';
import type { GlobalVariable, IrFunction } from '../../../ir/module.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import { newArgument } from '../../../ir/value.ts';
import { BuiltIn, Decoration, ExecutionMode, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import type { KernelAbi, Reflection } from '../../../target/reflection.ts';
import { liftVariable } from '../globals.ts';
import type { Lifter } from '../lifter.ts';
import { type DeclaredArguments, sourceTypeName } from '../metadata.ts';
import { ShaderBody } from './body.ts';
import { carriedType, Descriptors, pointeeOf, sizeType } from './descriptors.ts';
import type { KernelInterface } from './interface.ts';
import { KernelAbiInterface } from './kernel-abi.ts';
import { Launch } from './launch.ts';
import { ShaderTypeLifter } from './types.ts';
import { findUsage, storageOf, type Usage } from './usage.ts';

interface Passed {
  readonly variables: readonly Id[];
  readonly measured: readonly Id[];
}

function addArgument(fn: IrFunction, name: string, type: Type, byValue?: Type): void {
  const argument = Object.assign(newArgument(type, fn.arguments.length), { name });
  if (byValue) argument.attributes = new Map([['byval', byValue]]);
  fn.arguments.push(argument);
}

export class ShaderOutline {
  readonly lifter: Lifter;
  readonly types: ShaderTypeLifter;
  /** For a module of Volute's kernels. */
  readonly launch: Launch | undefined;
  /** By function. */
  readonly kernels = new Map<Id, KernelInterface>();
  private readonly abis = new Map<Id, KernelAbi>();
  private readonly usages: ReadonlyMap<Id, Usage>;
  /** The globals that a kernel cannot have as globals. */
  private readonly carried = new Set<Id>();
  private readonly cleared = new Set<Id>();

  constructor(lifter: Lifter, reflection: Reflection) {
    const abis = reflection.entryPoints.flatMap(({ abi }) => abi ?? []);
    this.lifter = lifter;
    this.launch = abis.length > 0 ? new Launch(lifter, reflection) : undefined;
    this.usages = findUsage(lifter.spirv);
    // The argument block will be in private memory, however it was passed.
    const isUniformBlock = abis.length > 0;
    const isByAddress = abis.some(({ blockPassing }) => blockPassing === 'address');
    this.types = new ShaderTypeLifter(
      lifter,
      isByAddress ? AddressSpace.Generic : AddressSpace.Global,
      isUniformBlock ? AddressSpace.Private : AddressSpace.Global,
    );
  }

  liftVariable(at: number): void {
    const { lifter } = this;
    const { spirv, annotations } = lifter;
    const id = spirv.resultId(at);
    const [storage, initializer] = spirv.operands(at);
    if (spirv.opcode(at) !== Op.Variable || storageOf(spirv, id) !== storage)
      unsupported("a shader's pointers must have types");
    const pointee = pointeeOf(lifter, id);
    const length = spirv.opcodeOf(pointee) === Op.TypeArray ? spirv.operands(spirv.definition(pointee))[1] : 0;
    if (storage === StorageClass.Input) {
      lifter.builtIns.set(id, annotations.value(id, Decoration.BuiltIn) ?? unsupported('a kernel has no inputs'));
    } else if (storage !== StorageClass.Workgroup || this.launch?.dependents.has(length)) this.carried.add(id);
    else {
      if (annotations.has(pointee, Decoration.Block)) unsupported("a kernel's local memory has no blocks that alias");
      liftVariable(lifter, at);
      const variable = lifter.values[id] as GlobalVariable;
      variable.initializer = lifter.module.constants.poison(variable.valueType);
      if (initializer !== undefined) this.cleared.add(id);
    }
  }

  isCarried(id: Id): boolean {
    return this.carried.has(id);
  }

  /** What a function that is no kernel takes after its own parameters. */
  passedTo(fn: Id): Passed {
    const { variables = [], measured = [] } = this.usages.get(fn) ?? {};
    return {
      variables: [...variables].filter((id) => this.isCarried(id)),
      measured: [...measured].filter((id) => this.isCarried(id)),
    };
  }

  clearedBy(kernel: Id): GlobalVariable[] {
    const cleared = [...(this.usages.get(kernel)?.variables ?? [])].filter((id) => this.cleared.has(id));
    return cleared.map((id) => this.lifter.values[id] as GlobalVariable);
  }

  abiOf(kernel: Id): KernelAbi | undefined {
    return this.abis.get(kernel);
  }

  /** Once the function has the signature that the module gives it. */
  addParameters(id: Id, fn: IrFunction): void {
    const { lifter } = this;
    if (fn.isKernel) {
      if (fn.arguments.length > 0) unsupported("a shader's entry point takes no arguments");
      for (const { name, type, byValue } of this.interfaceOf(id, fn).parameters) addArgument(fn, name, type, byValue);
    } else {
      const { variables, measured } = this.passedTo(id);
      for (const variable of variables) addArgument(fn, lifter.nameOf(variable), carriedType(lifter, variable));
      for (const variable of measured) addArgument(fn, '', sizeType(lifter, variable));
    }
    const types = fn.arguments.map(({ type }) => type);
    fn.functionType = lifter.module.types.function(fn.functionType.result, types);
  }

  declaredArguments(kernel: Id): DeclaredArguments {
    const parameters = this.kernels.get(kernel)?.parameters ?? [];
    const types = parameters.map(
      ({ sourceType, type, byValue }) => sourceType ?? sourceTypeName(byValue ?? type, false),
    );
    return { types, qualifiers: [], struct: (index) => parameters[index].struct };
  }

  /** The other modes only ask for what a kernel has anyway, or allow what it may do without. */
  liftExecutionModes(id: Id): void {
    const { spirv, module, values } = this.lifter;
    const fn = values[id] as IrFunction;
    const entry = this.launch?.reflection.entryPoints.find(({ name }) => name === fn.name);
    const attach = (kind: string, numbers: readonly number[] | undefined): void => {
      if (numbers) fn.metadata.set(kind, metadataNode(numbers.map((number) => module.constants.i32(number))));
    };
    attach('reqd_work_group_size', entry?.abi ? entry.workGroupSize : this.workGroupSizeOf(id));
    attach('intel_reqd_sub_group_size', entry?.subGroupSize ? [entry.subGroupSize] : undefined);
    for (const at of this.lifter.all(Op.ExecutionMode)) {
      const [target, mode, width] = spirv.operands(at);
      if (target !== id || (mode !== ExecutionMode.DenormFlushToZero && mode !== ExecutionMode.RoundingModeRTZ))
        continue;
      const node = metadataNode([fn, module.constants.i32(mode), module.constants.i32(width)]);
      module.namedMetadata.set('spirv.ExecutionMode', [
        ...(module.namedMetadata.get('spirv.ExecutionMode') ?? []),
        node,
      ]);
    }
  }

  bodyOf(fn: IrFunction, globalsEnd: number, start: number): ShaderBody {
    return new ShaderBody(this, fn, globalsEnd, start);
  }

  private interfaceOf(id: Id, { name }: IrFunction): KernelInterface {
    const { lifter, launch } = this;
    const usage = this.usages.get(id) as Usage;
    const entry = launch?.reflection.entryPoints.find((each) => each.name === name);
    const kernel =
      launch && entry?.abi
        ? new KernelAbiInterface(lifter, launch, entry, entry.abi, usage)
        : new Descriptors(lifter, usage);
    if (entry?.abi) this.abis.set(id, entry.abi);
    this.kernels.set(id, kernel);
    return kernel;
  }

  /** A constant that is decorated as WorkgroupSize overrides every execution mode. */
  private workGroupSizeOf(kernel: Id): number[] | undefined {
    const { lifter } = this;
    const { spirv, annotations } = lifter;
    const fixed = (ids: Uint32Array): number[] => Array.from(ids, (id) => lifter.integer(id));
    for (const id of annotations.decorations.keys()) {
      const isSize = annotations.value(id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
      if (isSize && spirv.opcodeOf(id) !== Op.Variable) return fixed(spirv.operands(spirv.definition(id)));
    }
    for (const at of [...lifter.all(Op.ExecutionMode), ...lifter.all(Op.ExecutionModeId)]) {
      const [target, mode] = spirv.operands(at);
      if (target === kernel && mode === ExecutionMode.LocalSize) return [...spirv.operands(at).subarray(2)];
      if (target === kernel && mode === ExecutionMode.LocalSizeId) return fixed(spirv.operands(at).subarray(2));
    }
    return undefined;
  }
}
