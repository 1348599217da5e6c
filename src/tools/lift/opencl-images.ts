// Image instructions as OpenCL C's builtins.
import { imageShapeOf, samplerFlags } from '../../front/builtins/opaque-types.ts';
import { isZero } from '../../ir/constant.ts';
import { calledFunction } from '../../ir/instruction.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handler } from './body.ts';
import { argumentAt, type CallArgument, callMangled, callNamed, plain } from './signatures.ts';

function maskIndex({ op }: FunctionLifter): number {
  return op === Op.ImageWrite ? 3 : 2;
}

function maskOf(step: FunctionLifter): number {
  return step.count > maskIndex(step) ? step.word(maskIndex(step)) : 0;
}

export function isUnsignedTexel(step: FunctionLifter): boolean {
  const isAccess = step.op === Op.ImageRead || step.op === Op.ImageWrite || step.op === Op.ImageSampleExplicitLod;
  return isAccess && (maskOf(step) & ImageOperands.ZeroExtend) !== 0;
}

const KNOWN_OPERANDS =
  ImageOperands.Lod |
  ImageOperands.Grad |
  ImageOperands.Sample |
  ImageOperands.SignExtend |
  ImageOperands.ZeroExtend |
  ImageOperands.Nontemporal;

/** How `read_image…` and `write_image…` end for this texel, if OpenCL C has the access. */
function texelSuffix(step: FunctionLifter, texel: Type, image: Type): string | undefined {
  const shape = imageShapeOf(image);
  const hasLanes = laneCount(texel) === 4 || (shape?.isDepth && laneCount(texel) === 1);
  if (!shape || !hasLanes || maskOf(step) & ~KNOWN_OPERANDS) return undefined;
  if (scalarOf(texel).kind === 'float') return { 16: 'h', 32: 'f' }[scalarBits(texel)];
  return scalarBits(texel) === 32 ? (isUnsignedTexel(step) ? 'ui' : 'i') : undefined;
}

/** The parameters of the image operands. Level 0 goes without saying. */
function details(step: FunctionLifter): CallArgument[] {
  const values = step.values(maskIndex(step) + 1);
  return maskOf(step) & ImageOperands.Lod && values.length === 1 && isZero(values[0])
    ? []
    : values.map((value) =>
        plain(laneCount(value.type) === 3 ? step.builder.shuffle(value, value, [0, 1, 2, -1]) : value),
      );
}

function read(step: FunctionLifter): Value | undefined {
  const suffix = texelSuffix(step, step.type, step.value(0).type);
  if (!suffix || (maskOf(step) & ImageOperands.Lod && details(step).length > 0)) return undefined;
  return callMangled(step, `read_image${suffix}`, step.type, [
    argumentAt(step, 0),
    argumentAt(step, 1),
    ...details(step),
  ]);
}

function write(step: FunctionLifter): Value | undefined {
  const texel = argumentAt(step, 2, isUnsignedTexel(step));
  const suffix = texelSuffix(step, texel.value.type, step.value(0).type);
  if (!suffix || maskOf(step) & ImageOperands.Sample) return undefined;
  return callMangled(step, `write_image${suffix}`, step.type, [
    argumentAt(step, 0),
    argumentAt(step, 1),
    ...details(step),
    texel,
  ]);
}

/** OpenCL C passes the image and the sampler apart, so this call is needed only if something else uses it. */
function combine(step: FunctionLifter): Value {
  const call = callMangled(step, '__spirv_SampledImage', step.type, [argumentAt(step, 0), argumentAt(step, 1)]);
  step.spare.push(call);
  return call;
}

function imageAndSampler(step: FunctionLifter): Value[] | undefined {
  const sampled = step.value(0);
  const isCombined = sampled.kind === 'instruction' && calledFunction(sampled)?.name.includes('__spirv_SampledImageP');
  return isCombined && step.spirv.opcodeOf(step.word(0)) === Op.SampledImage ? sampled.operands.slice(0, 2) : undefined;
}

function sample(step: FunctionLifter): Value | undefined {
  const { builder, type } = step;
  const pair = imageAndSampler(step);
  const suffix = pair && texelSuffix(step, type, pair[0].type);
  if (!suffix) return undefined;
  const texel = imageShapeOf(pair[0].type)?.isDepth ? scalarOf(type) : type;
  const args = [...pair.map((value) => plain(value)), argumentAt(step, 1), ...details(step)];
  const call = callMangled(step, `read_image${suffix}`, texel, args);
  return texel === type ? call : builder.splat(call, type);
}

const SIZE_NAMES: readonly string[] = ['width', 'height', 'depth'];

function size(step: FunctionLifter): Value | undefined {
  const { builder, type } = step;
  const { types, layout } = builder.module;
  const shape = imageShapeOf(step.value(0).type);
  if (!shape || scalarOf(type).kind !== 'int' || (step.count > 1 && !isZero(step.value(1)))) return undefined;
  const names = [...SIZE_NAMES.slice(0, shape.dimensions), ...(shape.isArrayed ? ['array_size'] : [])];
  if (names.length !== laneCount(type)) return undefined;
  const lanes = names.map((name) => {
    const result = name === 'array_size' ? types.int(layout.pointerBits()) : types.i32;
    return builder.resize(callMangled(step, `get_image_${name}`, result, [argumentAt(step, 0)]), scalarOf(type));
  });
  return builder.compose(type, lanes);
}

function query(step: FunctionLifter): Value | undefined {
  const [{ name, constants }] = step.lifter.builtinsFor(step.op);
  if (step.type.kind !== 'int' || !imageShapeOf(step.value(0).type)) return undefined;
  return step.builder.sub(callMangled(step, name, step.type, [argumentAt(step, 0)]), constants[0]);
}

function sampler(step: FunctionLifter): Value {
  const flags = step.builder.constants.i32(samplerFlags(step.word(0), step.word(1), step.word(2)));
  return callNamed(step, step.lifter.builtinsFor(step.op)[0].name, step.type, [flags]);
}

const IMAGE_HANDLERS: ReadonlyMap<Op, Handler> = new Map<Op, Handler>([
  [Op.ImageRead, read],
  [Op.ImageWrite, write],
  [Op.SampledImage, combine],
  [Op.Image, (step) => imageAndSampler(step)?.[0]],
  [Op.ImageSampleExplicitLod, sample],
  [Op.ImageQuerySize, size],
  [Op.ImageQuerySizeLod, size],
  [Op.ImageQueryFormat, query],
  [Op.ImageQueryOrder, query],
  [Op.ImageQueryLevels, query],
  [Op.ImageQuerySamples, query],
  [Op.ConstantSampler, sampler],
]);

export function liftImageAccess(step: FunctionLifter): Value | undefined {
  return IMAGE_HANDLERS.get(step.op)?.(step);
}
