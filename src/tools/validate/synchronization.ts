// Scopes, memory semantics, atomics, barriers and group operations.
import {
  Capability,
  GroupOperation,
  MemoryModel,
  MemorySemantics,
  Op,
  OpClass,
  OperandKind,
  Scope,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import {
  ANY,
  all,
  BOOL,
  BOOLS,
  bits,
  type Constraint,
  either,
  FLOAT,
  FLOATS,
  INT,
  INT32,
  INTS,
  is,
  lanes,
  NUMBERS,
  ofKind,
  POINTER,
  PRIMITIVES,
  pointeeOf,
  pointerTo,
  SAME,
  SIZE,
  signature,
  UINTS,
} from './constraints.ts';
import type { Context, Rule, Rules } from './context.ts';
import { checkEnumerant } from './requirements.ts';

const ORDERINGS =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent;
const VULKAN_MEMORIES =
  MemorySemantics.UniformMemory |
  MemorySemantics.WorkgroupMemory |
  MemorySemantics.ImageMemory |
  MemorySemantics.OutputMemory;
const NEEDS_CAPABILITY =
  MemorySemantics.UniformMemory |
  MemorySemantics.OutputMemory |
  MemorySemantics.MakeAvailable |
  MemorySemantics.MakeVisible |
  MemorySemantics.Volatile;

const NO_ATOMICS: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.PushConstant,
];

/** The operand's value, unless it is computed or specialized, which only kernels may do. */
function constantOperand(context: Context, at: number, position: number, what: string): number | undefined {
  const id = context.words[position];
  const type = context.typeAt(position);
  if (type.op !== Op.TypeInt || type.width !== 32) context.fail(at, `the ${what} %${id} must be a 32-bit integer`);
  const value = context.integerValue(id);
  const maySpecialize = context.has(Capability.CooperativeMatrixNV) || context.has(Capability.CooperativeMatrixKHR);
  if (value === undefined && context.has(Capability.Shader) && !maySpecialize)
    context.fail(at, `in a shader the ${what} must be an OpConstant`);
  return value === undefined ? undefined : value >>> 0;
}

function checkScope(context: Context, at: number, position: number): void {
  const scope = constantOperand(context, at, position, 'scope');
  if (scope === undefined) return;
  checkEnumerant(context, at, OperandKind.Scope, scope);
  const entry = instructionOf(context.module.opcode(at));
  const isNonUniform = entry.class === OpClass.NonUniform;
  const isExecution = isNonUniform || (entry.value === Op.ControlBarrier && position === at + 1);
  if (isExecution && (isNonUniform || context.isVulkan) && scope !== Scope.Subgroup && scope !== Scope.Workgroup) {
    context.fail(at, 'the execution scope must be Workgroup or Subgroup');
  }
  if (context.isVulkan && (scope === Scope.CrossDevice || (isNonUniform && scope !== Scope.Subgroup))) {
    context.fail(at, `Vulkan does not allow scope ${context.enumerantName(OperandKind.Scope, scope)} here`);
  }
  const needsDeviceScope =
    scope === Scope.Device && context.memoryModel === MemoryModel.Vulkan && entry.value !== Op.ReadClockKHR;
  if (needsDeviceScope && !context.has(Capability.VulkanMemoryModelDeviceScope)) {
    context.fail(at, 'Device scope in the Vulkan memory model needs capability VulkanMemoryModelDeviceScope');
  }
}

function checkVulkanSemantics(context: Context, at: number, mask: number): void {
  const op = context.module.opcode(at);
  const ordering = mask & ORDERINGS;
  const barred =
    op === Op.AtomicLoad ? MemorySemantics.Acquire : op === Op.AtomicStore ? MemorySemantics.Release : ordering;
  if (ordering === MemorySemantics.SequentiallyConsistent)
    context.fail(at, 'Vulkan has no SequentiallyConsistent ordering');
  if (ordering !== 0 && ordering !== barred) context.fail(at, 'a load can only acquire, and a store only release');
  if (op === Op.MemoryBarrier && ordering === 0) context.fail(at, 'in Vulkan a memory barrier needs an ordering');
  if ((ordering === 0) !== ((mask & VULKAN_MEMORIES) === 0)) {
    context.fail(at, 'in Vulkan memory semantics have both an ordering and a storage class, or neither');
  }
}

