// Device-side enqueue, from the calls that clang makes of `enqueue_kernel` and the kernel queries.

import { baseOf } from '../../ir/address.ts';
import type { Operand } from '../../ir/builder.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Builtin } from '../builtins/table.ts';
import type { BuiltinCall } from './call.ts';

function allocatedType(pointer: Value): Type | undefined {
  const base = baseOf(pointer);
  if (base.kind === 'variable') return base.valueType;
  return base.kind === 'instruction' && base.op === Opcode.Alloca ? base.elementType : undefined;
}

/** The operands Invoke, Param, Param Size and Param Align, from the block's function and its literal. */
function blockOperands(call: BuiltinCall, index: number): Operand[] {
  const { builder } = call;
  const invoke = baseOf(call.arg(index, 'pointer'));
  if (invoke.kind !== 'function') call.refuse('the block must be known at compile time');
  const literal = call.arg(index + 1, 'pointer');
  const type = allocatedType(literal);
  if (type) return [invoke, literal, builder.module.layout.sizeOf(type), builder.module.layout.alignOf(type)];
  // A literal starts with its own size and alignment.
  const { i32 } = builder.types;
  return [invoke, literal, ...[0, 1].map((word) => builder.load(i32, builder.gep(i32, literal, [word])))];
}

/** The range may be behind a pointer, which is also what drivers expect. */
export function lowerKernelQuery(call: BuiltinCall, { signed: op }: Builtin): Value {
  const range = call.args.slice(0, -2);
  return call.core(op, call.type, [...range, ...blockOperands(call, range.length)]);
}

const MAX_LOCAL_SIZES = 255;

/** Drivers take each size of local memory by pointer. */
function localSizes(call: BuiltinCall, index: number): Value[] {
  const { builder } = call;
  const count = call.arg(index);
  if (count.kind !== 'int' || count.value > MAX_LOCAL_SIZES)
    call.refuse('the number of local sizes must be a constant');
  const sizes = call.arg(index + 1, 'pointer');
  const array = builder.types.array(builder.types.int(builder.module.layout.pointerBits()), count.signed);
  return Array.from({ length: count.signed }, (_, position) =>
    builder.gep(array, baseOf(sizes), [builder.constants.i32(0), position]),
  );
}

export function lowerEnqueue(call: BuiltinCall, { name, signed: op }: Builtin): Value {
  const { constants, types } = call.builder;
  const none = constants.zero(types.pointer(AddressSpace.Generic));
  const hasEvents = name.includes('events');
  const events = hasEvents ? call.args.slice(3, 6) : [0, none, none];
  const block = hasEvents ? 6 : 3;
  const sizes = name.endsWith('varargs') ? localSizes(call, block + 2) : [];
  return call.core(op, call.type, [...call.args.slice(0, 3), ...events, ...blockOperands(call, block), ...sizes]);
}

/** The arguments are the global size, with the local size after it, and with both the offset in front. */
export function lowerNdRange(call: BuiltinCall, { signed: op, constants: [dimensions] }: Builtin): Value {
  const { builder } = call;
  const size = builder.types.int(builder.module.layout.pointerBits());
  const type = dimensions === 1 ? call.arg(0, 'integer').type : builder.types.array(size, dimensions);
  const values = call.args.map((arg, index) =>
    dimensions === 1 ? arg : builder.load(type, call.arg(index, 'pointer')),
  );
  const none = builder.constants.zero(type);
  const [offset, global, local = none] = values.length === 3 ? values : [none, ...values];
  return call.core(op, call.type, [global ?? call.arg(0), local, offset]);
}
