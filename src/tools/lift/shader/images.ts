// A shader's image accesses as a kernel's, which always move four lanes and name their type.
import { imageShapeOf } from '../../../front/builtins/opaque-types.ts';
import { isZero } from '../../../ir/constant.ts';
import { unsupported } from '../../../ir/problem.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { ImageOperands, Op, OpClass } from '../../../spirv/enums.generated.ts';
import { INSTRUCTIONS, instructionOf } from '../../../spirv/grammar.ts';
import { isOpenCl } from '../builtin-calls.ts';
import { type CallArgument, callMangled, openClTypeName, plain } from '../signatures.ts';
import type { ShaderBody, ShaderHandlers } from './body.ts';

const OFFSETS = ImageOperands.ConstOffset | ImageOperands.Offset;
/** Any access of a kernel's has their effect, or needs none. */
const IMPLIED =
  ImageOperands.MakeTexelAvailable |
  ImageOperands.MakeTexelVisible |
  ImageOperands.NonPrivateTexel |
  ImageOperands.VolatileTexel |
  ImageOperands.SignExtend |
  ImageOperands.ZeroExtend |
  ImageOperands.Nontemporal;

function withLanes({ builder }: ShaderBody, value: Value, count: number): Value {
  if (laneCount(value.type) === count) return value;
  const [scalar, lanes] = [scalarOf(value.type), builder.members(value)];
  const kept = Array.from({ length: count }, (_, lane) => lanes[lane] ?? builder.constants.zero(scalar));
  return count === 1 ? kept[0] : builder.compose(builder.types.vector(scalar, count), kept);
}

interface Access {
  readonly coordinates: CallArgument;
  /** Undefined for level 0. */
  readonly level: Value | undefined;
  readonly texel: Type;
  readonly isUnsigned: boolean;
  /** How OpenCL C's `read_image…` and `write_image…` end. */
  readonly suffix: string;
}

/** The image operands start at `maskAt`. The sign of a texel is in them, or else in its type. */
function accessOf(step: ShaderBody, image: Value, texelType: number, maskAt: number): Access {
  const { builder, spirv, lifter } = step;
  const isSampling = step.op === Op.ImageSampleExplicitLod;
  const shape = imageShapeOf(image.type) ?? unsupported('this is not an image');
  const mask = step.count > maskAt ? step.word(maskAt) : 0;
  const level = mask & ImageOperands.Lod && !isZero(step.value(maskAt + 1)) ? step.value(maskAt + 1) : undefined;
  if (mask & ~(IMPLIED | ImageOperands.Lod | (isSampling ? 0 : OFFSETS)) || (level && !isSampling))
    unsupported('a kernel has no image access with these operands');
  const scalar = scalarOf(lifter.type(texelType));
  if (scalarBits(scalar) !== 32) unsupported("a kernel's texels have 32-bit lanes");
  const count = shape.dimensions + Number(shape.isArrayed);
  let coordinates = withLanes(step, step.value(1), count);
  if (mask & OFFSETS)
    coordinates = builder.add(
      coordinates,
      withLanes(step, step.value(maskAt + (mask & ImageOperands.Lod ? 2 : 1)), count),
    );
  const scalarType =
    spirv.opcodeOf(texelType) === Op.TypeVector ? spirv.operands(spirv.definition(texelType))[0] : texelType;
  const isSigned =
    mask & ImageOperands.SignExtend ||
    (!(mask & ImageOperands.ZeroExtend) && spirv.operands(spirv.definition(scalarType))[1]);
  const isUnsigned = scalar.kind === 'int' && !isSigned;
  return {
    coordinates: plain(withLanes(step, coordinates, count === 3 ? 4 : count)),
    level,
    texel: builder.types.vector(scalar, 4),
    isUnsigned,
    suffix: scalar.kind === 'float' ? 'f' : isUnsigned ? 'ui' : 'i',
  };
}

function read(step: ShaderBody): Value {
  const image = step.value(0);
  const { coordinates, texel, isUnsigned, suffix } = accessOf(step, image, step.spirv.resultType(step.at), 2);
  const name = isOpenCl(step) ? `read_image${suffix}` : `__spirv_ImageRead_R${openClTypeName(texel, isUnsigned)}`;
  return withLanes(step, callMangled(step, name, texel, [plain(image), coordinates]), laneCount(step.type));
}

function write(step: ShaderBody): null {
  const image = step.value(0);
  const { coordinates, isUnsigned, suffix } = accessOf(step, image, step.spirv.typeOf(step.word(2)), 3);
  const args = [plain(image), coordinates, plain(withLanes(step, step.value(2), 4), isUnsigned)];
  callMangled(step, isOpenCl(step) ? `write_image${suffix}` : '__spirv_ImageWrite', step.type, args);
  return null;
}

function sample(step: ShaderBody): Value {
  const { types, constants } = step.builder;
  const [image, sampler] = [0, 1].map((index) => step.pick(step.value(0), index));
  const { coordinates, level, texel, isUnsigned, suffix } = accessOf(step, image, step.spirv.resultType(step.at), 2);
  const pair = [plain(image), plain(sampler)];
  if (isOpenCl(step))
    return callMangled(step, `read_image${suffix}`, texel, [...pair, coordinates, ...(level ? [plain(level)] : [])]);
  const literals = image.type.kind === 'target' ? image.type.literals : [];
  const sampled = callMangled(
    step,
    '__spirv_SampledImage',
    types.target('spirv.SampledImage', [types.void], literals),
    pair,
  );
  const operands = [plain(constants.i32(ImageOperands.Lod)), plain(level ?? constants.zero(types.f32))];
  const name = `__spirv_ImageSampleExplicitLod_R${openClTypeName(texel, isUnsigned)}`;
  return callMangled(step, name, texel, [plain(sampled), coordinates, ...operands]);
}

/** OpenCL C's channel order and channel data type. */
export function imageFormat(step: ShaderBody, image: Value): Value[] {
  const { builder, lifter } = step;
  return [Op.ImageQueryOrder, Op.ImageQueryFormat].map((op) => {
    const [{ name, constants }] = lifter.builtinsFor(op);
    const symbol = isOpenCl(step) ? name : `__spirv_${INSTRUCTIONS.nameOf(op).slice('Op'.length)}`;
    return builder.add(callMangled(step, symbol, builder.types.i32, [plain(image)]), isOpenCl(step) ? 0 : constants[0]);
  });
}

const QUERIES: readonly Op[] = [Op.ImageQuerySize, Op.ImageQuerySizeLod, Op.ImageQueryLevels];

export const IMAGES: ShaderHandlers = [
  [[Op.ImageRead, Op.ImageFetch], read],
  [Op.ImageWrite, write],
  [Op.ImageSampleExplicitLod, sample],
  [Op.SampledImage, (step) => step.bundle(step.type, step.values(0))],
  [Op.Image, (step) => step.pick(step.value(0), 0)],
];

/** For an instruction without a handler above. */
export function isBeyondKernels(op: Op): boolean {
  return instructionOf(op).class === OpClass.Image && !QUERIES.includes(op);
}
