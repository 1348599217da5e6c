// Barriers, fences and the atomics of OpenCL 1 and 2.

import type { Builder } from '../../ir/builder.ts';
import { AtomicOperation, Opcode, Ordering, Predicate } from '../../ir/opcode.ts';
import { addressSpaceOf, scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, OperandKind, Scope } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import {
  FENCE_SEMANTICS,
  legacyAtomicScope,
  MemoryOrder,
  ORDER_BITS,
  ORDER_SEMANTICS,
  SCOPES,
  storageSemantics,
} from '../builtins/memory-model.ts';
import type { Builtin } from '../builtins/table.ts';
import type { BuiltinCall } from './call.ts';

/** The argument's entry in a table, as a constant where the argument is one; without the argument, `absent`. */
function lookUp(call: BuiltinCall, index: number, table: readonly number[], absent: number): Value {
  const { builder } = call;
  if (index >= call.args.length) return builder.constants.i32(absent);
  const key = call.arg(index, 'integer');
  return table.reduce<Value>(
    (rest, entry, position) =>
      builder.select(builder.compare(Predicate.Eq, key, position), builder.constants.i32(entry), rest),
    builder.constants.i32(absent),
  );
}

function fenceSemantics(builder: Builder, flags: Value): Value {
  const word = builder.resize(flags, builder.types.i32);
  return FENCE_SEMANTICS.reduce<Value>(
    (semantics, storage, bit) => builder.or(semantics, builder.mul(builder.and(word, 1 << bit), storage >> bit)),
    builder.constants.i32(0),
  );
}

export function lowerBarrier(call: BuiltinCall, { signed: op, constants: [execution, order] }: Builtin): Value {
  const { builder } = call;
  const storage = fenceSemantics(builder, call.arg(0, 'integer'));
  const ordered = builder.or(storage, ORDER_SEMANTICS[order]);
  const semantics = builder.select(builder.compare(Predicate.Ne, storage, 0), ordered, MemorySemantics.Relaxed);
  return call.core(op, call.type, [execution, lookUp(call, 1, SCOPES, execution), semantics]);
}

export function lowerFence(call: BuiltinCall, { signed: op, constants }: Builtin): Value {
  const order = lookUp(call, 1, ORDER_SEMANTICS, ORDER_SEMANTICS[constants[0] ?? MemoryOrder.SequentiallyConsistent]);
  const semantics = call.builder.or(fenceSemantics(call.builder, call.arg(0, 'integer')), order);
  return call.core(op, call.type, [lookUp(call, 2, SCOPES, Scope.Workgroup), semantics]);
}

/** The storage bits of MemorySemantics are the fence flags, a byte higher. */
export function lowerGetFence(call: BuiltinCall, { signed: op }: Builtin): Value {
  return call.builder.lshr(call.core(op, call.resultType('integer'), [call.arg(0, 'pointer')]), 8);
}

/** SPIR-V adds floats but does not subtract them. */
function updateOperand(call: BuiltinCall, builtin: Builtin): Value {
  const { builder } = call;
  const value = call.arg(1);
  if (builtin.signed !== Op.AtomicISub || value.type.kind !== 'float') return value;
  if (value.kind !== 'float') return builder.emit(Opcode.FNeg, value.type, [value]);
  return builder.constants.floatFromBits(value.type, value.bits ^ (1n << BigInt(value.type.bits - 1)));
}

const FLOAT_UPDATES: ReadonlyMap<Op, AtomicOperation> = new Map([
  [Op.AtomicFAddEXT, AtomicOperation.FAdd],
  [Op.AtomicFMinEXT, AtomicOperation.FMin],
  [Op.AtomicFMaxEXT, AtomicOperation.FMax],
]);

function hasFloatUpdate({ environment, type }: BuiltinCall, op: Op): boolean {
  const name = `AtomicFloat${scalarBits(type)}${op === Op.AtomicFAddEXT ? 'Add' : 'MinMax'}EXT`;
  const capability = enumerants(OperandKind.Capability).named(name);
  if (!capability || !environment.allowsCapability(capability.value)) return false;
  return capability.extensions.some((extension) => environment.allowsExtension(extension));
}

