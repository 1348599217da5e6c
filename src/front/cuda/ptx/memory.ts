// PTX's loads, stores, copies and address conversions.
import { baseOf } from '../../../ir/address.ts';
import { buildIfElse, buildLoop } from '../../../ir/control.ts';
import type { Atomicity, Instruction } from '../../../ir/instruction.ts';
import { Flag, Opcode, Ordering, Predicate } from '../../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, isBool, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { sizeInBits } from './types.ts';

/** Constant memory is global here, and a cluster is one block. */
const SPACES = {
  global: AddressSpace.Global,
  const: AddressSpace.Global,
  shared: AddressSpace.Local,
  'shared::cta': AddressSpace.Local,
  'shared::cluster': AddressSpace.Local,
  local: AddressSpace.Private,
};

const ORDERINGS = {
  relaxed: Ordering.Monotonic,
  acquire: Ordering.Acquire,
  release: Ordering.Release,
  acq_rel: Ordering.AcqRel,
};

const SYNC_SCOPES = { cta: 'workgroup', cluster: 'workgroup', gpu: 'device', sys: '' };
const STORABLE = /^([bsu](8|16|32|64)|b128|f32|f64)$/;

export function spaceOf(op: Operation): AddressSpace {
  return op.lookUp(SPACES, AddressSpace.Generic);
}

export function atomicityOf(op: Operation): Atomicity {
  const ordering = op.lookUp(ORDERINGS, Ordering.Monotonic);
  const acquires = ordering === Ordering.Acquire || ordering === Ordering.AcqRel;
  const failureOrdering = acquires ? Ordering.Acquire : Ordering.Monotonic;
  return { ordering, failureOrdering, scope: op.lookUp(SYNC_SCOPES, SYNC_SCOPES.gpu) };
}

export function vectorLengthOf(op: Operation): number {
  return op.lookUp({ v2: 2, v4: 4, v8: 8 }, 1);
}

/** They change only speed. A cache policy is the last operand. */
export function dropCacheHints(op: Operation): void {
  if (op.matching(/^(L[12]::\w+|ca|cs|lu|nc|wb|weak)$/).includes('L2::cache_hint')) op.source(op.sources.length - 1);
}

function accessedType(op: Operation): [element: Type, count: number, whole: Type] {
  const { ir } = op.type(STORABLE);
  const count = vectorLengthOf(op);
  return [ir, count, count > 1 ? op.builder.types.vector(ir, count) : ir];
}

/**
 * Builds a load or store that keeps its modifiers' promises. One that goes past the first-level cache is volatile, since
 * code uses it to see other blocks' writes. Not every device has atomics but on words, so others rest on fences.
 */
function access(op: Operation, type: Type, build: (align: number) => Instruction): Instruction {
  const { builder } = op;
  dropCacheHints(op);
  const bytes = sizeInBits(builder, type) / 8;
  const atomic = op.choice('relaxed', 'acquire', 'release') && atomicityOf(op);
  const isWord = bytes === 4 && type.kind !== 'vector';
  const fenceFor = (ordering: Ordering): void => {
    if (!isWord && atomic?.ordering === ordering) builder.emit(Opcode.Fence, builder.types.void, []).atomic = atomic;
  };
  fenceFor(Ordering.Release);
  const instruction = build(bytes);
  if (op.matching(/^(volatile|mmio|cg|cv|wt)$/).length > 0 || (atomic && !isWord)) instruction.flags |= Flag.Volatile;
  if (atomic && isWord) instruction.atomic = { ...atomic, failureOrdering: atomic.ordering };
  fenceFor(Ordering.Acquire);
  return instruction;
}

function load(op: Operation): Value[] {
  const [, , type] = accessedType(op);
  const pointer = op.pointer(0, spaceOf(op));
  return op.builder.members(access(op, type, (align) => op.builder.load(type, pointer, align)));
}

function store(op: Operation): Value[] {
  const [element, count, type] = accessedType(op);
  const value = count > 1 ? op.builder.compose(type, op.items(1, count, element)) : op.value(1, type);
  const pointer = op.pointer(0, spaceOf(op));
  access(op, type, (align) => op.builder.store(value, pointer, align));
  return [];
}

