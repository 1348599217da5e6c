// The PTX instructions that one thread carries out alone.
import { assembly, type Case, expand, instructions } from './case.ts';

const INTEGERS = { s16: 's', u16: 'S', s32: 'i', u32: 'u', s64: 'l', u64: 'L' };
const BITS = { b16: 'S', b32: 'u', b64: 'L' };
const WIDE = { s32: 'i', u32: 'u', s64: 'l', u64: 'L' };
const FLOATS = { f32: 'f', f64: 'd' };
const SHORT_FLOATS = { f16: 'h', f16x2: 'H', bf16: 'b', bf16x2: 'B' };
const HALVES = { f16: 'h', f16x2: 'H' };

/** `T` in the signature stands for each type's letter, and the type ends the mnemonic. */
function forTypes(types, patterns: string, signature: string, limits = {}): Case[] {
  return Object.entries(types).flatMap(([type, letter]) =>
    expand(patterns).flatMap((name) => instructions(`${name}.${type}`, signature.replaceAll('T', letter), limits)),
  );
}

function variants(patterns: string, signature: string, text: (variant: string) => string, limits = {}): Case[] {
  return expand(patterns).map((variant) => assembly(text(variant), signature, limits));
}

const isField = (...operands: number[]) => operands.slice(-2).every((count) => count >= 0 && count < 256);

export const NEGATABLE = { where: (...operands: number[]) => operands.at(-1) > -(2 ** 31) };

export const INTEGER_CASES = [
  ...forTypes(INTEGERS, 'add sub mul.{lo,hi} min max', 'T:TT'),
  ...forTypes(INTEGERS, 'div rem', 'T:TT', { where: (_, divisor) => divisor !== 0 }),
  ...forTypes(INTEGERS, 'mad.{lo,hi} sad', 'T:TTT'),
  ...forTypes({ s16: 's', s32: 'i', s64: 'l' }, 'abs neg', 'T:T'),
  ...instructions('{add,sub}.sat.s32 {add,min,max}.{s,u}16x2 {min,max}.relu.{s32,s16x2} mul24.{lo,hi}.{s,u}32', 'u:uu'),
  ...instructions(
    'mad.hi.sat.s32 mad24.{lo,hi}.{s,u}32 mad24.hi.sat.s32 {dp4a,dp2a.lo,dp2a.hi}.{s,u}32.{s,u}32',
    'u:uuu',
  ),
  ...instructions('mul.wide.{s,u}16', 'u:SS'),
  ...instructions('mul.wide.{s,u}32', 'L:uu'),
  ...instructions('mad.wide.{s,u}16', 'u:SSu'),
  ...instructions('mad.wide.{s,u}32', 'L:uuL'),
  ...Object.entries({ 32: 'u:uuuu', 64: 'L:LLLL' }).flatMap(([bits, signature]) => [
    ...variants(
      'add sub',
      signature,
      (name) =>
        `.reg .u${bits} t; ${name}.cc.u${bits} t, %1, %2; ${name}c.cc.u${bits} t, %3, %4; ${name}c.u${bits} %0, t, t;`,
    ),
    ...variants('{lo,hi}.{s,u}', signature, (part) => {
      const [half, sign] = part.split('.');
      const type = sign + bits;
      return `.reg .u${bits} t; mad.${half}.cc.${type} t, %1, %2, %3; madc.${half}.cc.${type} t, %1, t, %4; madc.hi.${type} %0, t, %2, 0;`;
    }),
  ]),
  ...forTypes(BITS, 'and or xor', 'T:TT'),
  ...forTypes(BITS, 'not cnot', 'T:T'),
  ...forTypes(BITS, 'shl', 'T:Tn'),
  ...forTypes(INTEGERS, 'shr', 'T:Tn'),
  ...variants(
    '0x{00,1e,6a,80,96,ca,e8,fe,ff} ((0xf0&0xcc)|0xaa)',
    'u:uuu',
    (table) => `lop3.b32 %0, %1, %2, %3, ${table};`,
  ),
  ...instructions('shf.{l,r}.{clamp,wrap}.b32', 'u:uun'),
  ...instructions('prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}', 'u:uuu'),
  ...forTypes({ b32: 'u', b64: 'L' }, 'popc clz', 'u:T'),
  ...forTypes({ b32: 'u', b64: 'L' }, 'brev', 'T:T'),
  ...forTypes({ b32: 'u', b64: 'L' }, 'bfi', 'T:TTnn', { where: isField }),
  ...forTypes(WIDE, 'bfind{,.shiftamt}', 'u:T'),
  ...forTypes(WIDE, 'bfe', 'T:Tnn', { where: isField }),
  ...variants(
    '%3 t',
    'u:unn',
    (n) => `.reg .b32 t, p; neg.s32 t, %3; and.b32 p, %2, 31; fns.b32 %0, %1, p, ${n};`,
    NEGATABLE,
  ),
  ...instructions('szext.{clamp,wrap}.{s,u}32', 'u:un'),
  ...instructions('bmsk.{clamp,wrap}.b32', 'u:nn'),
];