/** Arithmetic on floats that the target lacks becomes an `atomicrmw`, which the legalizer makes a loop of. */
function update(call: BuiltinCall, op: Op, [scope, semantics]: Value[], values: Value[]): Value {
  const { builder, type } = call;
  const operation = FLOAT_UPDATES.get(op);
  if (operation === undefined || values.length === 0 || hasFloatUpdate(call, op)) {
    return call.core(op, type, [call.arg(0), scope, semantics, ...values]);
  }
  const isRelaxed = semantics.kind === 'int' && (semantics.signed & ORDER_BITS) === 0;
  const ordering = isRelaxed ? Ordering.Monotonic : Ordering.SeqCst;
  const instruction = builder.emit(Opcode.AtomicRmw, type, [call.arg(0), ...values], operation);
  instruction.align = builder.module.layout.alignOf(type);
  const isWithinGroup = scope.kind === 'int' && scope.signed >= Scope.Workgroup;
  instruction.atomic = { ordering, failureOrdering: ordering, scope: isWithinGroup ? 'workgroup' : '' };
  return instruction;
}

/** SPIR-V compares only integers. Gives what memory held, and `expected` as it was compared. */
function compareExchange(call: BuiltinCall, ordering: Value[], expected: Value, desired: Value): [Value, Value] {
  const { builder } = call;
  const type = builder.types.int(scalarBits(desired.type) || call.refuse('it compares only numbers'));
  const values = [desired, expected].map((value) => builder.bitcast(value, type));
  return [call.core(Op.AtomicCompareExchange, type, [call.arg(0), ...ordering, ...values]), values[1]];
}

export function lowerLegacyAtomic(call: BuiltinCall, builtin: Builtin): Value {
  const { builder } = call;
  const pointer = call.arg(0, 'pointer');
  const type = call.resultType('number');
  const space = addressSpaceOf(pointer.type);
  const [scope, semantics] = [legacyAtomicScope(space), storageSemantics(space)].map((word) =>
    builder.constants.i32(word),
  );
  const op = call.opcodeFor(builtin, type);
  if (op === Op.AtomicCompareExchange) {
    return builder.bitcast(compareExchange(call, [scope, semantics, semantics], call.arg(1), call.arg(2))[0], type);
  }
  const values = call.args.length > 1 ? [updateOperand(call, builtin)] : [];
  return update(call, op, [scope, semantics], values);
}

function semanticsAt(call: BuiltinCall, index: number): Value {
  const order = lookUp(call, index, ORDER_SEMANTICS, MemorySemantics.SequentiallyConsistent);
  return call.builder.or(order, storageSemantics(addressSpaceOf(call.arg(0).type)));
}

/** OpenCL 2 gives whether it succeeded, and writes what it found to `*expected`. */
function lowerCompareExchange(call: BuiltinCall): Value {
  const { builder } = call;
  const [slot, desired] = [call.arg(1, 'pointer'), call.arg(2, 'number')];
  const ordering = [lookUp(call, 5, SCOPES, Scope.Device), semanticsAt(call, 3), semanticsAt(call, 4)];
  const [found, expected] = compareExchange(call, ordering, builder.load(desired.type, slot), desired);
  builder.store(builder.bitcast(found, desired.type), slot);
  return call.fromBool(builder.compare(Predicate.Eq, found, expected), call.type);
}

const WITHOUT_VALUE: readonly Op[] = [Op.AtomicLoad, Op.AtomicFlagTestAndSet, Op.AtomicFlagClear];

export function lowerAtomic(call: BuiltinCall, builtin: Builtin): Value {
  const pointer = call.arg(0, 'pointer');
  if (builtin.signed === Op.Store) return call.builder.store(call.arg(1), pointer);
  if (builtin.signed === Op.AtomicCompareExchange) return lowerCompareExchange(call);
  const values = WITHOUT_VALUE.includes(builtin.signed) ? [] : [updateOperand(call, builtin)];
  const ordering = [lookUp(call, values.length + 2, SCOPES, Scope.Device), semanticsAt(call, values.length + 1)];
  return update(call, call.opcodeFor(builtin, call.type), ordering, values);
}
