// GLSL.std.450 in OpenCL's math, which is at least as accurate.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { laneCount, scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { GlslStd, OpenClStd } from '../../../spirv/enums.generated.ts';
import { GLSL_STD, OPENCL_STD } from '../../../spirv/grammar.ts';
import { isOpenCl } from '../builtin-calls.ts';
import { callMangled, plain } from '../signatures.ts';
import { throughHalf } from './bits.ts';
import type { ShaderBody } from './body.ts';
import { callMath } from './calls.ts';
import { determinant, inverse, sumOfProducts } from './matrices.ts';
import { storeThrough } from './memory.ts';

type Expansion = (step: ShaderBody, args: Value[]) => Value;

/** Any other that has no expansion below is OpenCL's of the same name. */
const RENAMED: Partial<Record<GlslStd, OpenClStd>> = {
  [GlslStd.RoundEven]: OpenClStd.rint,
  [GlslStd.SAbs]: OpenClStd.s_abs,
  [GlslStd.FSign]: OpenClStd.sign,
  [GlslStd.InverseSqrt]: OpenClStd.rsqrt,
  [GlslStd.UMin]: OpenClStd.u_min,
  [GlslStd.SMin]: OpenClStd.s_min,
  [GlslStd.NMin]: OpenClStd.fmin,
  [GlslStd.UMax]: OpenClStd.u_max,
  [GlslStd.SMax]: OpenClStd.s_max,
  [GlslStd.NMax]: OpenClStd.fmax,
  [GlslStd.UClamp]: OpenClStd.u_clamp,
  [GlslStd.SClamp]: OpenClStd.s_clamp,
  [GlslStd.NClamp]: OpenClStd.fclamp,
};

function clamp(step: ShaderBody, opcode: OpenClStd, value: Value, low: number): Value {
  return callMath(step, opcode, [value, ...[low, 1].map((bound) => step.builder.constants.of(value.type, bound))]);
}

function dot({ builder }: ShaderBody, left: Value, right: Value): Value {
  return sumOfProducts(builder, builder.members(left), builder.members(right));
}

function times({ builder }: ShaderBody, vector: Value, scalar: Value): Value {
  return builder.binary(Opcode.FMul, vector, builder.splat(scalar, vector.type));
}

function oneMinus({ builder }: ShaderBody, value: Value): Value {
  return builder.binary(Opcode.FSub, builder.constants.of(value.type, 1), value);
}

const refract: Expansion = (step, [incident, normal, ratio]) => {
  const { builder } = step;
  const product = (left: Value, right: Value): Value => builder.binary(Opcode.FMul, left, right);
  const cosine = dot(step, normal, incident);
  const k = oneMinus(step, product(product(ratio, ratio), oneMinus(step, product(cosine, cosine))));
  const along = builder.binary(Opcode.FAdd, product(ratio, cosine), callMath(step, OpenClStd.sqrt, [k]));
  const refracted = builder.binary(Opcode.FSub, times(step, incident, ratio), times(step, normal, along));
  return builder.select(builder.compare(Predicate.FOlt, k, 0), builder.constants.zero(step.type), refracted);
};

/** -1 for zero. */
function highestBit(step: ShaderBody, value: Value): Value {
  const { builder } = step;
  const top = builder.constants.of(value.type, scalarBits(value.type) - 1);
  return builder.resize(builder.sub(top, callMath(step, OpenClStd.clz, [value])), step.type, true);
}

function splitFraction(step: ShaderBody, value: Value): Value[] {
  const whole = callMath(step, OpenClStd.trunc, [value]);
  return [callMath(step, OpenClStd.copysign, [step.builder.binary(Opcode.FSub, value, whole), value]), whole];
}

function splitExponent(step: ShaderBody, value: Value): Value[] {
  const { builder } = step;
  const pointee = builder.types.shapedLike(value.type, builder.types.i32);
  const slot = builder.alloca(pointee);
  const name = isOpenCl(step) ? 'frexp' : '__spirv_ocl_frexp';
  return [callMangled(step, name, value.type, [plain(value), { value: slot, pointee }]), builder.load(pointee, slot)];
}

function secondStored(split: (step: ShaderBody, value: Value) => Value[]): Expansion {
  return (step, [value]) => {
    const [first, second] = split(step, value);
    storeThrough(step, 3, second);
    return first;
  };
}

/** The vector of small integers that a word holds, and the integer that stands for 1. */
function packing({ builder: { types } }: ShaderBody, floats: Type, isSigned: boolean): [Type, number] {
  const bits = laneCount(floats) === 4 ? 8 : 16;
  return [types.shapedLike(floats, types.int(bits)), 2 ** (bits - Number(isSigned)) - 1];
}

function pack(isSigned: boolean): Expansion {
  return (step, [floats]) => {
    const { builder } = step;
    const [integers, one] = packing(step, floats.type, isSigned);
    const scaled = builder.binary(Opcode.FMul, clamp(step, OpenClStd.fclamp, floats, isSigned ? -1 : 0), one);
    const rounded = callMath(step, OpenClStd.rint, [scaled]);
    return builder.bitcast(builder.emit(isSigned ? Opcode.FPToSI : Opcode.FPToUI, integers, [rounded]), step.type);
  };
}

