// The device functions of the headers that one thread carries out alone. The bounds are the CUDA programming guide's.
import { big } from '../../../scripts/library/big-float.ts';
import { erfc, sqrt } from '../../../scripts/library/big-functions.ts';
import * as exact from '../../../scripts/library/special-functions.ts';
import { MATH_FUNCTIONS } from '../../long/accuracy/functions.ts';
import { type Case, expand, functions, type Limits, statements } from './case.ts';
import { LOGARITHM, NEGATABLE } from './ptx-cases.ts';

const TRUTHS = {
  ...Object.fromEntries(MATH_FUNCTIONS.map(({ name, truth }) => [name, truth])),
  erfinv: (x) => exact.erfinv(big(x)),
  erfcx: (x) => exact.erfcx(big(x)),
  normcdf: (x) => erfc(big(-x).mul(sqrt(big(0.5)))).scale(-1),
  cyl_bessel_i0: (x) => exact.besselI(0, big(Math.min(Math.abs(x), 800))),
};

function truthOf(name: string, signature: string): Limits {
  const asNumber = (value) => (typeof value === 'number' ? value : value.toNumber());
  return signature[0] === 'T' && TRUTHS[name] && { truth: (...operands) => asNumber(TRUTHS[name](...operands)) };
}

/** The float and the double version; `T` in the signature stands for each. */
function real(
  patterns: string,
  signature: string,
  bounds = [0, 0],
  limits: Limits = {},
  doubleLimits = limits,
): Case[] {
  return expand(patterns).flatMap((name) => [
    ...functions(`${name}f`, signature.replaceAll('T', 'f'), {
      ulp: bounds[0],
      ...truthOf(name, signature),
      ...limits,
    }),
    ...functions(name, signature.replaceAll('T', 'd'), {
      ulp: bounds[1],
      ...truthOf(name, signature),
      ...doubleLimits,
    }),
  ]);
}

/** For a function with a pointer. `#` stands for its suffix. */
function withPointer(name: string, signature: string, body: string, bounds = [0, 0], limits: Limits = {}): Case[] {
  return [...'fd'].map((letter, index) => {
    const source = `decltype(a) x, y; int n; ${body.replace('#', index ? '' : 'f')}`;
    return statements(`${name}(${letter})`, signature.replaceAll('T', letter), source, {
      ulp: bounds[index],
      ...limits,
    });
  });
}

const farError = (error: number) => ({ reach: 12, absolute: (x) => (Math.abs(x) < 8 ? 0 : error) });
const ofOrder = (error: number, where: Limits['where']) => ({ reach: 60, absolute: error, where });
/** For a tiny argument or zero, nvcc's `jn` gives NaN where the value is 0. */
const isNotTiny = (_, x) => !(Math.abs(x) < 1e-6);
const outside = (from: number, to: number) => ({ reach: 30, where: (x) => !(x > from && x < to) });

