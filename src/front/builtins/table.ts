// The builtin functions of OpenCL C and the SPIR-V that each stands for. Importing looks a row up by name, lifting by
// opcode. A row's form says how arguments become operands.
import { BuiltIn, GroupOperation, Op, OpenClStd, Scope, StorageClass } from '../../spirv/enums.generated.ts';
import { OPENCL_STD } from '../../spirv/grammar.ts';
import { MemoryOrder } from './memory-model.ts';

export type Form =
  /** An instruction of OpenCL.std on the same arguments. */
  | 'extended'
  /** A core instruction on the row's constants, and then the arguments. */
  | 'core'
  /** The opcode is a BuiltIn. The constant is the result for a dimension past the third. */
  | 'workItem'
  | 'anyAll'
  | 'dot'
  | 'convert'
  | 'vectorMemory'
  | 'barrier'
  | 'fence'
  | 'legacyAtomic'
  | 'atomic'
  | 'readImage'
  | 'writeImage'
  | 'imageSize'
  | 'imageQuery'
  | 'sampler'
  | 'addressCast'
  | 'getFence'
  | 'broadcast'
  | 'asyncCopy'
  | 'blockAccess'
  | 'ndRange'
  | 'enqueue'
  | 'kernelQuery';

export interface Builtin {
  readonly name: string;
  readonly form: Form;
  /** The opcode, by the type of the first argument. */
  readonly signed: number;
  readonly unsigned: number;
  readonly float: number;
  readonly constants: readonly number[];
}

/** In a row, where OpenCL C has no overload for the type. */
export const NO_OPCODE = -1;

/** One opcode for every type, or those for signed, unsigned and float. */
type Opcodes = number | readonly [signed: number, unsigned: number, float: number];

function row(name: string, form: Form, opcodes: Opcodes, constants: readonly number[] = []): Builtin {
  const [signed, unsigned, float] = typeof opcodes === 'number' ? [opcodes, opcodes, opcodes] : opcodes;
  return { name, form, signed, unsigned, float, constants };
}

function rows(form: Form, opcodes: Record<string, Opcodes>, constants: readonly number[] = [], prefix = ''): Builtin[] {
  return Object.entries(opcodes).map(([name, opcode]) => row(prefix + name, form, opcode, constants));
}

function workItemRows(): Builtin[] {
  const ids = {
    work_dim: BuiltIn.WorkDim,
    global_id: BuiltIn.GlobalInvocationId,
    local_id: BuiltIn.LocalInvocationId,
    group_id: BuiltIn.WorkgroupId,
    global_offset: BuiltIn.GlobalOffset,
    global_linear_id: BuiltIn.GlobalLinearId,
    local_linear_id: BuiltIn.LocalInvocationIndex,
    sub_group_size: BuiltIn.SubgroupSize,
    max_sub_group_size: BuiltIn.SubgroupMaxSize,
    num_sub_groups: BuiltIn.NumSubgroups,
    enqueued_num_sub_groups: BuiltIn.NumEnqueuedSubgroups,
    sub_group_id: BuiltIn.SubgroupId,
    sub_group_local_id: BuiltIn.SubgroupLocalInvocationId,
    sub_group_eq_mask: BuiltIn.SubgroupEqMask,
    sub_group_ge_mask: BuiltIn.SubgroupGeMask,
    sub_group_gt_mask: BuiltIn.SubgroupGtMask,
    sub_group_le_mask: BuiltIn.SubgroupLeMask,
    sub_group_lt_mask: BuiltIn.SubgroupLtMask,
  };
  const sizes = {
    global_size: BuiltIn.GlobalSize,
    local_size: BuiltIn.WorkgroupSize,
    enqueued_local_size: BuiltIn.EnqueuedWorkgroupSize,
    num_groups: BuiltIn.NumWorkgroups,
  };
  return [...rows('workItem', ids, [0], 'get_'), ...rows('workItem', sizes, [1], 'get_')];
}

