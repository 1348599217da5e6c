// The parts of the C library that CUDA, HIP, Rust and Zig code calls, or that LLVM makes it call. No driver has them.
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse, buildLoop } from '../../ir/control.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { libdeviceLowering } from './libdevice.ts';

/** libdevice has each under the same name, also with `f` after it. */
const MATH = new RegExp(
  '^(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma|' +
    'ceil|floor|trunc|l?l?(round|rint)|nearbyint|fmod|remainder|remquo|modf|frexp|ldexp|scalbn|' +
    'fabs|fdim|fma|fmin|fmax|copysign|nextafter)f?$',
);

function byteAt(builder: Builder, pointer: Value, index: Value): Value {
  return builder.resize(builder.load(builder.types.i8, builder.offsetPointer(pointer, index)), builder.types.i32);
}

function compareMemory(call: BuiltinCall): Value {
  const { builder } = call;
  const [left, right, length] = [call.arg(0, 'pointer'), call.arg(1, 'pointer'), call.arg(2, 'integer')];
  const equal = builder.constants.i32(0);
  const firstDifference = (): Value[] =>
    buildLoop(builder, [equal, builder.constants.of(length.type, 0)], ([, index]) => {
      const difference = builder.sub(byteAt(builder, left, index), byteAt(builder, right, index));
      const next = builder.add(index, 1);
      const hasMore = builder.compare(Predicate.Ult, next, length);
      return { next: [difference, next], again: builder.and(builder.compare(Predicate.Eq, difference, 0), hasMore) };
    }).slice(0, 1);
  const [order] = buildIfElse(builder, builder.compare(Predicate.Ne, length, 0), firstDifference, () => [equal]);
  return builder.resize(order, call.resultType('integer'), true);
}

function stringLength(call: BuiltinCall): Value {
  const { builder } = call;
  const [withEnd] = buildLoop(builder, [builder.constants.of(call.resultType('integer'), 0)], ([index]) => ({
    next: [builder.add(index, 1)],
    again: builder.compare(Predicate.Ne, byteAt(builder, call.arg(0, 'pointer'), index), 0),
  }));
  return builder.sub(withEnd, 1);
}

const MEMORY: ReadonlyMap<string, Lowering> = new Map([
  ['memcmp', compareMemory],
  ['bcmp', compareMemory],
  ['strlen', stringLength],
]);

export function cLibraryLowering({ name, functionType }: IrFunction): Lowering | undefined {
  const isMath = MATH.test(name) && functionType.parameters[0]?.kind === 'float';
  return isMath ? libdeviceLowering(name) : MEMORY.get(name);
}
