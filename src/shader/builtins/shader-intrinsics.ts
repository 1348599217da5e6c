// The `llvm.spv.*` intrinsics of LLVM's own shader flavour, as canonical instructions.
import type { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, GlslStd, GroupOperation, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { separateBufferPointers } from './resource-pointers.ts';
import { Bindings } from './shader-bindings.ts';
import { Resources } from './shader-resources.ts';
import { buildBarrier } from './work-groups.ts';

type Lowering = (builder: Builder, args: Value[], type: Type) => Value | null;

const PREFIX = 'llvm.spv.';
/** The one that clang writes as a plain function. */
const LANE_INDEX = '__hlsl_wave_get_lane_index';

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

const packedDot =
  (isSigned: boolean): Lowering =>
  (builder, [sum, ...packed], type) => {
    const { types } = builder;
    const factors = packed.map((word) =>
      builder.resize(builder.bitcast(word, types.vector(types.i8, 4)), types.vector(type, 4), isSigned),
    );
    return builder.add(sum, integerDot(builder, factors, type) as Value);
  };

/** The instructions take 32 bits only. */
const findBit =
  (instruction: GlslStd): Lowering =>
  (builder, [value], type) => {
    if (scalarBits(value.type) > 32) unsupported('a shader can search only 32 bits for a set one');
    return glsl(instruction)(builder, [builder.resize(value, type, instruction === GlslStd.FindSMsb)], type);
  };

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
  'wave.ballot': wave(Op.GroupNonUniformBallot),
  'wave.active.countbits': (builder, args, type) => {
    const ballot = wave(Op.GroupNonUniformBallot)(builder, args, builder.types.vector(type, 4)) as Value;
    return builder.spirv(Op.GroupNonUniformBallotBitCount, type, [Scope.Subgroup, GroupOperation.Reduce, ballot]);
  },
  'resource.nonuniformindex': (_, [index]) => index,
  'dot4add.i8packed': packedDot(true),
  'dot4add.u8packed': packedDot(false),
  firstbitlow: findBit(GlslStd.FindILsb),
  firstbitshigh: findBit(GlslStd.FindSMsb),
  firstbituhigh: findBit(GlslStd.FindUMsb),
  sign: (builder, [value], type) => {
    const isFloat = scalarOf(value.type).kind === 'float';
    const sign = builder.emit(Opcode.GlslStd, value.type, [value], isFloat ? GlslStd.FSign : GlslStd.SSign);
    return isFloat ? builder.cast(Opcode.FPToSI, sign, type) : builder.resize(sign, type, true);
  },
  unpackhalf2x16: glsl(GlslStd.UnpackHalf2x16),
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
  if (name === LANE_INDEX) return 'subgroup.local.invocation.id';
  if (!name?.startsWith(PREFIX)) return undefined;
  return name.slice(PREFIX.length).replace(/\.((v\d+)?[if]\d+|p\d+|tspirv)([._].*)?$/, '');
}

export function hasShaderIntrinsics({ functions }: Module): boolean {
  return functions.some(({ name }) => name.startsWith(PREFIX) || name === LANE_INDEX);
}

export function lowerShaderIntrinsics(program: ShaderModule, { fn }: Kernel): void {
  const bindings = new Bindings(program);
  const resources = new Resources(program, bindings);
  rewriteFunction(
    program.module,
    fn,
    (instruction) => void bindings.request(instruction, intrinsicName(instruction) ?? ''),
  );
  if (program.module.problems.length > 0) return;
  bindings.assign();
  resources.numberHandles(fn);
  rewriteFunction(program.module, fn, (instruction, builder) => {
    if (instruction.op === Opcode.Load || instruction.op === Opcode.Store)
      return resources.access(instruction, builder);
    const name = intrinsicName(instruction);
    if (name === undefined) return undefined;
    const args = callArguments(instruction);
    if (name.startsWith('resource.getdimensions.')) return resources.dimensions(instruction, builder);
    if (name === 'resource.updatecounter') return resources.updateCounter(instruction, builder);
    if (name === 'resource.getpointer') return resources.pointer(instruction, builder);
    if (name === 'resource.load.typedbuffer' || name === 'resource.store.typedbuffer') {
      return resources.texel(builder, args[0], args[1], instruction.type, args[2]);
    }
    if (!Object.hasOwn(INTRINSICS, name)) unsupported(`the shader intrinsic ${PREFIX}${name} is not supported`);
    const types = [...args, ...(instruction.type.kind === 'void' ? [] : [instruction])].map(({ type }) => type);
    if (types.some((type) => scalarBits(type) === 0 || scalarBits(type) > 64))
      unsupported('the arguments do not fit this intrinsic');
    program.module.doubts.push({ becomes: 'Op', global: fn });
    return INTRINSICS[name](builder, args, instruction.type);
  });
  resources.resolveConstantMembers(fn);
  separateBufferPointers(program.module, fn);
  forEachInstruction(fn, (instruction) => {
    if (!instruction.operands.some((operand) => resources.isTexelPointer(operand))) return;
    const message = 'a pointer into an image can only be loaded from or stored to';
    program.module.problems.push({ message, global: fn, instruction });
  });
}
