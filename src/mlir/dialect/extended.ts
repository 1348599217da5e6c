// Operations of the extended instruction sets GLSL.std.450 and OpenCL.std.
import type { OpFamily } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { lanesOf, same, scalarOf } from '../ir/types.ts';
import { unary } from './arithmetic.ts';
import { derived, ONE_TYPE, sameType } from './rules.ts';

function prefixed(prefix: string, family: OpFamily): OpFamily {
  return { ...family, names: family.names.replace(/\S+/g, `${prefix}.$&`) };
}

function uniform(names: string, sort: string, arity: 2 | 3): OpFamily {
  const operands = ['x', 'y', 'z'].slice(0, arity).map((name) => `${name}:${sort}`);
  return { names, signature: `${operands.join(' ')} -> result:${sort}`, syntax: '%* {} : !result', rules: [ONE_TYPE] };
}

function mapping(names: string, from: string, to: string): OpFamily {
  return { names, signature: `operand:${from} -> result:${to}`, syntax: '{} %operand : !operand -> !result' };
}

function verifyFrexp(op: Operation): string | false {
  const operand = op.operands[0].type;
  const { members } = op.typeOf<'struct'>('result');
  if (members.length !== 2) return 'result type must be a struct type with two memebers';
  const [significand, exponent] = members.map(({ type }) => type);
  if (!same(significand, operand))
    return 'member zero of the resulting struct type must be the same type as the operand';
  const subject = 'member one of the resulting struct type must';
  if (!/^[su]?i32$/.test(scalarOf(exponent).key)) {
    // MLIR's text for a vector lacks the space, and its users' tests expect that.
    return `${subject}${exponent.kind === 'vector' ? '' : ' '}be a scalar or vector of 32 bit integer type`;
  }
  return lanesOf(exponent) !== lanesOf(operand) && `${subject} have the same number of components as the operand type`;
}

function verifyLdexp(op: Operation): string | false {
  const [x, exponent] = op.operands.map(({ type }) => type);
  if ((x.kind === 'vector') !== (exponent.kind === 'vector')) return 'operands must both be scalars or vectors';
  return lanesOf(x) !== lanesOf(exponent) && 'operands must have the same number of elements';
}

function glslFamilies(): OpFamily[] {
  const matchesElement = 'result type must match operand element type';
  return [
    unary('Acos Acosh Asin Asinh Atan Atanh Cos Cosh Exp Exp2 Log Log2 Sin Sinh Tan Tanh', 'shortFloats'),
    unary('Ceil FAbs FSign Floor Fract InverseSqrt Normalize Round RoundEven Sqrt', 'floats'),
    unary('FindILsb SAbs SSign', 'ints'),
    unary('FindSMsb FindUMsb', 'int32s'),
    uniform('Cross FMax FMin Reflect', 'floats', 2),
    uniform('Pow', 'shortFloats', 2),
    uniform('SMax SMin UMax UMin', 'ints', 2),
    uniform('FClamp Fma', 'floats', 3),
    uniform('SClamp UClamp', 'ints', 3),
    mapping('PackHalf2x16', 'float32x2', 'int32'),
    mapping('PackSnorm4x8', 'float32x4', 'int32'),
    mapping('UnpackHalf2x16', 'int32', 'float32x2'),
    mapping('UnpackSnorm4x8', 'int32', 'float32x4'),
    { ...mapping('FrexpStruct', 'floats', 'struct'), verify: verifyFrexp },
    {
      ...mapping('Length', 'floats', 'float'),
      syntax: '%operand {} : !operand -> !result',
      rules: [derived('result', 'operand', matchesElement, scalarOf)],
    },
    {
      names: 'Distance',
      signature: 'p0:floats p1:floats -> result:float',
      syntax: '%* {} : !p0, !p1 -> !result',
      rules: [sameType('p0', 'p1'), derived('result', 'p0', matchesElement, scalarOf)],
    },
    {
      names: 'FMix',
      signature: 'x:floats y:floats a:floats -> result:floats',
      syntax: '{} %x : !x, %y : !y, %a : !a -> !result',
      rules: [sameType('x', 'y', 'a', 'result')],
    },
    {
      names: 'Ldexp',
      signature: 'x:floats exp:ints -> y:floats',
      syntax: '{} %x : !x, %exp : !exp -> !y',
      rules: [sameType('x', 'y')],
      verify: verifyLdexp,
    },
  ];
}

function openClFamilies(): OpFamily[] {
  return [
    unary('acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh', 'floats'),
    unary('ceil erf exp fabs floor log rint round rsqrt sqrt', 'floats'),
    unary('s_abs', 'ints'),
    uniform('atan2 fmax fmin pow', 'floats', 2),
    uniform('s_max s_min u_max u_min', 'ints', 2),
    uniform('fma mix', 'floats', 3),
    {
      names: 'printf',
      signature: 'format:pointer arguments:value* -> result:int',
      syntax: '%format(? %arguments?) {} : !format(?, !arguments?) -> !result',
    },
  ];
}

export function extendedFamilies(): OpFamily[] {
  return [
    ...glslFamilies().map((family) => prefixed('GL', family)),
    ...openClFamilies().map((family) => prefixed('CL', family)),
  ];
}
