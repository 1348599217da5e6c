// libdevice's `__nv_…` functions: each is a PTX instruction, an instruction of OpenCL.std, a function of our library,
// or a short sequence of those.
import { buildIfElse, buildLoop } from '../../ir/control.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, OpenClStd } from '../../spirv/enums.generated.ts';
import { OPENCL_STD } from '../../spirv/grammar.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { callLibrary, isInLibrary } from './library/link.ts';
import { type Arrangement, respelled, resultOf, type Spelling } from './ptx/calls.ts';
import { perform } from './ptx/instructions.ts';
import { unpack } from './ptx/types.ts';
import { simdLowering } from './simd.ts';

const TYPES: Readonly<Record<string, string>> = {
  short: 's16',
  ushort: 'u16',
  int: 's32',
  uint: 'u32',
  ll: 's64',
  ull: 'u64',
  half: 'f16',
  bfloat16: 'bf16',
  float: 'f32',
  double: 'f64',
  f: 'f32',
  d: 'f64',
};

const ROUNDINGS: Readonly<Record<string, string>> = { n: 'rn', z: 'rz', u: 'rp', d: 'rm' };

function integerType(unsigned: string, wide: string): string {
  return (unsigned ? 'u' : 's') + (wide ? 64 : 32);
}

/** Such as `float2uint_rz`. A 16-bit float is passed as its bits. */
function conversion(from: string, to: string, mode = 'n'): string {
  return `cvt.${ROUNDINGS[mode]}${/^[su]/.test(TYPES[to]) ? 'i' : ''}.${TYPES[to]}.${TYPES[from]}`;
}

/** `__byte_perm` does not spread signs. */
const withPlainSelector: Arrangement = (call) => [
  call.arg(0),
  call.arg(1),
  call.builder.and(call.arg(2, 'integer'), 0x7777),
];

const SPELLINGS: readonly Spelling[] = [
  [/^(u?)(ll)?(abs|min|max|sad)$/, (unsigned, wide, name) => `${name}.${integerType(unsigned, wide)}`],
  [/^(u?)mul(64)?hi$/, (unsigned, wide) => `mul.hi.${integerType(unsigned, wide)}`],
  [/^(u?)mul24$/, (unsigned) => `mul24.lo.${integerType(unsigned, '')}`],
  [/^(clz|popc|brev)(ll)?$/, (name, wide) => `${name}.${integerType('u', wide)}`],
  [/^byte_perm$/, 'prmt.b32', withPlainSelector],
  [/^([fd])(add|sub|mul|div|rcp|sqrt)_r([nzud])$/, (type, name, mode) => `${name}.${ROUNDINGS[mode]}.${TYPES[type]}`],
  [/^fma(f?)(?:_ieee)?_r([nzud])$/, (single, mode) => `fma.${ROUNDINGS[mode]}.${TYPES[single || 'd']}`],
  [
    /^(u?short|u?int|u?ll|half|bfloat16|float|double)2(u?short|u?int|u?ll|half|bfloat16|float|double)(?:_r([nzud]))?$/,
    conversion,
  ],
  [/^ll?rint(f?)$/, (single) => `cvt.rni.s64.${TYPES[single || 'd']}`],
  [/^(?:u?int_as_float|float_as_u?int)$/, 'mov.b32'],
  [/^(?:longlong_as_double|double_as_longlong)$/, 'mov.b64'],
  [/^hiloint2double$/, 'mov.b64', (call) => [call.args.toReversed()]],
  [/^saturatef$/, 'cvt.sat.f32.f32'],
  [/^rcp64h$/, 'rcp.approx.ftz.f64'],
  [/^fast_fdividef$/, 'div.approx.f32'],
  [/^fast_(sin|cos|tanh)f$/, '$1.approx.f32'],
  [/^fast_log2f$/, 'lg2.approx.f32'],
];

function extended(opcode: OpenClStd): Lowering {
  return (call) => call.extended(opcode, call.type, call.args);
}

/** For a result of the first argument's type. */
function onArgument(call: BuiltinCall, opcode: OpenClStd, args: readonly Value[] = call.args): Value {
  return call.extended(opcode, call.arg(0, 'number').type, args);
}

function core(op: Op): Lowering {
  return (call) => call.core(op, call.type, call.args);
}

function fromLibrary(name: string): Lowering {
  return (call) => callLibrary(call.builder, name, call.args);
}

function roundToInteger(call: BuiltinCall): Value {
  const whole = onArgument(call, OpenClStd.round);
  return resultOf(call, perform(call, `cvt.rzi.s64.f${scalarBits(whole.type)}`, [whole]));
}

function sineAndCosine(compute: (call: BuiltinCall, name: 'sin' | 'cos') => Value): Lowering {
  return (call) => {
    call.builder.store(compute(call, 'sin'), call.arg(1, 'pointer'));
    return call.builder.store(compute(call, 'cos'), call.arg(2, 'pointer'));
  };
}

function approximately(call: BuiltinCall, name: string, ...operands: Value[]): Value {
  return perform(call, `${name}.approx.f32`, operands.length > 0 ? operands : [call.arg(0)])[0];
}

function fastExponential(call: BuiltinCall, log2OfBase: Value | number, exponent: Value): Value {
  return approximately(call, 'ex2', call.builder.binary(Opcode.FMul, exponent, log2OfBase));
}

function fastLogarithm(logOfTwo: number): Lowering {
  return (call) => call.builder.binary(Opcode.FMul, approximately(call, 'lg2'), logOfTwo);
}