function unpack(isSigned: boolean): Expansion {
  return (step, [word]) => {
    const { builder, type } = step;
    const [integers, one] = packing(step, type, isSigned);
    const floats = builder.emit(isSigned ? Opcode.SIToFP : Opcode.UIToFP, type, [builder.bitcast(word, integers)]);
    return clamp(step, OpenClStd.fclamp, builder.binary(Opcode.FDiv, floats, one), -1);
  };
}

const reinterpret: Expansion = ({ builder, type }, [value]) => builder.bitcast(value, type);

const EXPANSIONS: Partial<Record<GlslStd, Expansion>> = {
  [GlslStd.SSign]: (step, [value]) => clamp(step, OpenClStd.s_clamp, value, -1),
  [GlslStd.Fract]: (step, [value]) => step.builder.binary(Opcode.FSub, value, callMath(step, OpenClStd.floor, [value])),
  // OpenCL's `mix` is undefined outside 0 to 1.
  [GlslStd.FMix]: (step, [from, to, part]) => {
    const { builder } = step;
    return builder.binary(
      Opcode.FAdd,
      builder.binary(Opcode.FMul, from, oneMinus(step, part)),
      builder.binary(Opcode.FMul, to, part),
    );
  },
  [GlslStd.Ldexp]: (step, [value, exponent]) => {
    const { builder } = step;
    return callMath(step, OpenClStd.ldexp, [
      value,
      builder.resize(exponent, builder.types.shapedLike(value.type, builder.types.i32), true),
    ]);
  },
  [GlslStd.Modf]: secondStored(splitFraction),
  [GlslStd.Frexp]: secondStored(splitExponent),
  [GlslStd.ModfStruct]: (step, [value]) => step.builder.compose(step.type, splitFraction(step, value)),
  [GlslStd.FrexpStruct]: (step, [value]) => step.builder.compose(step.type, splitExponent(step, value)),
  [GlslStd.Determinant]: ({ builder }, [matrix]) => determinant(builder, matrix),
  [GlslStd.MatrixInverse]: ({ builder }, [matrix]) => inverse(builder, matrix),
  [GlslStd.FaceForward]: (step, [normal, incident, reference]) => {
    const { builder } = step;
    const faces = builder.compare(Predicate.FOlt, dot(step, reference, incident), 0);
    return builder.select(faces, normal, builder.emit(Opcode.FNeg, normal.type, [normal]));
  },
  [GlslStd.Reflect]: (step, [incident, normal]) => {
    const twice = step.builder.binary(Opcode.FMul, dot(step, normal, incident), 2);
    return step.builder.binary(Opcode.FSub, incident, times(step, normal, twice));
  },
  [GlslStd.Refract]: refract,
  [GlslStd.FindUMsb]: (step, [value]) => highestBit(step, value),
  [GlslStd.FindSMsb]: (step, [value]) =>
    highestBit(step, step.builder.xor(value, step.builder.ashr(value, scalarBits(value.type) - 1))),
  [GlslStd.FindILsb]: (step, [value]) => {
    const { builder } = step;
    return highestBit(step, builder.and(value, builder.sub(builder.constants.zero(value.type), value)));
  },
  [GlslStd.PackSnorm4x8]: pack(true),
  [GlslStd.PackSnorm2x16]: pack(true),
  [GlslStd.PackUnorm4x8]: pack(false),
  [GlslStd.PackUnorm2x16]: pack(false),
  [GlslStd.UnpackSnorm4x8]: unpack(true),
  [GlslStd.UnpackSnorm2x16]: unpack(true),
  [GlslStd.UnpackUnorm4x8]: unpack(false),
  [GlslStd.UnpackUnorm2x16]: unpack(false),
  [GlslStd.PackHalf2x16]: ({ builder, type }, [floats]) => builder.bitcast(throughHalf(builder, floats), type),
  [GlslStd.UnpackHalf2x16]: ({ builder, type }, [word]) =>
    builder.emit(Opcode.FPExt, type, [builder.bitcast(word, builder.types.vector(builder.types.f16, 2))]),
  [GlslStd.PackDouble2x32]: reinterpret,
  [GlslStd.UnpackDouble2x32]: reinterpret,
};

export function liftGlsl(step: ShaderBody): Value | undefined {
  if (step.spirv.extendedSets.get(step.word(0))?.name !== GLSL_STD.name) return undefined;
  const opcode: GlslStd = step.word(1);
  const expansion = EXPANSIONS[opcode];
  if (expansion) return expansion(step, step.values(2));
  const name = GLSL_STD.nameOf(opcode);
  const own = RENAMED[opcode] ?? OPENCL_STD.named(name.toLowerCase())?.value ?? unsupported(`a kernel has no ${name}`);
  return callMath(step, own, step.values(2), step.type);
}
