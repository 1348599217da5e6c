// libdevice's `__nv_…` functions, as instructions of OpenCL.std or as short sequences.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { FPRoundingMode, Op, OpenClStd } from '../../spirv/enums.generated.ts';
import { OPENCL_STD } from '../../spirv/grammar.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { declareIntrinsic } from '../import/references.ts';
import { decorateConversion } from '../import/values.ts';

export function extended(opcode: OpenClStd): Lowering {
  return (call) => call.extended(opcode, call.type, call.args);
}

/** For a result of the first argument's type, which is then made as wide as the call's. */
function onArgument(call: BuiltinCall, opcode: OpenClStd, args: readonly Value[] = call.args): Value {
  return call.extended(opcode, call.arg(0, 'number').type, args);
}

function counting(opcode: OpenClStd): Lowering {
  return (call) => call.builder.resize(onArgument(call, opcode), call.resultType('integer'));
}

function core(op: Op): Lowering {
  return (call) => call.core(op, call.type, call.args);
}

export function binary(op: Opcode): Lowering {
  return (call) => call.builder.binary(op, call.arg(0, 'float'), call.arg(1, 'float'));
}

export function reciprocalOf(lower: Lowering): Lowering {
  return (call) =>
    call.builder.binary(Opcode.FDiv, call.builder.constants.of(call.resultType('float'), 1), lower(call));
}

function toInteger(rounding: OpenClStd): Lowering {
  return (call) => call.builder.cast(Opcode.FPToSI, onArgument(call, rounding), call.resultType('integer'));
}

function sineAndCosine(sine: OpenClStd, cosine: OpenClStd): Lowering {
  return (call) => {
    call.builder.store(onArgument(call, sine, [call.arg(0)]), call.arg(1, 'pointer'));
    return call.builder.store(onArgument(call, cosine, [call.arg(0)]), call.arg(2, 'pointer'));
  };
}

/** NaN gives 0. */
export function saturate(call: BuiltinCall): Value {
  const [zero, one] = [0, 1].map((bound) => call.builder.constants.of(call.resultType('float'), bound));
  return onArgument(call, OpenClStd.fmin, [onArgument(call, OpenClStd.fmax, [call.arg(0), zero]), one]);
}

function normalDistribution(call: BuiltinCall): Value {
  const { builder } = call;
  const times = (value: Value, factor: number): Value =>
    builder.binary(Opcode.FMul, value, builder.constants.of(value.type, factor));
  return times(onArgument(call, OpenClStd.erfc, [times(call.arg(0, 'float'), -Math.SQRT1_2)]), 0.5);
}

/** From 1, and 0 when no bit is set. */
function findFirstSet(call: BuiltinCall): Value {
  const { builder } = call;
  const position = builder.add(counting(OpenClStd.ctz)(call), 1);
  return builder.select(builder.compare(Predicate.Ne, call.arg(0, 'integer'), 0), position, 0);
}

function sumOfDifference(opcode: OpenClStd): Lowering {
  return (call) => call.builder.add(onArgument(call, opcode, call.args.slice(0, 2)), call.arg(2, 'integer'));
}

function halfOfDouble(shift: number): Lowering {
  return (call) => {
    const { builder } = call;
    const bits = builder.bitcast(call.arg(0, 'float'), builder.types.i64);
    return builder.resize(builder.lshr(bits, shift), builder.types.i32);
  };
}

function joinDouble(call: BuiltinCall): Value {
  const { builder } = call;
  const [high, low] = [0, 1].map((index) => builder.resize(call.arg(index, 'integer'), builder.types.i64));
  return builder.bitcast(builder.or(builder.shl(high, 32), low), builder.types.f64);
}

/** Each of the four low nibbles of the selector picks one of eight bytes. */
function permuteBytes(call: BuiltinCall): Value {
  const { builder } = call;
  const { i32, i64 } = builder.types;
  const [low, high, selector] = [0, 1, 2].map((index) => builder.resize(call.arg(index, 'integer'), i64));
  const bytes = builder.or(builder.shl(high, 32), low);
  const picked = [0, 1, 2, 3].map((byte) => {
    const shift = builder.shl(builder.and(builder.lshr(selector, 4 * byte), 7), 3);
    return builder.shl(builder.and(builder.lshr(bytes, shift), 0xff), 8 * byte);
  });
  return builder.resize(
    picked.reduce((word, byte) => builder.or(word, byte)),
    i32,
  );
}

function reinterpret(call: BuiltinCall): Value {
  const value = call.arg(0, 'number');
  if (scalarBits(value.type) !== scalarBits(call.type)) call.refuse('its result has the wrong type');
  return call.builder.bitcast(value, call.type);
}