function valueRows(): Builtin[] {
  return [
    ...rows('core', {
      isequal: Op.FOrdEqual,
      isnotequal: Op.FUnordNotEqual,
      isgreater: Op.FOrdGreaterThan,
      isgreaterequal: Op.FOrdGreaterThanEqual,
      isless: Op.FOrdLessThan,
      islessequal: Op.FOrdLessThanEqual,
      islessgreater: Op.FOrdNotEqual,
      isordered: Op.Ordered,
      isunordered: Op.Unordered,
      isfinite: Op.IsFinite,
      isinf: Op.IsInf,
      isnan: Op.IsNan,
      isnormal: Op.IsNormal,
      signbit: Op.SignBitSet,
      bitfield_insert: Op.BitFieldInsert,
      bitfield_extract_signed: Op.BitFieldSExtract,
      bitfield_extract_unsigned: Op.BitFieldUExtract,
      bit_reverse: Op.BitReverse,
    }),
    ...rows('anyAll', { any: Op.Any, all: Op.All }),
    ...rows('dot', { dot: [Op.SDot, Op.UDot, Op.Dot], dot_acc_sat: [Op.SDotAccSat, Op.UDotAccSat, NO_OPCODE] }),
    ...rows('addressCast', { to_global: Op.GenericCastToPtrExplicit }, [StorageClass.CrossWorkgroup], '__'),
    ...rows('addressCast', { to_local: Op.GenericCastToPtrExplicit }, [StorageClass.Workgroup], '__'),
    ...rows('addressCast', { to_private: Op.GenericCastToPtrExplicit }, [StorageClass.Function], '__'),
    row('get_fence', 'getFence', Op.GenericPtrMemSemantics),
    ...Object.entries({ device: Scope.Device, work_group: Scope.Workgroup, sub_group: Scope.Subgroup }).flatMap(
      ([name, scope]) =>
        ['', 'hilo_'].map((hilo) => row(`clock_read_${hilo}${name}`, 'core', Op.ReadClockKHR, [scope])),
    ),
  ];
}

/** A barrier's constants are its execution scope and its order; a fence's, its order. */
function synchronizationRows(): Builtin[] {
  const arithmetic: Record<string, Opcodes> = {
    add: [Op.AtomicIAdd, Op.AtomicIAdd, Op.AtomicFAddEXT],
    sub: [Op.AtomicISub, Op.AtomicISub, Op.AtomicFAddEXT],
    min: [Op.AtomicSMin, Op.AtomicUMin, Op.AtomicFMinEXT],
    max: [Op.AtomicSMax, Op.AtomicUMax, Op.AtomicFMaxEXT],
    and: Op.AtomicAnd,
    or: Op.AtomicOr,
    xor: Op.AtomicXor,
  };
  const legacy = {
    ...arithmetic,
    xchg: Op.AtomicExchange,
    cmpxchg: Op.AtomicCompareExchange,
    inc: Op.AtomicIIncrement,
    dec: Op.AtomicIDecrement,
  };
  const others = {
    init: Op.Store,
    load: Op.AtomicLoad,
    store: Op.AtomicStore,
    exchange: Op.AtomicExchange,
    compare_exchange_strong: Op.AtomicCompareExchange,
    compare_exchange_weak: Op.AtomicCompareExchange,
    flag_test_and_set: Op.AtomicFlagTestAndSet,
    flag_clear: Op.AtomicFlagClear,
  };
  const { Acquire, Release, AcquireRelease, SequentiallyConsistent } = MemoryOrder;
  return [
    row('barrier', 'barrier', Op.ControlBarrier, [Scope.Workgroup, SequentiallyConsistent]),
    row('work_group_barrier', 'barrier', Op.ControlBarrier, [Scope.Workgroup, SequentiallyConsistent]),
    row('sub_group_barrier', 'barrier', Op.ControlBarrier, [Scope.Subgroup, SequentiallyConsistent]),
    row('intel_work_group_barrier_arrive', 'barrier', Op.ControlBarrierArriveINTEL, [Scope.Workgroup, Release]),
    row('intel_work_group_barrier_wait', 'barrier', Op.ControlBarrierWaitINTEL, [Scope.Workgroup, Acquire]),
    row('mem_fence', 'fence', Op.MemoryBarrier, [AcquireRelease]),
    row('read_mem_fence', 'fence', Op.MemoryBarrier, [Acquire]),
    row('write_mem_fence', 'fence', Op.MemoryBarrier, [Release]),
    row('atomic_work_item_fence', 'fence', Op.MemoryBarrier),
    ...rows('legacyAtomic', legacy, [], 'atomic_'),
    ...rows('legacyAtomic', legacy, [], 'atom_'),
    ...rows('atomic', arithmetic, [], 'atomic_fetch_'),
    ...rows('atomic', others, [], 'atomic_'),
  ];
}

/** What `get_image_channel_…` adds to SPIR-V's number. */
const FIRST_CHANNEL_ORDER = 0x10b0;
const FIRST_CHANNEL_TYPE = 0x10d0;

