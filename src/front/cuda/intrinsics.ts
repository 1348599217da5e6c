// The `llvm.nvvm.…` intrinsics. Nearly each is one PTX instruction, which its name spells in another way.

import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { libdeviceLowering } from './libdevice.ts';
import { ASSERTION, literalOf, lowerAssertion, lowerVprintf } from './printf.ts';
import { type Arrangement, asInstruction, respelled, type Spelling } from './ptx/calls.ts';
import { readSpecialRegister } from './ptx/special-registers.ts';
import { reinterpret } from './ptx/types.ts';
import { wmmaLowering } from './ptx/wmma.ts';
import { warpLowering } from './warps.ts';

const NVVM_PREFIX = 'llvm.nvvm.';

/** PTX's name for each type that an intrinsic's name has in another form. */
const TYPES: Readonly<Record<string, string>> = {
  f: 'f32',
  d: 'f64',
  h: 'f16',
  bf: 'bf16',
  ff: 'f32',
  v2f16: 'f16x2',
  v2bf16: 'bf16x2',
  s: 's16',
  us: 'u16',
  i: 's32',
  ui: 'u32',
  ll: 's64',
  ull: 'u64',
};

function typeNamed(name = 'f'): string {
  return Object.hasOwn(TYPES, name) ? TYPES[name] : name;
}

/** `NAME.modifiers.TYPE`, where a float may be left out. */
function typed(name: string, rest = ''): string {
  const modifiers = rest.replace('.nan', '.NaN').split('.').slice(1);
  const hasType = /^([fd]|u?[si]|u?ll|(v2)?b?f\d+(x2)?)$/.test(modifiers.at(-1) ?? '');
  const type = typeNamed(hasType ? modifiers.pop() : undefined);
  return [name, ...modifiers, type].join('.');
}

function conversion(from: string, to: string, rounding: string, rest = ''): string {
  const isToInteger = /^[su]/.test(typeNamed(to));
  return `cvt.${rounding}${isToInteger ? 'i' : ''}${rest}.${typeNamed(to)}.${typeNamed(from)}`;
}

const TO_WHOLE: Readonly<Record<string, string>> = { floor: 'rmi', ceil: 'rpi', trunc: 'rzi', round: 'rni' };

function withinType(modifier: string, rest: string): string {
  return typed(`cvt.${modifier}`, rest).replace(/\.\w+$/, '$&$&');
}

/** The older intrinsics have no operand for the barrier's number. */
const onBarrierZero: Arrangement = (call) => [call.builder.constants.i32(0), ...call.args];

const SPELLINGS: readonly Spelling[] = [
  [/^sqrt\.f$/, 'sqrt.approx.f32'],
  [/^(add|mul|div|fma|rcp|sqrt|rsqrt|sin|cos|ex2|lg2|tanh|neg|sad)(\..*)$/, typed],
  [/^f(abs|min|max)(\..*)?$/, typed],
  [/^(floor|ceil|trunc|round)(\..*)$/, (name, rest) => withinType(TO_WHOLE[name], rest)],
  [/^saturate(\..*)$/, (rest) => withinType('sat', rest)],
  [/^mulhi(\..*)$/, (rest) => typed('mul.hi', rest)],
  [/^mul24(\..*)$/, (rest) => typed('mul24.lo', rest)],
  [/^(u?i|u?ll|ff?|d|bf)2(u?i|u?ll|[fdh]|b?f16(?:x2)?|tf32)\.(rna|r[nzmp])(\..*)?$/, conversion],
  [/^(ff|f16x2)\.to\.(e[45]m[32]x2)\.rn(\.relu)?$/, (from, to, relu) => conversion(from, to, 'rn.satfinite', relu)],
  [/^(e[45]m[32]x2)\.to\.(f16x2)\.(rn)(\.relu)?$/, conversion],
  [/^(clz|popc|brev)\.(i|ll)$/, (name, type) => `${name}.b${type === 'i' ? 32 : 64}`],
  [/^(abs|min|max)(\.(?:u?[si]|u?ll))$/, typed],
  [/^(?:prmt|fns|bmsk)(?:\.\w+)?$/, '$&.b32'],
  [/^([sz])ext\.(clamp|wrap)$/, (sign, mode) => `szext.${mode}.${sign === 's' ? 's' : 'u'}32`],
  [/^fsh([lr])\.clamp\.i32$/, 'shf.$1.clamp.b32', (call) => [call.arg(1), call.arg(0), call.arg(2)]],
  [/^idp4a\.([su])\.([su])$/, (left, right) => `dp4a.${left}32.${right}32`],
  [
    /^membar\.\w+$|^fence\.(?:proxy|sc)\..*$|^(?:exit|nanosleep|prefetchu?|discard|applypriority|griddepcontrol)\b.*$/,
    '$&',
  ],
  [/^barrier0$/, 'bar.sync', onBarrierZero],
  [/^barrier0\.(and|or|popc)$/, 'bar.red.$1.u32', onBarrierZero],
  [/^(?:barrier\.n|bar\.sync|barrier(?:\.sync(?:\.cnt)?|\.cta\.sync.*)?)$/, 'bar.sync'],
  [/^barrier\.cta\.red\.(and|or|popc)\..*$/, 'bar.red.$1.u32'],
  [/^(elect\.sync|ldmatrix\..*\.b16)(?:\.p\w+)?$/, '$1'],
  [/^isspacep\.(\w+)(?:\.cluster)?$/, 'isspacep.$1'],
  [/^atomic\.load\.(inc|dec)\.32\b.*$/, 'atom.$1.u32'],
  [/^atomic\.load\.add\.(f\d+)\b.*$/, 'atom.add.$1'],
  [
    /^atomic\.(\w+)\.gen\.[if]\.(cta|sys)\.([if]\d+)\b.*$/,
    (name, scope, type) => `atom.${scope}.${name}.${type.replace('i', 's')}`,
  ],
  [/^cp\.async\.(commit|wait)\.(group|all)$/, 'cp.async.$1_$2'],
  [/^d2i\.lo$/, 'cvt.u32.u64'],
];

