// CUDA's `vprintf(format, buffer)` as OpenCL's `printf`. The format says what the buffer holds.
// A failed assertion prints too.

import { baseOf } from '../../ir/address.ts';
import { alignUp } from '../../ir/layout.ts';
import { declareIntrinsic } from '../../ir/module.ts';
import { addString } from '../../ir/strings.ts';
import { AddressSpace, type Type, type TypeTable } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, OpenClStd } from '../../spirv/enums.generated.ts';
import type { BuiltinCall } from '../import/call.ts';
import { readBuiltIn } from '../import/work-items.ts';

const CONVERSION = /%([-+ #0]*\d*(?:\.\d*)?)(hh?|ll?|[zjt])?(.)/gs;

/** The call's first argument. */
export function literalOf(call: BuiltinCall): string {
  const variable = baseOf(call.arg(0, 'pointer'));
  const text = variable.kind === 'variable' && variable.isConstant ? variable.initializer : undefined;
  if (text?.kind !== 'composite')
    return text?.kind === 'null' ? '' : call.refuse('its first argument must be a string literal');
  const bytes = text.elements.map((byte) => String.fromCharCode(byte.kind === 'int' ? Number(byte.value) : 0));
  return bytes.join('').replace(/\0.*/s, '');
}

function argumentType(call: BuiltinCall, conversion: string, isLong: boolean, types: TypeTable): Type {
  if (/[aefg]/i.test(conversion)) return types.f64;
  if (/[cdiouxX]/.test(conversion)) return isLong ? types.i64 : types.i32;
  if (conversion === 's') return types.pointer(AddressSpace.Generic);
  return conversion === 'p'
    ? types.pointer(AddressSpace.Global)
    : call.refuse(`OpenCL cannot print '%${conversion}' here`);
}

export function lowerVprintf(call: BuiltinCall): Value {
  const { builder } = call;
  const values: Value[] = [];
  let offset = 0;
  const format = literalOf(call).replace(CONVERSION, (whole, flags: string, length = '', conversion: string) => {
    if (conversion === '%') return whole;
    const isLong = /[lzjt]/.test(length);
    const type = argumentType(call, conversion, isLong, builder.types);
    const size = builder.module.layout.sizeOf(type);
    offset = alignUp(offset, size) + size;
    values.push(builder.load(type, builder.offsetPointer(call.arg(1, 'pointer'), offset - size)));
    return `%${flags}${isLong ? (type.kind === 'int' ? 'l' : '') : length}${conversion}`;
  });
  const bytes = Uint8Array.from(format, (character) => character.charCodeAt(0));
  return call.extended(OpenClStd.printf, call.type, [addString(builder.module, bytes), ...values]);
}

export const ASSERTION = '__assertfail';
const ASSERTION_FORMAT = '%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n';

export function lowerAssertion(call: BuiltinCall): Value {
  const { builder } = call;
  const { module, types } = builder;
  const [text, file, caller] = [0, 1, 3].map((index) => call.arg(index, 'pointer'));
  const place = [BuiltIn.WorkgroupId, BuiltIn.LocalInvocationId]
    .flatMap((builtIn) => builder.members(readBuiltIn(builder, builtIn)))
    .map((coordinate) => builder.resize(coordinate, types.i32));
  const format = addString(module, new TextEncoder().encode(ASSERTION_FORMAT));
  call.extended(OpenClStd.printf, types.i32, [format, file, call.arg(2, 'integer'), caller, ...place, text]);
  return builder.call(declareIntrinsic(module, 'llvm.trap', types.function(types.void, [])), []);
}