/** The constant of a size is its lane, and of another query what is added to it. */
function imageRows(): Builtin[] {
  return [
    ...['f', 'h', 'i', 'ui'].flatMap((texel) => [
      row(`read_image${texel}`, 'readImage', Op.ImageRead),
      row(`write_image${texel}`, 'writeImage', Op.ImageWrite),
    ]),
    ...['width', 'height', 'depth'].map((name, lane) =>
      row(`get_image_${name}`, 'imageSize', Op.ImageQuerySizeLod, [lane]),
    ),
    row('get_image_array_size', 'imageSize', Op.ImageQuerySizeLod, [-1]),
    row('get_image_dim', 'imageSize', Op.ImageQuerySizeLod),
    row('get_image_channel_order', 'imageQuery', Op.ImageQueryOrder, [FIRST_CHANNEL_ORDER]),
    row('get_image_channel_data_type', 'imageQuery', Op.ImageQueryFormat, [FIRST_CHANNEL_TYPE]),
    row('get_image_num_mip_levels', 'imageQuery', Op.ImageQueryLevels, [0]),
    row('get_image_num_samples', 'imageQuery', Op.ImageQuerySamples, [0]),
    row('__translate_sampler_initializer', 'sampler', Op.ConstantSampler),
  ];
}

const GROUP_OPERATIONS = [
  ['reduce_', GroupOperation.Reduce],
  ['scan_inclusive_', GroupOperation.InclusiveScan],
  ['scan_exclusive_', GroupOperation.ExclusiveScan],
] as const;

/** Those that work-groups and sub-groups share. */
function groupRows(prefix: string, scope: Scope): Builtin[] {
  const arithmetic: Record<string, Opcodes> = {
    add: [Op.GroupIAdd, Op.GroupIAdd, Op.GroupFAdd],
    min: [Op.GroupSMin, Op.GroupUMin, Op.GroupFMin],
    max: [Op.GroupSMax, Op.GroupUMax, Op.GroupFMax],
    mul: [Op.GroupIMulKHR, Op.GroupIMulKHR, Op.GroupFMulKHR],
    and: Op.GroupBitwiseAndKHR,
    or: Op.GroupBitwiseOrKHR,
    xor: Op.GroupBitwiseXorKHR,
    logical_and: Op.GroupLogicalAndKHR,
    logical_or: Op.GroupLogicalOrKHR,
    logical_xor: Op.GroupLogicalXorKHR,
  };
  const pipes = {
    reserve_read_pipe: Op.GroupReserveReadPipePackets,
    reserve_write_pipe: Op.GroupReserveWritePipePackets,
    commit_read_pipe: Op.GroupCommitReadPipe,
    commit_write_pipe: Op.GroupCommitWritePipe,
  };
  return [
    ...rows('core', { all: Op.GroupAll, any: Op.GroupAny }, [scope], prefix),
    row(`${prefix}broadcast`, 'broadcast', Op.GroupBroadcast, [scope]),
    ...GROUP_OPERATIONS.flatMap(([name, operation]) => rows('core', arithmetic, [scope, operation], prefix + name)),
    ...rows('core', pipes, [scope], `__${prefix}`),
  ];
}