const SIGNS = '{u32.u32.u32,s32.s32.s32,s32.u32.s32,u32.s32.u32}';

export const VIDEO_CASES = [
  ...instructions(`v{add,sub,absdiff,min,max}.${SIGNS}{,.sat}`, 'u:uu'),
  ...instructions('v{add,absdiff}.{u32.u32.u32,s32.s32.s32}.add vset.{s32.s32,u32.u32}.lt.{add,min,max}', 'u:uuu'),
  ...instructions('vsh{l,r}.{u32.u32,s32.s32}.u32.{clamp,wrap}.add', 'u:unu'),
  ...instructions('vset.{s32.s32,u32.u32,s32.u32}.{eq,ge}', 'u:uu'),
  ...variants(`v{add,sub}.${SIGNS}.{min,max}`, 'u:uuu', (name) => `${name} %0, %1.b2, %2.h1, %3;`),
  ...variants(`v{add,absdiff}.${SIGNS}`, 'u:uuu', (name) => `${name} %0.b1, %1.b3, %2.b0, %3;`),
  ...instructions(`v{add,sub,avrg,absdiff,min,max}{2,4}.{u32.u32.u32,s32.s32.s32,s32.u32.s32}{,.sat,.add}`, 'u:uuu'),
  ...instructions('vset{2,4}.{s32.s32,u32.u32}.{eq,ne,lt,le,gt,ge} vset{2,4}.s32.u32.lt.add', 'u:uuu'),
  ...variants('vadd2.s32.s32.s32{.sat,.add}', 'u:uuu', (name) => `${name} %0.h1, %1.h02, %2.h13, %3;`),
  ...variants('vsub4.s32.s32.u32{.sat,.add}', 'u:uuu', (name) => `${name} %0.b310, %1.b0257, %2.b6143, %3;`),
];

const RELATIONS = '{eq,ne,lt,le,gt,ge}';
const FLOAT_RELATIONS = '{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}';
const BOTH_PREDICATES = 'selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;';

export const COMPARISON_CASES = [
  ...forTypes({ s16: 's', u32: 'u', s32: 'i', s64: 'l' }, `set.${RELATIONS}.u32`, 'u:TT'),
  ...instructions('set.{lo,ls,hi,hs}.f32.u64', 'f:LL'),
  ...forTypes(FLOATS, `set.${FLOAT_RELATIONS}.s32`, 'u:TT'),
  ...Object.entries(SHORT_FLOATS).flatMap(([type, letter]) => [
    ...instructions(`set.{eq,ltu,nan}.u32.${type}`, `u:${letter}${letter}`),
    ...instructions(
      `set.{ne,ge}.${type === 'bf16' ? 'bf16.f16' : `${type}.${type}`}`,
      type === 'bf16' ? 'b:hh' : `${letter}:${letter}${letter}`,
    ),
  ]),
  ...instructions('set.eq.ftz.f32.f32', 'f:ff'),
  ...variants(
    'and or xor',
    'u:ffu',
    (logic) => `.reg .pred p, q, c; setp.lt.s32 c, %3, 0; setp.leu.${logic}.f32 p|q, %1, %2, !c; ${BOTH_PREDICATES}`,
  ),
  assembly(`.reg .pred p, q; setp.gt.f16x2 p|q, %1, %2; ${BOTH_PREDICATES}`, 'u:HH'),
  assembly(`.reg .pred p, q; setp.ne.b64 p, %1, %2; not.pred q, p; xor.pred p, p, q; ${BOTH_PREDICATES}`, 'u:LL'),
  ...instructions('slct.u32.s32', 'u:uui'),
  ...instructions('slct{,.ftz}.f64.f32', 'd:ddf'),
  ...Object.entries(FLOATS).flatMap(([type, letter]) =>
    variants(
      'finite infinite number notanumber normal subnormal',
      `u:${letter}`,
      (kind) => `.reg .pred p; testp.${kind}.${type} p, %1; selp.u32 %0, 1, 0, p;`,
    ),
  ),
  assembly('.reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l};', 'u:u'),
  assembly('.reg .b16 r<4>; mov.b64 {r0, r1, r2, r3}, %1; mov.b64 %0, {r2, r0, r3, r1};', 'L:L'),
  assembly('.reg .f32 t; mov.f32 t, 0f3FC00000; fma.rn.f32 %0, %1, t, -2.5;', 'f:f'),
  assembly(
    '.reg .pred p; .reg .u32 t; mov.u32 %0, 0; mov.u32 t, %1; AGAIN: setp.eq.u32 p, t, 0; @p bra DONE; shr.u32 t, t, 3; add.u32 %0, %0, 1; bra AGAIN; DONE:',
    'u:u',
  ),
];

