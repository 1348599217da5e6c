// The `llvm.spv.*` intrinsics of LLVM's own shader flavour, as canonical instructions and bound variables.
import type { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, laneCount, scalarOf, type TargetType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import {
  BuiltIn,
  GlslStd,
  GroupOperation,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { bytesOfConstant } from '../constant-bytes.ts';
import { bindAt, type Kernel, type Program, ShaderSpace } from '../program.ts';
import { buildBarrier } from './work-groups.ts';

type Lowering = (builder: Builder, args: Value[], type: Type) => Value | null;

const PREFIX = 'llvm.spv.';

const variable =
  (builtIn: BuiltIn): Lowering =>
  (builder, [axis], type) => {
    if (!axis) return builder.emit(Opcode.BuiltIn, type, [], builtIn);
    return builder.emit(Opcode.ExtractElement, type, [
      builder.emit(Opcode.BuiltIn, builder.types.vector(type, 3), [], builtIn),
      axis,
    ]);
  };

const glsl =
  (instruction: GlslStd): Lowering =>
  (builder, args, type) =>
    builder.emit(Opcode.GlslStd, type, args, instruction);

const wave =
  (integerOp: Op, floatOp = integerOp, ...literals: number[]): Lowering =>
  (builder, args, type) =>
    builder.spirv(scalarOf(type).kind === 'float' ? floatOp : integerOp, type, [Scope.Subgroup, ...literals, ...args]);

const acrossLanes =
  (op: Op): Lowering =>
  (builder, [value], type) =>
    value.type === type ? value : builder.spirv(op, type, [value]);

const integerDot: Lowering = (builder, [left, right]) =>
  builder.members(builder.mul(left, right)).reduce((sum, product) => builder.add(sum, product));

const barrier =
  (storage: number): Lowering =>
  (builder) => {
    buildBarrier(builder, storage);
    return null;
  };

const INTRINSICS: Readonly<Record<string, Lowering>> = {
  'thread.id': variable(BuiltIn.GlobalInvocationId),
  'group.id': variable(BuiltIn.WorkgroupId),
  'thread.id.in.group': variable(BuiltIn.LocalInvocationId),
  'flattened.thread.id.in.group': variable(BuiltIn.LocalInvocationIndex),
  'num.workgroups': variable(BuiltIn.NumWorkgroups),
  'workgroup.size': variable(BuiltIn.WorkgroupSize),
  'global.size': variable(BuiltIn.GlobalSize),
  'global.offset': variable(BuiltIn.GlobalOffset),
  'subgroup.size': variable(BuiltIn.SubgroupSize),
  'subgroup.max.size': variable(BuiltIn.SubgroupMaxSize),
  'num.subgroups': variable(BuiltIn.NumSubgroups),
  'subgroup.id': variable(BuiltIn.SubgroupId),
  'subgroup.local.invocation.id': variable(BuiltIn.SubgroupLocalInvocationId),
  'wave.get.lane.count': variable(BuiltIn.SubgroupSize),
  'group.memory.barrier.with.group.sync': barrier(MemorySemantics.WorkgroupMemory),
  'device.memory.barrier.with.group.sync': barrier(MemorySemantics.UniformMemory | MemorySemantics.ImageMemory),
  'all.memory.barrier.with.group.sync': barrier(
    MemorySemantics.WorkgroupMemory | MemorySemantics.UniformMemory | MemorySemantics.ImageMemory,
  ),
  'wave.is.first.lane': wave(Op.GroupNonUniformElect),
  'wave.all': wave(Op.GroupNonUniformAll),
  'wave.any': wave(Op.GroupNonUniformAny),
  'wave.readlane': wave(Op.GroupNonUniformShuffle),
  'wave.reduce.sum': wave(Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd, GroupOperation.Reduce),
  'wave.reduce.max': wave(Op.GroupNonUniformSMax, Op.GroupNonUniformFMax, GroupOperation.Reduce),
  'wave.reduce.umax': wave(Op.GroupNonUniformUMax, Op.GroupNonUniformFMax, GroupOperation.Reduce),
  'wave.reduce.min': wave(Op.GroupNonUniformSMin, Op.GroupNonUniformFMin, GroupOperation.Reduce),
  'wave.reduce.umin': wave(Op.GroupNonUniformUMin, Op.GroupNonUniformFMin, GroupOperation.Reduce),
  all: acrossLanes(Op.All),
  any: acrossLanes(Op.Any),
  fdot: (builder, args, type) => builder.spirv(Op.Dot, type, args),
  sdot: integerDot,
  udot: integerDot,
  isnan: (builder, args, type) => builder.spirv(Op.IsNan, type, args),
  isinf: (builder, args, type) => builder.spirv(Op.IsInf, type, args),
  saturate: (builder, [value], type) =>
    glsl(GlslStd.NClamp)(builder, [value, builder.constants.of(type, 0), builder.constants.of(type, 1)], type),
  cross: glsl(GlslStd.Cross),
  degrees: glsl(GlslStd.Degrees),
  distance: glsl(GlslStd.Distance),
  faceforward: glsl(GlslStd.FaceForward),
  frac: glsl(GlslStd.Fract),
  length: glsl(GlslStd.Length),
  lerp: glsl(GlslStd.FMix),
  nclamp: glsl(GlslStd.NClamp),
  normalize: glsl(GlslStd.Normalize),
  radians: glsl(GlslStd.Radians),
  reflect: glsl(GlslStd.Reflect),
  refract: glsl(GlslStd.Refract),
  rsqrt: glsl(GlslStd.InverseSqrt),
  sclamp: glsl(GlslStd.SClamp),
  smoothstep: glsl(GlslStd.SmoothStep),
  step: glsl(GlslStd.Step),
  uclamp: glsl(GlslStd.UClamp),
};

/** Without the prefix, and without the types that LLVM appends. */
function intrinsicName(instruction: Instruction): string | undefined {
  const name = calledFunction(instruction)?.name;
  if (!name?.startsWith(PREFIX)) return undefined;
  return name.slice(PREFIX.length).replace(/\.((v\d+)?[if]\d+|p\d+|tspirv)([._].*)?$/, '');
}

class Resources {
  private readonly program: Program;
  private readonly variables = new Map<string, GlobalVariable>();
  /** What each dropped call stood for: a resource's variable, and for a pointer into an image, the texel's index. */
  private readonly handles = new Map<Value, { readonly variable: GlobalVariable; readonly index?: Value }>();

  constructor(program: Program) {
    this.program = program;
  }

  bind(call: Instruction): null {
    const { module } = this.program;
    const args = callArguments(call);
    const [set, binding, count] = args.map((value) => (value.kind === 'int' ? value.signed : -1));
    if (set < 0 || binding < 0 || count !== 1) unsupported('only a single resource at a constant binding is supported');
    const type = call.type as TargetType;
    const isBuffer = type.name === 'spirv.VulkanBuffer' && type.types.length === 1;
    if (!isBuffer && !/^spirv\.(Signed)?Image$/.test(type.name)) unsupported('a resource must be a buffer or an image');
    const key = `${set} ${binding} ${type.id}`;
    if (!this.variables.has(key)) {
      const label = args[args.length - 1];
      const text =
        label.kind === 'variable' && label.initializer ? bytesOfConstant(label.initializer, module.layout) : undefined;
      const name = new TextDecoder().decode(text).split('\0')[0];
      const bufferSpace = type.literals[0] === StorageClass.Uniform ? ShaderSpace.Uniform : ShaderSpace.StorageBuffer;
      const made = this.program.addVariable(
        name,
        isBuffer ? bufferSpace : AddressSpace.Constant,
        isBuffer ? type.types[0] : type,
      );
      this.variables.set(key, bindAt(made, set, binding));
    }
    this.handles.set(call, { variable: this.variables.get(key) as GlobalVariable });
    return null;
  }

  pointer(call: Instruction, builder: Builder): Value | null {
    const [handle, index] = callArguments(call);
    const variable = this.variableOf(handle);
    if (variable.type.addressSpace === AddressSpace.Constant) {
      this.handles.set(call, { variable, index });
      return null;
    }
    return builder.gep(variable.valueType, variable, index ? [0, index] : [0]);
  }

  /** A load or store through a pointer into an image. */
  access({ op, operands, type }: Instruction, builder: Builder): Value | null | undefined {
    const { variable, index } = this.handles.get(operands[op === Opcode.Load ? 0 : 1]) ?? {};
    if (!variable || !index) return undefined;
    return this.texel(builder, variable, index, type, op === Opcode.Store ? operands[0] : undefined);
  }

  /** Writes the value, or without one reads. An image always moves four lanes. */
  texel(builder: Builder, variable: GlobalVariable, index: Value, type: Type, value?: Value): Value | null {
    const image = builder.load(variable.valueType, variable);
    const four = builder.types.vector(scalarOf(value?.type ?? type), 4);
    if (value) {
      const lanes = builder.members(value);
      builder.spirv(Op.ImageWrite, type, [
        image,
        index,
        builder.compose(
          four,
          [0, 1, 2, 3].map((lane) => lanes[lane] ?? lanes[0]),
        ),
      ]);
      return null;
    }
    const isSampled = (variable.valueType as TargetType).literals[4] === 1;
    const read = builder.spirv(isSampled ? Op.ImageFetch : Op.ImageRead, four, [image, index]);
    return builder.compose(type, builder.members(read).slice(0, laneCount(type)));
  }

  variableOf(handle: Value): GlobalVariable {
    return this.handles.get(handle)?.variable ?? unsupported('a resource must be used straight from its binding');
  }
}

export function lowerShaderIntrinsics(program: Program, { fn }: Kernel): void {
  if (!program.module.functions.some(({ name }) => name.startsWith(PREFIX))) return;
  const resources = new Resources(program);
  rewriteFunction(program.module, fn, (instruction, builder) => {
    if (instruction.op === Opcode.Load || instruction.op === Opcode.Store)
      return resources.access(instruction, builder);
    const name = intrinsicName(instruction);
    if (name === undefined) return undefined;
    const args = callArguments(instruction);
    if (name === 'resource.handlefrombinding') return resources.bind(instruction);
    if (name === 'resource.getpointer') return resources.pointer(instruction, builder);
    if (name === 'resource.load.typedbuffer' || name === 'resource.store.typedbuffer') {
      return resources.texel(builder, resources.variableOf(args[0]), args[1], instruction.type, args[2]);
    }
    if (!Object.hasOwn(INTRINSICS, name)) unsupported(`the shader intrinsic ${PREFIX}${name} is not supported`);
    return INTRINSICS[name](builder, args, instruction.type);
  });
}