function cachedLoad(call: BuiltinCall): Value {
  const align = call.arg(1);
  return call.builder.load(call.type, call.arg(0, 'pointer'), (align.kind === 'int' && align.signed) || undefined);
}

function zero(call: BuiltinCall): Value {
  return call.builder.constants.zero(call.resultType('integer'));
}

/** An argument that stands for a modifier. */
function isSet(call: BuiltinCall, index: number): boolean {
  const flag = call.arg(index);
  return flag.kind === 'int' ? flag.value !== 0n : call.refuse(`argument ${index + 1} must be a constant`);
}

function dotOfHalves(left: string, right: string): Lowering {
  return (call) =>
    asInstruction(`dp2a.${isSet(call, 2) ? 'hi' : 'lo'}.${left}32.${right}32`, () => call.args.toSpliced(2, 1))(call);
}

function findLeadingOne(sign: string, bits: string): Lowering {
  return (call) => asInstruction(`bfind${isSet(call, 1) ? '.shiftamt' : ''}.${sign}${bits}`, () => [call.arg(0)])(call);
}

/** LLVM's numbering of rounding modes. */
const ROUNDINGS = ['rz', 'rn', 'rp', 'rm'];

/** The newest intrinsics have their rounding mode as a last argument. */
function withRoundingArgument(name: string, rest: string): Lowering {
  return (call) => {
    const mode = call.arg(2);
    const rounding = (mode.kind === 'int' && ROUNDINGS[mode.signed]) || call.refuse('its rounding mode is unknown');
    return asInstruction(typed(`${name}.${rounding}`, rest), () => call.args.slice(0, 2))(call);
  };
}

function copyAsync(mnemonic: string, bytes: string): Lowering {
  return asInstruction(mnemonic, ({ args, builder }) => args.toSpliced(2, 0, builder.constants.i32(Number(bytes))));
}

function specialRegister(name: string): Lowering {
  const inPtx = name.replace(/^(cluster|lanemask)\./, '$1_');
  return (call) => reinterpret(call.builder, readSpecialRegister(call, inPtx), call.resultType('integer'));
}

/** Those that take more than another spelling. */
const OTHERS: readonly (readonly [name: RegExp, lowering: (...groups: string[]) => Lowering | undefined])[] = [
  [/^read\.ptx\.sreg\.(.*)$/, specialRegister],
  [/^wmma\.(.*)$/, wmmaLowering],
  [/^(stmatrix\..*\.b16)(?:\.p\w+)?$/, (name) => asInstruction(name, (call) => [call.arg(0), call.args.slice(1)])],
  [/^f(add|mul)(\..*)$/, withRoundingArgument],
  [/^reflect$/, () => zero],
  [/^ld[gu]\.global\./, () => cachedLoad],
  [/^idp2a\.([su])\.([su])$/, dotOfHalves],
  [/^flo\.([su])\.i(32|64)$/, findLeadingOne],
  [/^(cp\.async\.c[ag]\.shared\.global)\.(\d+)(?:\.s)?$/, copyAsync],
  [/^d2i\.hi$/, () => libdeviceLowering('double2hiint')],
  [/^lohi\.i2d$/, () => asInstruction('mov.b64', (call) => [call.args])],
];

function intrinsicLowering(name: string): Lowering | undefined {
  for (const [pattern, lowering] of OTHERS) {
    const match = pattern.exec(name);
    if (match) return lowering(...match.slice(1));
  }
  return warpLowering(name) ?? respelled(name, SPELLINGS);
}

function refuseCall(call: BuiltinCall): never {
  return call.refuse('it is particular to NVIDIA, and SPIR-V has no counterpart');
}

export function nvptxLowering(name: string): Lowering | undefined {
  if (name.startsWith(NVVM_PREFIX)) return intrinsicLowering(name.slice(NVVM_PREFIX.length)) ?? refuseCall;
  if (name.startsWith('__nv_')) return libdeviceLowering(name.slice('__nv_'.length)) ?? refuseCall;
  if (name === '__nvvm_reflect') return zero;
  if (name === ASSERTION) return lowerAssertion;
  // From include/volute/shorthands.h.
  if (name === '__volute_unsupported') return (call) => unsupported(literalOf(call));
  return name === 'vprintf' ? lowerVprintf : undefined;
}