function checkSemantics(context: Context, at: number, position: number): void {
  const mask = constantOperand(context, at, position, 'memory semantics');
  if (mask === undefined) return;
  const ordering = mask & ORDERINGS;
  if (ordering & (ordering - 1)) context.fail(at, 'memory semantics have at most one ordering');
  if (mask & NEEDS_CAPABILITY) checkEnumerant(context, at, OperandKind.MemorySemantics, mask & NEEDS_CAPABILITY);
  const releases = ordering === MemorySemantics.Release || ordering === MemorySemantics.AcquireRelease;
  const acquires = ordering === MemorySemantics.Acquire || ordering === MemorySemantics.AcquireRelease;
  if ((mask & MemorySemantics.MakeAvailable && !releases) || (mask & MemorySemantics.MakeVisible && !acquires)) {
    context.fail(at, 'MakeAvailable needs a release, and MakeVisible an acquire');
  }
  const isUnequal = context.module.kinds[position - 1] === OperandKind.IdMemorySemantics;
  if (isUnequal && releases) context.fail(at, 'the semantics for an unequal comparison cannot release');
  const op = context.module.opcode(at);
  if (op === Op.AtomicLoad ? releases : acquires && (op === Op.AtomicStore || op === Op.AtomicFlagClear)) {
    context.fail(at, 'a load cannot release, nor a store acquire');
  }
  if (context.isVulkan) checkVulkanSemantics(context, at, mask);
}

/** For any instruction that has such operands. */
export function checkScopesAndSemantics(context: Context, at: number): void {
  const { kinds } = context.module;
  for (let position = at + 1, end = context.module.end(at); position < end; position++) {
    if (kinds[position] === OperandKind.IdScope) checkScope(context, at, position);
    else if (kinds[position] === OperandKind.IdMemorySemantics) checkSemantics(context, at, position);
  }
}

const FLOAT_ATOMICS: Readonly<Record<number, readonly [add: Capability, minMax: Capability]>> = {
  16: [Capability.AtomicFloat16AddEXT, Capability.AtomicFloat16MinMaxEXT],
  32: [Capability.AtomicFloat32AddEXT, Capability.AtomicFloat32MinMaxEXT],
  64: [Capability.AtomicFloat64AddEXT, Capability.AtomicFloat64MinMaxEXT],
};

function checkAtomicTarget(context: Context, at: number): void {
  const op = context.module.opcode(at);
  const { storage } = context.typeAt(context.module.firstOperand(at));
  const value = op === Op.AtomicStore ? context.typeAt(at + 4) : context.resultType(at);
  const isPrivate = storage === StorageClass.Function && context.has(Capability.Shader);
  if (isPrivate || NO_ATOMICS.includes(storage))
    context.fail(at, `there are no atomics in ${context.storageName(storage)}`);
  const isFloatArithmetic = op >= Op.AtomicFMinEXT && value.op === Op.TypeFloat;
  const wide = value.op === Op.TypeInt && value.width === 64 ? Capability.Int64Atomics : undefined;
  const needed = isFloatArithmetic ? FLOAT_ATOMICS[value.width]?.[op === Op.AtomicFAddEXT ? 0 : 1] : wide;
  if (needed !== undefined && !context.has(needed)) {
    context.fail(at, `this atomic needs capability ${context.enumerantName(OperandKind.Capability, needed)}`);
  }
}

function atomic(value: Constraint, ...rest: Constraint[]): Rule {
  return signature(all(value, pointeeOf(0)), POINTER, ANY, ANY, ...rest);
}

function checkCluster(context: Context, at: number): void {
  const { length, 1: operation, 3: size } = context.module.operands(at);
  if (operation !== GroupOperation.ClusteredReduce) return;
  if (length < 4 || !context.isConstant(size)) context.fail(at, 'ClusteredReduce needs a constant cluster size');
}

const NUMBER = either(INT, FLOAT);
const BALLOT = all(UINTS, bits(32), lanes(4));
const UINT = all(INT, UINTS);
const EVENT = ofKind(Op.TypeEvent, 'an event');
const COPY_SOURCE = is(
  'a pointer to the same type in the other of Workgroup and CrossWorkgroup',
  (source, _, context, first) => {
    const target = context.typeAt(first + 1);
    const classes = [source.storage, target.storage];
    return (
      source.isPointer &&
      target.pointsTo(source.element) &&
      classes.includes(StorageClass.Workgroup) &&
      classes.includes(StorageClass.CrossWorkgroup)
    );
  },
);