const ROUNDING = '{rn,rz,rm,rp}';
const isNormalDivisor = (_, y) => !(Math.abs(y) > 2 ** 126);
const IN_ONE_TURN = { absolute: 2 ** -20.5, reach: 3.14, where: (x) => Math.abs(x) <= 2 * Math.PI };
export const LOGARITHM = { ulp: 2, absolute: (x) => (x >= 0.5 && x <= 2 ? 2 ** -22 : 0) };

export const FLOAT_CASES = [
  ...forTypes(FLOATS, `{add,sub,mul,div}.${ROUNDING} min max copysign`, 'T:TT'),
  ...forTypes(FLOATS, `{fma,mad}.${ROUNDING}`, 'T:TTT'),
  ...forTypes(FLOATS, `{rcp,sqrt}.${ROUNDING} abs neg`, 'T:T'),
  ...instructions('{add,mul}.{rn,rz}{.ftz,.sat}.f32 div.rn.ftz.f32 {min,max}{.ftz,.NaN,.xorsign.abs}.f32', 'f:ff'),
  ...instructions('fma.rn{.ftz,.sat}.f32', 'f:fff'),
  ...instructions('{abs,neg,sqrt.rn,rcp.rn}.ftz.f32', 'f:f'),
  ...instructions('div.approx{,.ftz}.f32', 'f:ff', { ulp: 2, where: isNormalDivisor }),
  ...instructions('div.full{,.ftz}.f32', 'f:ff', { ulp: 2 }),
  ...instructions('{rcp,sqrt}.approx{,.ftz}.f32', 'f:f', { ulp: 1 }),
  ...instructions('{rsqrt,ex2}.approx{,.ftz}.f32', 'f:f', { ulp: 2, reach: 130 }),
  ...instructions('{sin,cos}.approx{,.ftz}.f32', 'f:f', IN_ONE_TURN),
  ...instructions('lg2.approx{,.ftz}.f32', 'f:f', LOGARITHM),
  ...instructions('tanh.approx.f32', 'f:f', { ulp: 2 ** 13 }),
  ...instructions('rsqrt.approx.f64', 'd:d', { ulp: 2 }),
  ...instructions('{rcp,rsqrt}.approx.ftz.f64', 'd:d', { ulp: 2 ** 34 }),
  ...forTypes(SHORT_FLOATS, '{add,sub,mul}.rn {min,max}{,.NaN,.xorsign.abs}', 'T:TT'),
  ...forTypes(SHORT_FLOATS, 'fma.rn{,.relu}', 'T:TTT'),
  ...forTypes(SHORT_FLOATS, 'abs neg', 'T:T'),
  ...forTypes(HALVES, '{add,mul}.rn{.ftz,.sat}', 'T:TT'),
  ...forTypes(HALVES, 'fma.rn.sat', 'T:TTT'),
  ...forTypes(HALVES, 'tanh.approx', 'T:T', { ulp: 1, absolute: 2 ** -10.987 }),
  ...forTypes(HALVES, 'ex2.approx', 'T:T', { ulp: 2 }),
  ...forTypes({ bf16: 'b', bf16x2: 'B' }, 'tanh.approx ex2.approx.ftz', 'T:T', { ulp: 1, absolute: 2 ** -8 }),
];

const SCALARS = { f16: 'h', bf16: 'b', ...FLOATS };
const TO_WHOLE = '{rni,rzi,rmi,rpi}';

