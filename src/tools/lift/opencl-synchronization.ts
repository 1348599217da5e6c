// Barriers, fences and atomics as OpenCL C's builtins, where their scopes and semantics are constants.
import {
  FENCE_SEMANTICS,
  legacyAtomicScope,
  MemoryOrder,
  ORDER_BITS,
  ORDER_SEMANTICS,
  SCOPES,
} from '../../front/builtins/memory-model.ts';
import type { Builtin } from '../../front/builtins/table.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, Scope } from '../../spirv/enums.generated.ts';
import type { FunctionLifter } from './body.ts';
import { constantAt } from './literal-operands.ts';
import { argumentAt, type CallArgument, callMangled, plain } from './signatures.ts';

interface Ordering {
  readonly scope: Scope;
  readonly order: MemoryOrder;
  /** As `cl_mem_fence_flags`. */
  readonly flags: number;
}

function orderingAt(step: FunctionLifter, scopeIndex: number, semanticsIndex = scopeIndex + 1): Ordering | undefined {
  const [scope, semantics] = [constantAt(step, scopeIndex), constantAt(step, semanticsIndex)];
  if (scope === undefined || semantics === undefined || !SCOPES.includes(scope)) return undefined;
  const order = ORDER_SEMANTICS.lastIndexOf(semantics & ORDER_BITS);
  const flags = FENCE_SEMANTICS.reduce((all, storage, bit) => (semantics & storage ? all | (1 << bit) : all), 0);
  return order < 0 ? undefined : { scope, order, flags };
}

function orderArgument({ builder }: FunctionLifter, { order }: Ordering): CallArgument {
  return { value: builder.constants.i32(order), enumeration: 'memory_order' };
}

function scopeArgument({ builder }: FunctionLifter, { scope }: Ordering): CallArgument {
  return { value: builder.constants.i32(SCOPES.indexOf(scope)), enumeration: 'memory_scope' };
}

/** `barrier` and the three fences of OpenCL 1 name no scope, and serve where it is the work-group. */
export function liftBarrier(step: FunctionLifter, { name, form, constants }: Builtin): Value | undefined {
  const isBarrier = form === 'barrier';
  const ordering = orderingAt(step, Number(isBarrier));
  if (!ordering || (isBarrier && constantAt(step, 0) !== constants[0])) return undefined;
  const args = [plain(step.builder.constants.i32(ordering.flags), true)];
  if (name === 'barrier' || name.endsWith('mem_fence')) {
    if (ordering.scope !== Scope.Workgroup || (!isBarrier && ordering.order !== constants[0])) return undefined;
  } else args.push(...(isBarrier ? [] : [orderArgument(step, ordering)]), scopeArgument(step, ordering));
  return callMangled(step, name, step.type, args);
}

/** OpenCL 1 has relaxed atomics on global and local integers: `atomic_…` for 32 bits, `atom_…` for 64. */
function fitsLegacy(step: FunctionLifter, name: string, { scope, order }: Ordering): boolean {
  const space = addressSpaceOf(step.value(0).type);
  const { type } = step;
  const isWithinScope = scope >= legacyAtomicScope(space) && order === MemoryOrder.Relaxed;
  const hasType = type.kind === 'int' && type.bits === (name.startsWith('atom_') ? 64 : 32);
  return isWithinScope && hasType && (space === AddressSpace.Global || space === AddressSpace.Local);
}

/** OpenCL 2 takes what is expected by pointer, and leaves there what it found. */
function compareExchange(
  step: FunctionLifter,
  name: string,
  pointer: CallArgument,
  ordering: Ordering,
): Value | undefined {
  const { builder } = step;
  const failure = orderingAt(step, 1, 3);
  if (!failure) return undefined;
  const expected = step.value(5);
  const slot = builder.alloca(expected.type);
  builder.store(expected, slot);
  const orders = [orderArgument(step, ordering), orderArgument(step, failure), scopeArgument(step, ordering)];
  const generic = builder.cast(Opcode.AddrSpaceCast, slot, builder.types.pointer(AddressSpace.Generic));
  callMangled(step, name, builder.types.i1, [
    pointer,
    { value: generic, pointee: expected.type },
    argumentAt(step, 4),
    ...orders,
  ]);
  return builder.load(expected.type, slot);
}

/** OpenCL 2 has `atomic_fetch_add` and no increment. */
function withoutIncrement(step: FunctionLifter, name: string): [string, CallArgument[]] | undefined {
  const verb = /^atom_(inc|dec)$/.exec(name)?.[1];
  if (!verb || step.type.kind !== 'int') return undefined;
  return [`atomic_fetch_${verb === 'inc' ? 'add' : 'sub'}`, [plain(step.builder.constants.int(step.type, 1))]];
}

export function liftAtomic(step: FunctionLifter, row: Builtin): Value | undefined {
  const { op, builder } = step;
  const ordering = orderingAt(step, 1);
  if (!ordering || step.value(0).type.kind !== 'pointer') return undefined;
  const isUnsigned = op === row.unsigned && op !== row.signed;
  const isExchange = row.signed === Op.AtomicCompareExchange;
  const operands = isExchange ? [5, 4] : step.count > 3 ? [3] : [];
  const given = operands.map((index) => argumentAt(step, index, isUnsigned));
  const pointer = argumentAt(step, 0, isUnsigned, 'V');
  const isLegacy = row.form === 'legacyAtomic';
  if (isLegacy && fitsLegacy(step, row.name, ordering))
    return callMangled(step, row.name, step.type, [pointer, ...given]);
  const [name, values] = withoutIncrement(step, row.name) ?? [isLegacy ? '' : row.name, given];
  if (!name) return undefined;
  const generic = builder.cast(Opcode.AddrSpaceCast, pointer.value, builder.types.pointer(AddressSpace.Generic));
  const object = { ...pointer, value: generic, isAtomic: true };
  if (isExchange) return compareExchange(step, `${name}_explicit`, object, ordering);
  return callMangled(step, `${name}_explicit`, step.type, [
    object,
    ...values,
    orderArgument(step, ordering),
    scopeArgument(step, ordering),
  ]);
}