/** From 1, and 0 when no bit is set. */
function findFirstSet(call: BuiltinCall): Value {
  const { builder } = call;
  const position = builder.add(builder.resize(onArgument(call, OpenClStd.ctz), call.resultType('integer')), 1);
  return builder.select(builder.compare(Predicate.Ne, call.arg(0, 'integer'), 0), position, 0);
}

/** NaN gives the least integer, where OpenCL gives the greatest. */
function integerExponent(call: BuiltinCall): Value {
  const { builder } = call;
  const isNumber = builder.compare(Predicate.FOrd, call.arg(0, 'float'), call.arg(0));
  return builder.select(isNumber, extended(OpenClStd.ilogb)(call), -(2 ** 31));
}

/** Of up to four coordinates. */
function lengthOf({ builder }: BuiltinCall, name: string, coordinates: readonly Value[]): Value {
  const [{ type }] = coordinates;
  const lanes = [0, 1, 2, 3].map((lane) => coordinates[lane] ?? builder.constants.zero(type));
  return callLibrary(builder, name, [builder.compose(builder.types.vector(type, 4), lanes)]);
}

function lengthOfArguments(name: string): Lowering {
  return (call) => {
    const { type } = call.arg(0, 'float');
    if (type.kind !== 'float' || call.args.some((arg) => arg.type !== type))
      call.refuse('it does not take these types');
    return lengthOf(call, name, call.args);
  };
}

/** The arguments are a count and a pointer to that many coordinates. */
function lengthOfArray(name: string): Lowering {
  return (call) => {
    const { builder, type } = call;
    if (type.kind !== 'float') call.refuse('its result has the wrong type');
    const [count, zero] = [call.arg(0, 'integer'), builder.constants.zero(type)];
    const accumulate = (): Value[] =>
      buildLoop(builder, [zero, builder.constants.zero(count.type)], ([length, index]) => {
        const coordinate = builder.load(type, builder.gep(type, pointer, [index]));
        const next = builder.add(index, 1);
        return {
          next: [lengthOf(call, 'length', [length, coordinate]), next],
          again: builder.compare(Predicate.Slt, next, count),
        };
      }).slice(0, 1);
    const pointer = call.arg(1, 'pointer');
    return lengthOf(
      call,
      name,
      buildIfElse(builder, builder.compare(Predicate.Sgt, count, 0), accumulate, () => [zero]),
    );
  };
}

/** The first pattern that matches a whole name wins. */
const FUNCTIONS: readonly (readonly [pattern: string, lower: Lowering])[] = [
  ['hadd', extended(OpenClStd.s_hadd)],
  ['uhadd', extended(OpenClStd.u_hadd)],
  ['rhadd', extended(OpenClStd.s_rhadd)],
  ['urhadd', extended(OpenClStd.u_rhadd)],
  ['ffs(ll)?', findFirstSet],
  ['isnan[fd]', core(Op.IsNan)],
  ['isinf[fd]', core(Op.IsInf)],
  ['finitef|isfinited', core(Op.IsFinite)],
  ['signbit[fd]', core(Op.SignBitSet)],
  ['double2loint', (call) => unpack(call.builder, call.arg(0, 'float'), 2)[0]],
  ['double2hiint', (call) => unpack(call.builder, call.arg(0, 'float'), 2)[1]],
  ['frsqrt_rn', fromLibrary('rounded_rsqrt')],
  ['fast_expf', (call) => fastExponential(call, Math.LOG2E, call.arg(0, 'float'))],
  ['fast_exp10f', (call) => fastExponential(call, Math.log2(10), call.arg(0, 'float'))],
  ['fast_logf', fastLogarithm(Math.LN2)],
  ['fast_log10f', fastLogarithm(Math.log10(2))],
  ['fast_powf', (call) => fastExponential(call, resultOf(call, [call.arg(1)]), approximately(call, 'lg2'))],
  ['fast_tanf', (call) => approximately(call, 'div', approximately(call, 'sin'), approximately(call, 'cos'))],
  ['fast_sincosf', sineAndCosine(approximately)],
  ['sincosf?', sineAndCosine((call, name) => onArgument(call, OpenClStd[name], [call.arg(0)]))],
  ['sincospif?', sineAndCosine((call, name) => onArgument(call, OpenClStd[`${name}pi`], [call.arg(0)]))],
  ['powif?', extended(OpenClStd.pown)],
  ['scalbnf?', extended(OpenClStd.ldexp)],
  ['ilogbf?', integerExponent],
  ['nearbyintf?', extended(OpenClStd.rint)],
  ['ll?roundf?', roundToInteger],
  ['norm[34]df?', lengthOfArguments('length')],
  ['(rhypot|rnorm[34]d)f?', lengthOfArguments('inverse_length')],
  ['normf?', lengthOfArray('length')],
  ['rnormf?', lengthOfArray('inverse_length')],
  ['nanf?', (call) => call.builder.constants.of(call.resultType('float'), Number.NaN)],
];

/** `name` is what follows `__nv_`. Most are named as in C, with `f` after the float version. */
export function libdeviceLowering(name: string): Lowering | undefined {
  const listed = FUNCTIONS.find(([pattern]) => new RegExp(`^(${pattern})$`).test(name))?.[1];
  const stems = [name, name.replace(/f$/, '')];
  const own = stems.find(isInLibrary);
  const standard = stems.map((stem) => OPENCL_STD.named(stem)?.value).find((opcode) => opcode !== undefined);
  const isMath = standard !== undefined && standard < OpenClStd.fclamp;
  const spelled = respelled(name, SPELLINGS) ?? simdLowering(name);
  return listed ?? spelled ?? (own ? fromLibrary(own) : isMath ? extended(standard) : undefined);
}