export const CONVERSION_CASES = [
  ...Object.entries(SCALARS).flatMap(([float, letter]) => [
    ...forTypes(INTEGERS, `cvt.${ROUNDING}.${float}`, `${letter}:T`),
    ...Object.entries(INTEGERS).flatMap(([type, result]) =>
      instructions(`cvt.${TO_WHOLE}.${type}.${float}`, `${result}:${letter}`),
    ),
    ...instructions(`cvt.${TO_WHOLE}.${float}.${float}`, `${letter}:${letter}`),
  ]),
  ...instructions('cvt.rni.{s,u}8.f32 cvt.rpi.ftz.s32.f32', 'u:f', { reach: 300 }),
  ...Object.entries(INTEGERS).flatMap(([to, result]) =>
    Object.entries(INTEGERS).flatMap(([from, letter]) => {
      const canOverflow =
        to !== from &&
        (to[0] !== from[0] ? to[0] === 'u' || +to.slice(1) <= +from.slice(1) : +to.slice(1) < +from.slice(1));
      return instructions(`cvt${canOverflow ? '{,.sat}' : ''}.${to}.${from}`, `${result}:${letter}`);
    }),
  ),
  ...instructions('cvt.{s,u}32.{s,u}8 cvt{,.sat}.{s,u}8.{s,u}32', 'u:u'),
  ...instructions('cvt.rn.f32.{s,u}8 cvt.rn.sat.f32.s32', 'f:u'),
  ...forTypes(FLOATS, `cvt.${ROUNDING}.f16`, 'h:T'),
  ...forTypes(FLOATS, `cvt.${ROUNDING}.bf16`, 'b:T'),
  ...instructions(`cvt.${ROUNDING}.f32.f64 cvt.rn{.ftz,.sat}.f32.f64`, 'f:d'),
  ...forTypes({ f16: 'h', bf16: 'b' }, 'cvt.f32', 'f:T'),
  ...forTypes({ f16: 'h', bf16: 'b', f32: 'f' }, 'cvt.f64', 'd:T'),
  ...instructions('cvt.{ftz,sat}.f32.f32', 'f:f'),
  ...instructions('cvt.rn.f16.bf16', 'h:b'),
  ...instructions('cvt.rn.bf16.f16', 'b:h'),
  ...instructions('cvt.{rn,rz}{.relu,.satfinite}.f16.f32 cvt.rn.sat.f16.f32', 'h:f'),
  ...instructions('cvt.{rn,rz}{,.relu,.satfinite}.f16x2.f32', 'H:ff'),
  ...instructions('cvt.{rn,rz}{,.relu,.satfinite}.bf16x2.f32', 'B:ff'),
  ...variants(
    'rna rn rz rn.relu rna.satfinite',
    'f:f',
    (mode) => `.reg .b32 t; cvt.${mode}.tf32.f32 t, %1; and.b32 %0, t, 0xffffe000;`,
    { where: (x) => !Number.isNaN(x) },
  ),
  ...instructions('cvt.rn.satfinite{,.relu}.{e4m3,e5m2}x2.f32', 'S:ff'),
  ...instructions('cvt.rn.satfinite.{e4m3,e5m2}x2.f16x2', 'S:H'),
  ...instructions('cvt.rn{,.relu}.f16x2.{e4m3,e5m2}x2', 'H:S'),
  ...instructions('cvt.pack.sat.{s,u}16.s32', 'u:uu'),
  ...instructions('cvt.pack.sat.{s,u}{8,4,2}.s32.b32', 'u:nuu'),
];

/** The cell is the last input, and first holds `a`. */
function onCell(text: string, signature: string): Case {
  const each = assembly(text, signature, {}, ['"l"(cell)']);
  return { ...each, body: `*(volatile Bits *)cell = as<Bits>(a); ${each.body}` };
}

const CELL_TYPES = { ...WIDE, ...BITS, ...FLOATS, ...SHORT_FLOATS };

/** Each gives what the cell holds afterwards. */
function updates(patterns: string): Case[] {
  return expand(patterns).map((name) => {
    const letter = CELL_TYPES[name.split('.').at(-1)];
    const bits = { S: 16, h: 16, b: 16, l: 64, L: 64, d: 64 }[letter] ?? 32;
    const operands = `${name.startsWith('atom') ? '%0, ' : ''}[%3], %2${name.includes('cas') ? ', 77' : ''}`;
    return { ...onCell(`${name} ${operands}; ld.volatile.b${bits} %0, [%3];`, `${letter}:${letter}${letter}`), name };
  });
}

const SHARED =
  '__shared__ __align__(16) unsigned s[4 * 64]; unsigned *own = s + 4 * threadIdx.x; unsigned at = __cvta_generic_to_shared(own);';

function inShared(text: string, signature: string): Case {
  const each = assembly(text, signature, {}, ['"l"(cell)', '"r"(at)', '"l"(own)']);
  return { ...each, body: `${SHARED} *(volatile Bits *)cell = as<Bits>(a); ${each.body}` };
}

