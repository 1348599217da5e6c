// PTX's arithmetic on floats, halves, bfloats and their pairs. What no device promises to round as PTX does, the
// library computes in integers.
import { Flag, Opcode } from '../../../ir/opcode.ts';
import { scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { isBFloat } from '../../../passes/intrinsics/float.ts';
import { bitsOf } from '../../../passes/intrinsics/float-fields.ts';
import { openClStd } from '../../../passes/intrinsics/intrinsic.ts';
import { Capability, OpenClStd } from '../../../spirv/enums.generated.ts';
import { callLibrary } from '../library/link.ts';
import { FLOAT, flushIfAsked, Rounding, rectifyIfAsked, roundingOf, saturateIfAsked } from './float-modes.ts';
import type { InstructionTable, Machine, Operation, Semantics } from './operation.ts';

type Arithmetic = (op: Operation, ...operands: Value[]) => Value;

/** An instruction with the usual modifiers. */
function instruction(count: number, arithmetic: Arithmetic): Semantics {
  return (op) => {
    const operands = op.values(count, op.type(FLOAT).ir).map((value) => flushIfAsked(op, value));
    return saturateIfAsked(op, flushIfAsked(op, arithmetic(op, ...operands)));
  };
}

function exactly(op: Operation, name: string, operands: Value[]): Value {
  if (scalarBits(operands[0].type) < 32) op.refuse('16-bit floats are only rounded to nearest');
  return callLibrary(op.builder, name, [...operands, op.builder.constants.i32(roundingOf(op))]);
}

function isToNearest(op: Operation): boolean {
  return roundingOf(op) === Rounding.NearestEven;
}

function negate({ builder }: Operation, value: Value): Value {
  return builder.emit(Opcode.FNeg, value.type, [value]);
}

/** Computes each lane of a 16-bit type as a float. */
function inFloats({ builder }: Operation, operands: Value[], compute: (lanes: Value[]) => Value): Value {
  const [{ type }] = operands;
  if (scalarBits(type) >= 32) return compute(operands);
  return builder.mapLanes(type, operands, (lanes) => {
    const widened = lanes.map((lane) => builder.cast(Opcode.FPExt, lane, builder.types.f32));
    return builder.cast(Opcode.FPTrunc, compute(widened), scalarOf(type));
  });
}

export const fusedMultiplyAdd: Arithmetic = (op, a, b, c) => {
  if (!isToNearest(op)) return exactly(op, 'rounded_fma', [a, b, c]);
  const hasHalves = op.machine.environment.allowsCapability(Capability.Float16);
  if (scalarBits(a.type) >= 32 || (hasHalves && !isBFloat(a.type)))
    return rectifyIfAsked(op, op.intrinsic('fma', [a, b, c]));
  return inFloats(op, [a, b, c], (lanes) => rectifyIfAsked(op, callLibrary(op.builder, 'short_fma', lanes)));
};

const add: Arithmetic = (op, a, b) =>
  isToNearest(op)
    ? op.builder.binary(Opcode.FAdd, a, b)
    : fusedMultiplyAdd(op, a, op.builder.constants.of(a.type, 1), b);

const subtract: Arithmetic = (op, a, b) =>
  isToNearest(op) ? op.builder.binary(Opcode.FSub, a, b) : add(op, a, negate(op, b));

/** The zero that is added keeps the sign of a zero product. */
const multiply: Arithmetic = (op, a, b) =>
  isToNearest(op)
    ? op.builder.binary(Opcode.FMul, a, b)
    : fusedMultiplyAdd(op, a, b, op.builder.constants.of(a.type, roundingOf(op) === Rounding.Down ? 0 : -0));

/** Devices round the quotients and roots of doubles correctly, but not those of floats. */
function hardwareSuffices(op: Operation, value: Value): boolean {
  return op.choice('approx', 'full') !== undefined || (scalarBits(value.type) === 64 && isToNearest(op));
}

/** OpenCL's `native_*` and relaxed divisions promise no accuracy, and lavapipe's `exp2` is 4 ULP off. A GPU's will do. */
function hasGpuApproximations({ environment: { api, deviceType } }: Machine): boolean {
  return (api === 'vulkan' || api === 'webgpu') && deviceType !== 'cpu';
}

const divide: Arithmetic = (op, a, b) => {
  if (!hardwareSuffices(op, a)) return exactly(op, 'rounded_divide', [a, b]);
  const flags = op.has('approx') && hasGpuApproximations(op.machine) ? Flag.AllowReciprocal : 0;
  return op.builder.binary(Opcode.FDiv, a, b, flags);
};

const squareRoot: Arithmetic = (op, a) =>
  hardwareSuffices(op, a) ? op.intrinsic('sqrt', [a]) : exactly(op, 'rounded_sqrt', [a]);

/** A GPU's own approximations of floats take subnormals for zero, so `.ftz` need not slow them down. */
function approximation(accurate: OpenClStd, native = accurate): Semantics {
  const compute = (op: Operation, opcode: OpenClStd, value: Value): Value =>
    inFloats(op, [value], (lanes) => openClStd(op.builder, opcode, lanes));
  const flushing = instruction(1, (op, value) => compute(op, accurate, value));
  return (op) => {
    op.required('approx');
    const { ir } = op.type(FLOAT);
    if (!hasGpuApproximations(op.machine) || scalarBits(ir) === 64) return flushing(op);
    op.has('ftz');
    return compute(op, native, op.value(0, ir));
  };
}

/** -0 is below +0, and a NaN is ignored unless `.NaN` spreads it. `.xorsign.abs` compares magnitudes. */
function extremum(name: string): Semantics {
  return instruction(2, (op, a, b) => {
    const { builder } = op;
    const intrinsic = op.has('NaN') ? name : `${name}num`;
    if (!op.has('xorsign')) return op.intrinsic(intrinsic, [a, b]);
    op.required('abs');
    const magnitude = op.intrinsic(intrinsic, [op.intrinsic('fabs', [a]), op.intrinsic('fabs', [b])]);
    const sign = builder.bitcast(builder.xor(bitsOf(builder, a), bitsOf(builder, b)), a.type);
    return op.intrinsic('copysign', [magnitude, sign]);
  });
}

export const FLOAT_INSTRUCTIONS: InstructionTable = {
  add: instruction(2, add),
  sub: instruction(2, subtract),
  mul: instruction(2, multiply),
  fma: instruction(3, fusedMultiplyAdd),
  mad: instruction(3, fusedMultiplyAdd),
  div: instruction(2, divide),
  rcp: instruction(1, (op, a) => divide(op, op.builder.constants.of(a.type, 1), a)),
  sqrt: instruction(1, squareRoot),
  abs: instruction(1, (op, a) => op.intrinsic('fabs', [a])),
  neg: instruction(1, negate),
  copysign: instruction(2, (op, sign, magnitude) => op.intrinsic('copysign', [magnitude, sign])),
  min: extremum('minimum'),
  max: extremum('maximum'),
  rsqrt: approximation(OpenClStd.rsqrt),
  sin: approximation(OpenClStd.sin, OpenClStd.native_sin),
  cos: approximation(OpenClStd.cos, OpenClStd.native_cos),
  ex2: approximation(OpenClStd.exp2, OpenClStd.native_exp2),
  lg2: approximation(OpenClStd.log2, OpenClStd.native_log2),
  tanh: approximation(OpenClStd.tanh),
};