/** The first `count` bytes as the low bits of `type`, and zeros above. No byte past them is read. */
function loadPart({ builder }: Operation, type: Type, pointer: Value, count: Value): Value {
  const integer = builder.types.int(sizeInBits(builder, type));
  const zero = builder.constants.zero(integer);
  const gather = (): Value[] =>
    buildLoop(builder, [zero, builder.constants.i32(0)], ([bits, index]) => {
      const byte = builder.resize(builder.load(builder.types.i8, builder.offsetPointer(pointer, index)), integer);
      const next = builder.add(index, 1);
      const more = builder.or(bits, builder.shl(byte, builder.resize(builder.shl(index, 3), integer)));
      return { next: [more, next], again: builder.compare(Predicate.Ult, next, count) };
    }).slice(0, 1);
  return builder.bitcast(buildIfElse(builder, builder.compare(Predicate.Ne, count, 0), gather, () => [zero])[0], type);
}

/** The copy is done at once, so there is nothing to wait for. A fourth operand limits the bytes that are read. */
function copyAsync(op: Operation): readonly Value[] {
  const { builder } = op;
  const { i32 } = builder.types;
  if (op.choice('commit_group', 'wait_group', 'wait_all')) return op.ignoreRest();
  const variant = op.choice('bulk', 'mbarrier');
  if (variant) op.refuse(`the modifier .${variant} is not supported here`);
  op.required('ca', 'cg');
  op.required('shared', 'shared::cta');
  op.required('global');
  dropCacheHints(op);
  const bytes = op.immediate(2);
  if (![4, 8, 16].includes(bytes)) op.refuse('it copies 4, 8 or 16 bytes');
  const type = bytes > 4 ? builder.types.vector(i32, bytes / 4) : i32;
  const source = op.pointer(1, AddressSpace.Global);
  const limit = op.sources.length > 3 + Number(op.has('L2::cache_hint')) ? op.source(3) : undefined;
  const whole = builder.constants.i32(bytes);
  const skips = limit?.kind === 'register' && isBool(limit.value.type) ? limit.value : undefined;
  const count = skips ? builder.select(skips, builder.constants.i32(0), whole) : limit ? op.word(3) : whole;
  const [value] = buildIfElse(
    builder,
    builder.compare(Predicate.Uge, count, bytes),
    () => [builder.load(type, source, bytes)],
    () => [skips ? builder.constants.zero(type) : loadPart(op, type, source, count)],
  );
  builder.store(value, op.pointer(0, AddressSpace.Local), bytes);
  return [];
}

function convertAddress(op: Operation): Value {
  const space = op.lookUp(SPACES);
  const [from, to] = op.has('to') ? [AddressSpace.Generic, space] : [space, AddressSpace.Generic];
  op.type(/^u(32|64)$/);
  return op.builder.cast(Opcode.AddrSpaceCast, op.pointer(0, from), op.builder.types.pointer(to));
}

const STORAGE_CLASSES: Readonly<Partial<Record<AddressSpace, StorageClass>>> = {
  [AddressSpace.Global]: StorageClass.CrossWorkgroup,
  [AddressSpace.Local]: StorageClass.Workgroup,
  [AddressSpace.Private]: StorageClass.Function,
};

function isInSpace(op: Operation): Value {
  const { builder } = op;
  const pointer = op.pointer(0, AddressSpace.Generic);
  if (op.choice('const', 'param')) return builder.constants.bool(false);
  const space = op.lookUp(SPACES);
  const origin = addressSpaceOf(baseOf(pointer).type);
  // A driver with one flat memory, as Intel's for CPUs, finds every pointer in every space.
  if (origin !== AddressSpace.Generic) return builder.constants.bool(origin === space);
  const type = builder.types.pointer(space);
  const cast = builder.spirv(Op.GenericCastToPtrExplicit, type, [pointer, STORAGE_CLASSES[space] as StorageClass]);
  return builder.compare(Predicate.Ne, cast, builder.constants.zero(type));
}

function createPolicy(op: Operation): Value {
  op.ignoreRest();
  return op.builder.constants.zero(op.builder.types.i64);
}

const hint = (op: Operation): readonly Value[] => op.ignoreRest();

export const ADDRESS_INSTRUCTIONS: InstructionTable = {
  cvta: convertAddress,
  isspacep: isInSpace,
  createpolicy: createPolicy,
};

export const MEMORY_READS: InstructionTable = { ld: load, ldu: load };

export const MEMORY_COMMANDS: InstructionTable = {
  st: store,
  'cp.async': copyAsync,
  prefetch: hint,
  prefetchu: hint,
  applypriority: hint,
  discard: hint,
};