function subgroupRows(): Builtin[] {
  const arithmetic: Record<string, Opcodes> = {
    add: [Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd],
    mul: [Op.GroupNonUniformIMul, Op.GroupNonUniformIMul, Op.GroupNonUniformFMul],
    min: [Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformFMin],
    max: [Op.GroupNonUniformSMax, Op.GroupNonUniformUMax, Op.GroupNonUniformFMax],
    and: Op.GroupNonUniformBitwiseAnd,
    or: Op.GroupNonUniformBitwiseOr,
    xor: Op.GroupNonUniformBitwiseXor,
    logical_and: Op.GroupNonUniformLogicalAnd,
    logical_or: Op.GroupNonUniformLogicalOr,
    logical_xor: Op.GroupNonUniformLogicalXor,
  };
  const others = {
    elect: Op.GroupNonUniformElect,
    non_uniform_all: Op.GroupNonUniformAll,
    non_uniform_any: Op.GroupNonUniformAny,
    non_uniform_all_equal: Op.GroupNonUniformAllEqual,
    non_uniform_broadcast: Op.GroupNonUniformBroadcast,
    broadcast_first: Op.GroupNonUniformBroadcastFirst,
    ballot: Op.GroupNonUniformBallot,
    inverse_ballot: Op.GroupNonUniformInverseBallot,
    ballot_bit_extract: Op.GroupNonUniformBallotBitExtract,
    ballot_find_lsb: Op.GroupNonUniformBallotFindLSB,
    ballot_find_msb: Op.GroupNonUniformBallotFindMSB,
    shuffle: Op.GroupNonUniformShuffle,
    shuffle_xor: Op.GroupNonUniformShuffleXor,
    shuffle_up: Op.GroupNonUniformShuffleUp,
    shuffle_down: Op.GroupNonUniformShuffleDown,
    rotate: Op.GroupNonUniformRotateKHR,
    clustered_rotate: Op.GroupNonUniformRotateKHR,
  };
  const intel = {
    shuffle: Op.SubgroupShuffleINTEL,
    shuffle_down: Op.SubgroupShuffleDownINTEL,
    shuffle_up: Op.SubgroupShuffleUpINTEL,
    shuffle_xor: Op.SubgroupShuffleXorINTEL,
  };
  return [
    ...rows('core', others, [Scope.Subgroup], 'sub_group_'),
    ...GROUP_OPERATIONS.flatMap(([name, operation]) =>
      rows('core', arithmetic, [Scope.Subgroup, operation], `sub_group_non_uniform_${name}`),
    ),
    ...rows('core', arithmetic, [Scope.Subgroup, GroupOperation.ClusteredReduce], 'sub_group_clustered_reduce_'),
    ...['bit_count', 'inclusive_scan', 'exclusive_scan'].map((name, operation) =>
      row(`sub_group_ballot_${name}`, 'core', Op.GroupNonUniformBallotBitCount, [Scope.Subgroup, operation]),
    ),
    ...rows('core', intel, [], 'intel_sub_group_'),
  ];
}

function queueRows(): Builtin[] {
  const pipes = {
    read_pipe_2: Op.ReadPipe,
    write_pipe_2: Op.WritePipe,
    read_pipe_4: Op.ReservedReadPipe,
    write_pipe_4: Op.ReservedWritePipe,
    read_pipe_2_bl: Op.ReadPipeBlockingINTEL,
    write_pipe_2_bl: Op.WritePipeBlockingINTEL,
    reserve_read_pipe: Op.ReserveReadPipePackets,
    reserve_write_pipe: Op.ReserveWritePipePackets,
    commit_read_pipe: Op.CommitReadPipe,
    commit_write_pipe: Op.CommitWritePipe,
    get_pipe_num_packets_ro: Op.GetNumPipePackets,
    get_pipe_num_packets_wo: Op.GetNumPipePackets,
    get_pipe_max_packets_ro: Op.GetMaxPipePackets,
    get_pipe_max_packets_wo: Op.GetMaxPipePackets,
  };
  const events = {
    is_valid_reserve_id: Op.IsValidReserveId,
    get_default_queue: Op.GetDefaultQueue,
    enqueue_marker: Op.EnqueueMarker,
    retain_event: Op.RetainEvent,
    release_event: Op.ReleaseEvent,
    create_user_event: Op.CreateUserEvent,
    is_valid_event: Op.IsValidEvent,
    set_user_event_status: Op.SetUserEventStatus,
    capture_event_profiling_info: Op.CaptureEventProfilingInfo,
  };
  const queries = {
    work_group_size_impl: Op.GetKernelWorkGroupSize,
    preferred_work_group_size_multiple_impl: Op.GetKernelPreferredWorkGroupSizeMultiple,
    max_sub_group_size_for_ndrange_impl: Op.GetKernelNDrangeMaxSubGroupSize,
    sub_group_count_for_ndrange_impl: Op.GetKernelNDrangeSubGroupCount,
  };
  return [
    ...rows('core', pipes, [], '__'),
    ...rows('core', events),
    ...rows('kernelQuery', queries, [], '__get_kernel_'),
    ...['basic', 'basic_events', 'varargs', 'events_varargs'].map((variant) =>
      row(`__enqueue_kernel_${variant}`, 'enqueue', Op.EnqueueKernel),
    ),
    ...[1, 2, 3].map((dimensions) => row(`ndrange_${dimensions}D`, 'ndRange', Op.BuildNDRange, [dimensions])),
    row('async_work_group_strided_copy', 'asyncCopy', Op.GroupAsyncCopy, [Scope.Workgroup]),
    row('async_work_group_copy', 'asyncCopy', Op.GroupAsyncCopy, [Scope.Workgroup]),
    row('wait_group_events', 'core', Op.GroupWaitEvents, [Scope.Workgroup]),
  ];
}