export const MEMORY_CASES = [
  ...expand(
    '{,.global,.volatile,.global.ca,.global.cg,.global.cs,.global.lu,.global.cv,.relaxed.gpu,.acquire.sys.global,.global.L1::evict_last,.global.L2::128B}',
  ).map((how) => onCell(`ld${how}.u32 %0, [%2 + 4];`, 'u:L')),
  ...expand('{s,u}8 {s,u}16').map((type) => onCell(`ld.global.${type} %0, [%2+2];`, 'u:L')),
  onCell('ld.acquire.cta.u64 %0, [%2];', 'L:L'),
  onCell(
    '.reg .u16 r<4>; ld.global.v4.u16 {r0, _, r2, r3}, [%2]; st.global.v2.u16 [%2], {r3, r0}; ld.u64 %0, [%2];',
    'L:L',
  ),
  onCell(
    '.reg .b64 p; createpolicy.fractional.L2::evict_last.b64 p, 1.0; prefetch.global.L2 [%2]; ld.global.L2::cache_hint.u32 %0, [%2], p;',
    'u:L',
  ),
  onCell(
    '.reg .pred p; setp.lt.s64 p, %1, 0; mov.u64 %0, 5; @!p st.global.u8 [%2 + 1], %0; @p ld.global.u64 %0, [%2];',
    'L:l',
  ),
  ...expand('{.global.wb,.global.cg,.global.cs,.global.wt,.volatile,.relaxed.cta,.release.gpu.global}').map((how) =>
    onCell(`st${how}.u32 [%3 + 4], %2; fence.acq_rel.gpu; membar.cta; ld.u64 %0, [%3];`, 'L:Lu'),
  ),
  ...updates(
    'atom.global.{add,min,max}.{u32,s32,u64} atom.{min,max}.s64 atom.{and,or,xor,exch,cas}.{b32,b64} atom.cas.b16 atom.{inc,dec}.u32',
  ),
  ...updates(
    'atom.add.{f32,f64} atom.add.noftz.{f16,bf16}{,x2} atom.acq_rel.{cta,gpu,sys}.global.add.u32 red.release.gpu.{or.b32,add.f32}',
  ),
  onCell('atom.exch.b64 %0, [%3], %2;', 'L:LL'),
  onCell(
    '.reg .f32 x, y; mov.f32 x, 1.0; mov.f32 y, 2.0; st.global.v2.f32 [%3], {x, y}; atom.global.add.v2.f32 {x, y}, [%3], {%2, x}; ld.volatile.v2.f32 {y, x}, [%3]; sub.f32 %0, y, x;',
    'f:Lf',
  ),
  inShared('st.shared.u64 [%3 + 8], %1; atom.shared.add.u32 %0, [%3 + 12], 9; ld.u32 %0, [%4 + 12];', 'u:L'),
  inShared(
    '.reg .u64 p, g; .reg .u32 q; st.v2.u32 [%4], {%1, 7}; cvta.to.shared.u64 p, %4; cvt.u32.u64 q, p; add.u32 q, q, 4; st.shared.u8 [q], %1; cvt.u64.u32 p, q; cvta.shared.u64 g, p; ld.u32 %0, [g];',
    'u:u',
  ),
  ...expand('global shared local const').map((space) =>
    inShared(`.reg .pred p, q; isspacep.${space} p, %2; isspacep.${space} q, %4; ${BOTH_PREDICATES}`, 'u:u'),
  ),
  ...['', ', n', ', p'].map((limit) =>
    inShared(
      `.reg .u32 n; .reg .pred p; .reg .u64 g; rem.u32 n, %2, 9; setp.lt.u32 p, n, 3; cvta.to.global.u64 g, %3; membar.gl; cp.async.ca.shared.global [%4], [g], 8${limit}; cp.async.commit_group; cp.async.wait_group 0; ld.shared.u64 %0, [%4];`,
      'L:Lu',
    ),
  ),
  ...variants(
    '{tid,ntid,ctaid,nctaid,clusterid,nclusterid,cluster_nctaid}.{x,y} cluster_ctarank',
    'u:u',
    (name) => `mov.u32 %0, %%${name};`,
  ),
  assembly(
    '.reg .u64 s, t; mov.u64 s, %%clock64; nanosleep.u32 20; mov.u64 t, %%clock64; set.ge.u32.u64 %0, t, s;',
    'u:u',
  ),
];
