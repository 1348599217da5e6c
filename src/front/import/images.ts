// Reading, writing and querying images, and making samplers.

import type { Builder, Operand } from '../../ir/builder.ts';
import { Opcode } from '../../ir/opcode.ts';
import { laneCount, scalarOf, type TargetType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Dim, ImageOperands, Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import {
  type ImageShape,
  imageShapeOf,
  isOpaque,
  SAMPLED_IMAGE,
  SAMPLER,
  samplerLiterals,
} from '../builtins/opaque-types.ts';
import type { Builtin } from '../builtins/table.ts';
import type { BuiltinCall } from './call.ts';

function shapeOf(call: BuiltinCall): ImageShape {
  return imageShapeOf(call.arg(0).type) ?? call.refuse('its first argument is not an image');
}

/** The image operand that says how to extend an integer texel; before SPIR-V 1.4 the image's format alone does. */
export function texelExtension({ environment }: BuiltinCall, texel: Type, isUnsigned: boolean): number {
  if (scalarOf(texel).kind !== 'int' || environment.version < Version.V1_4) return 0;
  return isUnsigned ? ImageOperands.ZeroExtend : ImageOperands.SignExtend;
}

function imageOperands(mask: number, parameters: readonly Operand[]): Operand[] {
  return mask === 0 ? [] : [mask, ...parameters];
}

/** From the flags of OpenCL C. SPIR 1.2 passes them as the sampler, straight or from a constant. */
function samplerFrom(call: BuiltinCall, value: Value): Value {
  const { builder } = call;
  if (isOpaque(value.type, SAMPLER)) return value;
  const source = value.kind === 'instruction' && value.op === Opcode.Load ? value.operands[0] : undefined;
  const flags = source?.kind === 'variable' && source.isConstant ? source.initializer : value;
  if (flags?.kind !== 'int') return call.refuse('a sampler must be a constant or an argument');
  return call.core(Op.ConstantSampler, builder.types.target(SAMPLER), samplerLiterals(flags.signed));
}

export function lowerSampler(call: BuiltinCall): Value {
  return samplerFrom(call, call.arg(0, 'integer'));
}

/** OpenCL C pads the gradients of a volume to four lanes. */
function withoutFourthLane(builder: Builder, value: Value): Value {
  return laneCount(value.type) === 4 ? builder.shuffle(value, value, [0, 1, 2]) : value;
}

/** After the coordinates may come a level of detail, or two gradients. */
function sampleImage(call: BuiltinCall, extension: number): Value {
  const { builder, type } = call;
  const { types } = builder;
  const image = call.arg(0).type as TargetType;
  const sampledType = types.target(SAMPLED_IMAGE, image.types, image.literals);
  const sampled = builder.spirv(Op.SampledImage, sampledType, [call.arg(0), samplerFrom(call, call.arg(1))]);
  const details =
    call.args.length > 3
      ? call.args.slice(3).map((detail) => withoutFourthLane(builder, detail))
      : [builder.constants.zero(types.f32)];
  const mask = (details.length > 1 ? ImageOperands.Grad : ImageOperands.Lod) | extension;
  // Sampling gives four lanes even from a depth image.
  const texelType = types.vector(scalarOf(type), 4);
  const texel = call.core(Op.ImageSampleExplicitLod, texelType, [sampled, call.arg(2), mask, ...details]);
  return type.kind === 'vector' ? texel : builder.extract(texel, 0);
}

export function lowerReadImage(call: BuiltinCall, { name }: Builtin): Value {
  const { isMultisampled } = shapeOf(call);
  const extension = texelExtension(call, call.resultType('number'), name.endsWith('ui'));
  if (call.args.length > 2 && !isMultisampled) return sampleImage(call, extension);
  const sample = call.args.slice(2);
  const operands = imageOperands((sample.length > 0 ? ImageOperands.Sample : 0) | extension, sample);
  return call.core(Op.ImageRead, call.type, [call.arg(0), call.arg(1), ...operands]);
}

/** A level of detail comes before the texel. */
export function lowerWriteImage(call: BuiltinCall, { name }: Builtin): Value {
  shapeOf(call);
  const level = call.args.slice(2, -1);
  const texel = call.arg(2 + level.length, 'number');
  const mask = (level.length > 0 ? ImageOperands.Lod : 0) | texelExtension(call, texel.type, name.endsWith('ui'));
  return call.core(Op.ImageWrite, call.type, [call.arg(0), call.arg(1), texel, ...imageOperands(mask, level)]);
}

export function lowerImageSize(call: BuiltinCall, { constants: [lane] }: Builtin): Value {
  const { builder } = call;
  const { i32 } = builder.types;
  const { dim, dimensions, isArrayed, isMultisampled } = shapeOf(call);
  const type = call.resultType('int');
  const count = dimensions + Number(isArrayed);
  const sizeType = count === 1 ? i32 : builder.types.vector(i32, count);
  const size =
    dim === Dim.Buffer || isMultisampled
      ? builder.spirv(Op.ImageQuerySize, sizeType, [call.arg(0)])
      : builder.spirv(Op.ImageQuerySizeLod, sizeType, [call.arg(0), 0]);
  const laneOf = (index: number): Value => {
    if (index >= dimensions) return builder.constants.of(scalarOf(type), 0);
    return builder.resize(count === 1 ? size : builder.extract(size, (index + count) % count), scalarOf(type));
  };
  if (lane !== undefined) return laneOf(lane);
  if (type === sizeType) return size;
  return builder.compose(
    type,
    Array.from({ length: laneCount(type) }, (_, index) => laneOf(index)),
  );
}

export function lowerImageQuery(call: BuiltinCall, { signed: op, constants: [first] }: Builtin): Value {
  shapeOf(call);
  return call.builder.add(call.core(op, call.resultType('integer'), call.args), first);
}