const INTEGER_UPDATES: readonly Op[] = [
  Op.AtomicIIncrement,
  Op.AtomicIDecrement,
  Op.AtomicIAdd,
  Op.AtomicISub,
  Op.AtomicSMin,
  Op.AtomicUMin,
  Op.AtomicSMax,
  Op.AtomicUMax,
  Op.AtomicAnd,
  Op.AtomicOr,
  Op.AtomicXor,
];
const FLOAT_UPDATES: readonly Op[] = [Op.AtomicFAddEXT, Op.AtomicFMinEXT, Op.AtomicFMaxEXT];
const EXCHANGES: readonly Op[] = [Op.AtomicCompareExchange, Op.AtomicCompareExchangeWeak];
const INTEGER_REDUCTIONS: readonly Op[] = [
  Op.GroupNonUniformIAdd,
  Op.GroupNonUniformIMul,
  Op.GroupNonUniformSMin,
  Op.GroupNonUniformUMin,
  Op.GroupNonUniformSMax,
  Op.GroupNonUniformUMax,
  Op.GroupNonUniformBitwiseAnd,
  Op.GroupNonUniformBitwiseOr,
  Op.GroupNonUniformBitwiseXor,
  Op.GroupIAdd,
  Op.GroupUMin,
  Op.GroupSMin,
  Op.GroupUMax,
  Op.GroupSMax,
];
const FLOAT_REDUCTIONS: readonly Op[] = [
  Op.GroupNonUniformFAdd,
  Op.GroupNonUniformFMul,
  Op.GroupNonUniformFMin,
  Op.GroupNonUniformFMax,
  Op.GroupFAdd,
  Op.GroupFMin,
  Op.GroupFMax,
];
const LOGICAL_REDUCTIONS: readonly Op[] = [
  Op.GroupNonUniformLogicalAnd,
  Op.GroupNonUniformLogicalOr,
  Op.GroupNonUniformLogicalXor,
];

export const SYNCHRONIZATION_RULES: Rules = [
  [[Op.AtomicLoad, Op.AtomicExchange], atomic(NUMBERS, SAME)],
  [[Op.AtomicStore], signature(ANY, POINTER, ANY, ANY, all(NUMBER, pointeeOf(0)))],
  [INTEGER_UPDATES, atomic(INT, SAME)],
  [FLOAT_UPDATES, atomic(FLOATS, SAME)],
  [EXCHANGES, atomic(INT, ANY, SAME, SAME)],
  [[Op.AtomicFlagTestAndSet], signature(BOOL, pointerTo(INT32))],
  [[Op.AtomicFlagClear], signature(ANY, pointerTo(INT32))],
  [
    [Op.AtomicLoad, Op.AtomicStore, Op.AtomicExchange, ...INTEGER_UPDATES, ...FLOAT_UPDATES, ...EXCHANGES],
    checkAtomicTarget,
  ],

  [[Op.ReadClockKHR], signature(all(UINTS, either(all(bits(64), lanes(1)), all(bits(32), lanes(2)))))],
  [[Op.GroupAsyncCopy], signature(EVENT, ANY, pointerTo(NUMBERS), COPY_SOURCE, SIZE, SIZE, EVENT)],
  [[Op.GroupWaitEvents], signature(ANY, ANY, INT32, pointerTo(EVENT))],
  [
    [Op.GroupAll, Op.GroupAny, Op.GroupNonUniformAll, Op.GroupNonUniformAny, Op.GroupNonUniformElect],
    signature(BOOL, ANY, BOOL),
  ],
  [[Op.GroupBroadcast], signature(PRIMITIVES, ANY, SAME, all(INTS, lanes(1, 2, 3)))],
  [[Op.GroupNonUniformAllEqual], signature(BOOL, ANY, PRIMITIVES)],
  [
    [
      Op.GroupNonUniformBroadcast,
      Op.GroupNonUniformBroadcastFirst,
      Op.GroupNonUniformShuffle,
      Op.GroupNonUniformShuffleXor,
      Op.GroupNonUniformShuffleUp,
      Op.GroupNonUniformShuffleDown,
      Op.GroupNonUniformQuadBroadcast,
      Op.GroupNonUniformQuadSwap,
      Op.GroupNonUniformRotateKHR,
    ],
    signature(PRIMITIVES, ANY, SAME, UINT),
  ],
  [[Op.GroupNonUniformBallot], signature(BALLOT, ANY, BOOL)],
  [[Op.GroupNonUniformInverseBallot, Op.GroupNonUniformBallotBitExtract], signature(BOOL, ANY, BALLOT, UINT)],
  [[Op.GroupNonUniformBallotBitCount], signature(UINT, ANY, ANY, BALLOT)],
  [[Op.GroupNonUniformBallotFindLSB, Op.GroupNonUniformBallotFindMSB], signature(UINT, ANY, BALLOT)],
  [INTEGER_REDUCTIONS, signature(INTS, ANY, ANY, SAME, INTS)],
  [FLOAT_REDUCTIONS, signature(FLOATS, ANY, ANY, SAME, INTS)],
  [LOGICAL_REDUCTIONS, signature(BOOLS, ANY, ANY, SAME, INTS)],
  [[...INTEGER_REDUCTIONS, ...FLOAT_REDUCTIONS, ...LOGICAL_REDUCTIONS], checkCluster],
];