export const MATH_CASES = [
  ...real('ceil floor trunc round rint nearbyint fabs logb', 'T:T'),
  ...real('copysign fdim fmod remainder nextafter', 'T:TT'),
  ...real('fmin fmax', 'T:TT', [0, 0], { anyZero: true }),
  ...real('fma', 'T:TTT'),
  ...real('ldexp scalbn', 'T:Tn'),
  ...real('ilogb', 'i:T'),
  ...real('llrint llround lrint lround', 'l:T'),
  // The bounds of a float's quotient and root are those without nvcc's -prec-div and -prec-sqrt.
  ...real('sqrt', 'T:T', [1, 0]),
  statements('float /', 'f:ff', 'return a / b;', { ulp: 2 }),
  statements('double /', 'd:dd', 'return a / b;'),
  ...real('rsqrt', 'T:T', [2, 1]),
  ...real('cbrt rcbrt expm1 log log2 log1p', 'T:T', [1, 1]),
  ...real('exp exp2 exp10', 'T:T', [2, 1], { reach: 130 }),
  ...real('log10 cosh tanh', 'T:T', [2, 1]),
  ...real('sin cos atan erf', 'T:T', [2, 2]),
  ...real('asin acos', 'T:T', [2, 2], { reach: 1 }),
  ...real('tan', 'T:T', [4, 2]),
  ...real('sinpi cospi', 'T:T', [1, 2]),
  ...real('sinh', 'T:T', [3, 2]),
  ...real('atanh', 'T:T', [3, 2], { reach: 1 }),
  ...real('asinh', 'T:T', [3, 3]),
  ...real('acosh', 'T:T', [4, 3]),
  ...real('atan2 hypot', 'T:TT', [3, 2]),
  ...real('pow', 'T:TT', [4, 2]),
  ...real('rhypot', 'T:TT', [2, 1]),
  ...real('norm3d', 'T:TTT', [3, 2]),
  ...real('rnorm3d', 'T:TTT', [2, 1]),
  ...real('norm4d', 'T:TTTT', [3, 2]),
  ...real('rnorm4d', 'T:TTTT', [2, 1]),
  ...real('erfc', 'T:T', [4, 5]),
  ...real('erfcx', 'T:T', [4, 4]),
  ...real('normcdf', 'T:T', [5, 5]),
  ...real('erfinv', 'T:T', [2, 5], { reach: 1 }),
  ...real('erfcinv', 'T:T', [4, 6], { reach: 2, anyZero: true }),
  ...real('normcdfinv', 'T:T', [5, 8], { reach: 1, anyZero: true }),
  ...real('lgamma', 'T:T', [6, 4], outside(-10.001, -2.264), outside(-23.0001, -2.2637)),
  ...real('tgamma', 'T:T', [5, 10], { reach: 36 }),
  ...real('j0 j1 y0 y1', 'T:T', [9, 7], farError(2.2e-6), farError(5e-12)),
  ...[
    ...real('jn', 'T:nT', [], ofOrder(2.2e-6, isNotTiny), ofOrder(5e-12, isNotTiny)),
    ...real(
      'yn',
      'T:nT',
      [],
      { reach: 60, absolute: 2.2e-6, ulp: (n) => 2 + 2.5 * Math.min(n, 128) },
      ofOrder(5e-12, (n, x) => !(x >= 0 && x < 1.5 * n)),
    ),
  ].map((each) => ({
    ...each,
    // The time grows with the order.
    body: each.body.replace('(a,', '(min(a, 128),'),
  })),
  ...real('cyl_bessel_i0 cyl_bessel_i1', 'T:T', [6, 6], { reach: 20 }),
  ...withPointer('sincos', 'T:T', 'sincos#(a, &x, &y); return lane % 2 ? x : y;', [2, 2]),
  ...withPointer('sincospi', 'T:T', 'sincospi#(a, &x, &y); return lane % 2 ? x : y;', [1, 2]),
  ...withPointer('modf', 'T:T', 'x = modf#(a, &y); return lane % 2 ? x : y;'),
  ...withPointer('frexp', 'T:T', 'x = frexp#(a, &n); return lane % 2 ? x : n;'),
  ...withPointer('remquo', 'T:TT', 'x = remquo#(a, b, &n); return lane % 2 || isnan(x) ? x : n % 8;'),
  ...withPointer('norm', 'T:TTT', 'decltype(a) v[] = {a, b, c}; return norm#(3, v);', [3, 3]),
  ...withPointer('rnorm', 'T:TTT', 'decltype(a) v[] = {a, b, c}; return rnorm#(3, v);', [3, 3]),
  ...[...'fd'].map((letter) =>
    statements(
      `classes(${letter})`,
      `i:${letter}`,
      'return !!isnan(a) + 2 * !!isinf(a) + 4 * !!isfinite(a) + 8 * !!signbit(a);',
    ),
  ),
];

const MODES = '_r{n,z,u,d}';
const INTEGERS = { int: 'i', uint: 'u', ll: 'l', ull: 'L' };
const inOneTurn = (error: number) => ({ absolute: error, reach: 3.14, where: (x) => Math.abs(x) <= Math.PI });
const nearOne = (ulp: number, error: number) => ({ ulp, absolute: (x) => (x >= 0.5 && x <= 2 ? error : 0) });