/** Families whose names carry types, widths or modes, which the form reads from the name. */
const FAMILIES: readonly (readonly [RegExp, Form, Opcodes])[] = [
  [/^convert_(u?(char|short|int|long)|half|float|double)\d*(_sat)?(_rt[ezpn])?$/, 'convert', Op.Nop],
  [/^v(load|store)(\d+|a?_half\d*(_rt[ezpn])?)$/, 'vectorMemory', Op.Nop],
  [/^dot_4x8packed_[su]{2}_u?int$/, 'dot', [Op.SDot, Op.UDot, NO_OPCODE]],
  [/^dot_acc_sat_4x8packed_[su]{2}_u?int$/, 'dot', [Op.SDotAccSat, Op.UDotAccSat, NO_OPCODE]],
  [/^intel_sub_group_block_read(_u[csil])?\d*$/, 'blockAccess', Op.SubgroupBlockReadINTEL],
  [/^intel_sub_group_block_write(_u[csil])?\d*$/, 'blockAccess', Op.SubgroupBlockWriteINTEL],
  [/^intel_convert_bfloat16\d*_as_ushort\d*$/, 'core', Op.ConvertFToBF16INTEL],
  [/^intel_convert_as_bfloat16\d*_float\d*$/, 'core', Op.ConvertBF16ToFINTEL],
];

/** Where OpenCL C overloads one name for integers and floats, and OpenCL.std does not. */
const FLOAT_OVERLOADS: ReadonlyMap<string, OpenClStd> = new Map([
  ['max', OpenClStd.fmax_common],
  ['min', OpenClStd.fmin_common],
  ['clamp', OpenClStd.fclamp],
]);

/** The rest of OpenCL.std is named as in OpenCL C, with `s_` or `u_` in front where the sign matters. */
function extendedRow(name: string): Builtin | undefined {
  const [signed, unsigned, plain] = ['s_', 'u_', ''].map((prefix) => OPENCL_STD.named(prefix + name)?.value);
  if (signed !== undefined && unsigned !== undefined) {
    return row(name, 'extended', [signed, unsigned, FLOAT_OVERLOADS.get(name) ?? NO_OPCODE]);
  }
  return plain !== undefined && extendedName(plain) === name ? row(name, 'extended', plain) : undefined;
}

/** OpenCL C's name for an instruction of OpenCL.std, without the width or mode that vector loads and stores add. */
export function extendedName(opcode: OpenClStd): string {
  for (const [name, overload] of FLOAT_OVERLOADS) if (overload === opcode) return name;
  return OPENCL_STD.nameOf(opcode).replace(/^[su]_|(?<=^v(load|store).*)(n|n?_r)$/, '');
}

/** A name means the same without these: the arguments tell the overloads apart. */
const SYNONYMOUS_PARTS = /(?<=^atomic_\w+)_explicit$|^intel_(?=sub_group_(broadcast|reduce_|scan_))/;

class BuiltinTable {
  private readonly rows = [
    ...workItemRows(),
    ...valueRows(),
    ...synchronizationRows(),
    ...imageRows(),
    ...groupRows('work_group_', Scope.Workgroup),
    ...groupRows('sub_group_', Scope.Subgroup),
    ...subgroupRows(),
    ...queueRows(),
  ];
  private readonly byName = new Map(this.rows.map((builtin) => [builtin.name, builtin]));

  named(name: string): Builtin | undefined {
    const listed = this.byName.get(name.replace(SYNONYMOUS_PARTS, ''));
    if (listed) return listed;
    const family = FAMILIES.find(([pattern]) => pattern.test(name));
    return family ? row(name, family[1], family[2]) : extendedRow(name);
  }

  /** The rows of a core instruction, or with `isWorkItem` of a BuiltIn, the most usual name first. */
  withOpcode(opcode: number, isWorkItem = false): Builtin[] {
    return this.rows.filter(
      ({ form, signed, unsigned, float }) =>
        (form === 'workItem') === isWorkItem && (signed === opcode || unsigned === opcode || float === opcode),
    );
  }
}

let table: BuiltinTable | undefined;

/** It is made on first use and never changes, so compilations that share it share no state. */
export function builtinTable(): BuiltinTable {
  table ??= new BuiltinTable();
  return table;
}