/** The first pattern that matches a whole name wins. */
const FUNCTIONS: readonly (readonly [pattern: string, lower: Lowering])[] = [
  ['(ll)?abs', extended(OpenClStd.s_abs)],
  ['(ll)?min', extended(OpenClStd.s_min)],
  ['(ll)?max', extended(OpenClStd.s_max)],
  ['u(ll)?min', extended(OpenClStd.u_min)],
  ['u(ll)?max', extended(OpenClStd.u_max)],
  ['mul(64)?hi', extended(OpenClStd.s_mul_hi)],
  ['umul(64)?hi', extended(OpenClStd.u_mul_hi)],
  ['hadd', extended(OpenClStd.s_hadd)],
  ['uhadd', extended(OpenClStd.u_hadd)],
  ['rhadd', extended(OpenClStd.s_rhadd)],
  ['urhadd', extended(OpenClStd.u_rhadd)],
  ['mul24', (call) => multiply24(call, true)],
  ['umul24', (call) => multiply24(call, false)],
  ['sad', sumOfDifference(OpenClStd.s_abs_diff)],
  ['usad', sumOfDifference(OpenClStd.u_abs_diff)],
  ['clz(ll)?', counting(OpenClStd.clz)],
  ['popc(ll)?', counting(OpenClStd.popcount)],
  ['ffs(ll)?', findFirstSet],
  ['brev(ll)?', reverseBits],
  ['byte_perm', permuteBytes],
  ['isnan[fd]', core(Op.IsNan)],
  ['isinf[fd]', core(Op.IsInf)],
  ['finitef|isfinited', core(Op.IsFinite)],
  ['signbit[fd]', core(Op.SignBitSet)],
  ['\\w+_as_\\w+', reinterpret],
  ['double2hiint', halfOfDouble(32)],
  ['double2loint', halfOfDouble(0)],
  ['hiloint2double', joinDouble],
  ['[fd]add_rn', binary(Opcode.FAdd)],
  ['[fd]sub_rn', binary(Opcode.FSub)],
  ['[fd]mul_rn', binary(Opcode.FMul)],
  ['[fd]div_rn', binary(Opcode.FDiv)],
  ['[fd]rcp_rn', reciprocalOf((call) => call.arg(0, 'float'))],
  ['[fd]sqrt_rn', extended(OpenClStd.sqrt)],
  ['frsqrt_rn', extended(OpenClStd.rsqrt)],
  ['fmaf?(_ieee)?_rn', extended(OpenClStd.fma)],
  ['fast_fdividef', extended(OpenClStd.native_divide)],
  ['fast_tanhf', extended(OpenClStd.tanh)],
  ['normcdff?', normalDistribution],
  ['fast_powf', extended(OpenClStd.native_powr)],
  ['fast_sincosf', sineAndCosine(OpenClStd.native_sin, OpenClStd.native_cos)],
  ['sincosf?', sineAndCosine(OpenClStd.sin, OpenClStd.cos)],
  ['sincospif?', sineAndCosine(OpenClStd.sinpi, OpenClStd.cospi)],
  ['saturatef', saturate],
  ['powif?', extended(OpenClStd.pown)],
  ['scalbnf?', extended(OpenClStd.ldexp)],
  ['nearbyintf?', extended(OpenClStd.rint)],
  ['ll?rintf?', toInteger(OpenClStd.rint)],
  ['ll?roundf?', toInteger(OpenClStd.round)],
  ['rcbrtf?', reciprocalOf(extended(OpenClStd.cbrt))],
  ['rhypotf?', reciprocalOf(extended(OpenClStd.hypot))],
  ['nanf?', (call) => call.builder.constants.of(call.resultType('float'), Number.NaN)],
];

/** CUDA ignores the high eight bits, where OpenCL's `mul24` requires them to be clear. */
function multiply24(call: BuiltinCall, isSigned: boolean): Value {
  const { builder } = call;
  const [left, right] = [0, 1].map((index) =>
    builder.binary(isSigned ? Opcode.AShr : Opcode.LShr, builder.shl(call.arg(index, 'integer'), 8), 8),
  );
  return builder.mul(left, right);
}

/** Through LLVM's intrinsic, since not every target has the instruction. */
function reverseBits(call: BuiltinCall): Value {
  const { module, types } = call.builder;
  const value = call.arg(0, 'integer');
  const name = `llvm.bitreverse.i${scalarBits(value.type)}`;
  return call.builder.call(declareIntrinsic(module, name, types.function(value.type, [value.type])), [value]);
}

const ROUNDING_MODES: Readonly<Record<string, FPRoundingMode>> = {
  n: FPRoundingMode.RTE,
  z: FPRoundingMode.RTZ,
  u: FPRoundingMode.RTP,
  d: FPRoundingMode.RTN,
};

/** Such as `float2uint_rz`. A conversion to an integer saturates, and a half is passed as its bits. */
function convert(call: BuiltinCall, from: string, to: string, mode: FPRoundingMode): Value {
  const { builder } = call;
  const { f16 } = builder.types;
  const value = from === 'half' ? builder.bitcast(call.arg(0, 'integer'), f16) : call.arg(0, 'number');
  const type = to === 'half' ? f16 : call.resultType('number');
  const toFloat = value.type.kind === 'float' ? Op.FConvert : from[0] === 'u' ? Op.ConvertUToF : Op.ConvertSToF;
  const op = type.kind === 'float' ? toFloat : to[0] === 'u' ? Op.ConvertFToU : Op.ConvertFToS;
  return builder.bitcast(decorateConversion(call.core(op, type, [value]), type.kind === 'int', mode), call.type);
}

/** `name` is what follows `__nv_`. Most are named as in C, with `f` after the float version. */
export function libdeviceLowering(name: string): Lowering | undefined {
  const listed = FUNCTIONS.find(([pattern]) => new RegExp(`^(${pattern})$`).test(name));
  if (listed) return listed[1];
  const conversion = /^(u?int|u?ll|half|float|double)2(u?int|u?ll|half|float|double)(?:_r([nzud]))?$/.exec(name);
  if (conversion) return (call) => convert(call, conversion[1], conversion[2], ROUNDING_MODES[conversion[3] ?? 'n']);
  const own = name.replace(/^fast_/, 'native_');
  const entry = OPENCL_STD.named(own) ?? OPENCL_STD.named(own.replace(/f$/, ''));
  return entry && entry.value < OpenClStd.fclamp ? extended(entry.value) : undefined;
}