export const INTRINSIC_CASES = [
  ...Object.entries({ float: 'f', double: 'd' }).flatMap(([type, letter]) => [
    ...functions(`__${letter}{add,sub,mul,div}${MODES}`, `${letter}:${letter}${letter}`),
    ...functions(`__${letter}{rcp,sqrt}${MODES}`, `${letter}:${letter}`),
    ...Object.entries(INTEGERS).flatMap(([name, integer]) => [
      ...functions(`__${type}2${name}${MODES}`, `${integer}:${letter}`),
      ...functions(
        `__${name}2${type}${type === 'double' && name.endsWith('int') ? '_rn' : MODES}`,
        `${letter}:${integer}`,
      ),
    ]),
  ]),
  ...functions(`__fmaf{,_ieee}${MODES}`, 'f:fff'),
  ...functions(`__fma${MODES}`, 'd:ddd'),
  ...functions(`__double2float${MODES}`, 'f:d'),
  ...functions('__frsqrt_rn __saturatef', 'f:f'),
  ...functions('__double2{hi,lo}int', 'i:d'),
  ...functions('__hiloint2double', 'd:ii'),
  ...functions('__fdividef', 'f:ff', { ulp: 2, where: (_, y) => !(Math.abs(y) > 2 ** 126) }),
  ...functions('__expf', 'f:f', { ulp: (x) => 2 + Math.floor(Math.abs(1.173 * x)), reach: 90 }),
  ...functions('__exp10f', 'f:f', { ulp: (x) => 2 + Math.floor(Math.abs(2.97 * x)), reach: 40 }),
  ...functions('__logf', 'f:f', nearOne(3, 2 ** -21.41)),
  ...functions('__log2f', 'f:f', LOGARITHM),
  ...functions('__log10f', 'f:f', nearOne(3, 2 ** -24)),
  ...functions('__sinf', 'f:f', inOneTurn(2 ** -21.41)),
  ...functions('__cosf', 'f:f', inOneTurn(2 ** -21.19)),
  statements('__sincosf', 'f:f', 'float x, y; __sincosf(a, &x, &y); return lane % 2 ? x : y;', inOneTurn(2 ** -21.19)),
  // These two have no bounds but those of the functions that define them.
  ...functions('__tanf', 'f:f', { ...inOneTurn(0), absolute: (x) => 2 ** -20 / Math.cos(x) ** 2 }),
  ...functions('__powf', 'f:ff', { ulp: (x, y) => 2 + 4 * Math.abs(y) * Math.max(1, Math.abs(Math.log2(x))) || 0 }),
  ...functions('__tanhf', 'f:f', { ulp: 2 ** 13 }),
  ...functions('__{,u}{mul24,mulhi,hadd,rhadd}', 'u:ii'),
  ...functions('__{,u}mul64hi', 'L:ll'),
  ...functions('__{,u}sad __byte_perm', 'u:iii'),
  ...functions('__{clz,ffs,popc,brev} abs', 'u:i'),
  ...functions('__{clz,ffs,popc,brev}ll llabs', 'L:l'),
  ...functions('__funnelshift_{l,r}{,c}', 'u:uun'),
  statements('__fns', 'u:unn', 'return __fns(a, b & 31, lane % 2 ? c : -c);', NEGATABLE),
  ...[...'iu'].flatMap((letter) => functions('__dp4a __dp2a_{lo,hi}', `${letter}:${letter.repeat(3)}`)),
  ...['i:ii', 'u:ui', 'l:ll', 'L:LL'].flatMap((signature) => functions('min max', signature)),
  ...functions('__v{abs,absss,neg,negss}{2,4}', 'u:u'),
  ...functions(
    '__v{{add,sub}{,ss,us},haddu,{cmp,set}{eq,ne},{absdiff,avg,max,min,sad,{cmp,set}{ge,gt,le,lt}}{s,u}}{2,4}',
    'u:uu',
  ),
  ...functions('__vi{min,max}_{s32,s16x2}_relu', 'u:ii'),
  ...functions('__vi{min3,max3,addmin,addmax}_{s32,u32,s16x2,u16x2,s32_relu,s16x2_relu}', 'u:iii'),
  ...expand('__vib{min,max}_{s,u}32').map((name) =>
    statements(name, 'u:ii', `bool p; unsigned r = ${name}(a, b, &p); return r * 2 + p;`),
  ),
  ...expand('__vib{min,max}_{s,u}16x2').map((name) =>
    statements(name, 'u:uu', `bool p, q; unsigned r = ${name}(a, b, &p, &q); return r * 5 + p + 2 * q;`),
  ),
  ...[
    ['atomic{Add,Sub,Exch,Min,Max,And,Or,Xor}{,_block}', 'i'],
    ['atomic{Min,Max,Inc,Dec}{,_system}', 'u'],
    ['atomic{Add,Exch,Min,Max,And,Or,Xor}', 'L'],
    ['atomic{Add,Exch}', 'f'],
    ...[...'dhHbB'].map((letter) => ['atomicAdd', letter]),
  ].flatMap(([names, letter]) =>
    expand(names.replace('Sub,', '')).map((name) =>
      statements(
        `${name}(${letter})`,
        `${letter}:${letter}${letter}`,
        `Result *p = (Result *)cell; *p = a; a = ${name}(p, b); __threadfence(); return lane % 4 ? *p : a;`,
      ),
    ),
  ),
  statements('atomicSub', 'i:ii', 'int *p = (int *)cell; *p = a; atomicSub(p, b); return *p;'),
  ...[...'uLS'].map((letter) =>
    statements(
      `atomicCAS(${letter})`,
      `${letter}:${letter.repeat(3)}`,
      'Result *p = (Result *)cell; *p = a; atomicCAS(p, b, c); return *p;',
    ),
  ),
];

const RELATIONS = '{eq,ne,lt,le,gt,ge}{,u}';

export const SHORT_FLOAT_CASES = [
  ['half', 'h', 'H'],
  ['bfloat16', 'b', 'B'],
].flatMap(([type, one, pair]) => {
  const typed = (names: string, signature: string, limits = {}) =>
    functions(names, signature.replaceAll('T', one).replaceAll('P', pair), limits);
  return [
    ...Object.entries({ short: 's', ushort: 'S', ...INTEGERS }).flatMap(([name, letter]) => [
      ...typed(`__${name}2${type}${MODES}`, `T:${letter}`),
      ...typed(`__${type}2${name}${MODES}`, `${letter}:T`),
    ]),
    ...typed(`__float2${type}{,${MODES}}`, 'T:f'),
    ...typed(`__double2${type}`, 'T:d'),
    ...typed(`__${type}2float`, 'f:T'),
    ...typed(`__${type}2{,u}char_rz __hisnan __hisinf`, 'i:T'),
    ...typed(`__floats2${type}2_rn`, 'P:ff'),
    ...typed(`__{low,high}s2${type}2`, 'P:PP'),
    ...typed('__{low,high}2float', 'f:P'),
    ...typed('__h{add,sub,mul}{,_rn,_sat} __hdiv __h{min,max}{,_nan}', 'T:TT'),
    ...typed('__h{add,sub,mul}2{,_rn,_sat} __h2div __h{min,max}2{,_nan}', 'P:PP'),
    ...typed('__hfma{,_sat,_relu}', 'T:TTT'),
    ...typed('__hfma2{,_sat,_relu} __hcmadd', 'P:PPP'),
    ...typed('__h{neg,abs} h{ceil,floor,trunc,rint}', 'T:T'),
    ...typed('__h{neg,abs,isnan}2 __lowhigh2highlow h2{ceil,floor,trunc,rint}', 'P:P'),
    ...typed('h{cos,sin,exp,exp2,exp10,log,log2,log10,rcp,rsqrt,sqrt,tanh}', 'T:T', { ulp: 1 }),
    ...typed('h2{cos,sin,exp,exp2,exp10,log,log2,log10,rcp,rsqrt,sqrt,tanh}', 'P:P', { ulp: 1 }),
    ...typed(`__h${RELATIONS}`, 'i:TT'),
    ...typed(`__hb${RELATIONS}2 __h${RELATIONS}2_mask`, 'u:PP'),
    ...typed(`__h${RELATIONS}2`, 'P:PP'),
  ];
});
