// Image instructions as calls of the host, which has the formats and the rules of sampling.
import { type ImageShape, imageShapeOf, samplerFlags } from '../../../front/builtins/opaque-types.ts';
import type { Builder } from '../../../ir/builder.ts';
import { isZero } from '../../../ir/constant.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarBits, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { ImageOperands, Op } from '../../../spirv/enums.generated.ts';
import { callHost, inRecord, Space } from '../host-calls.ts';
import { ImageProperty, Item, TexelKind } from '../machine.ts';

function shapeOf({ type }: Value): ImageShape {
  const shape = imageShapeOf(type) ?? unsupported('the operand is no image');
  return shape.isMultisampled ? unsupported('the emulator has no multisampled images') : shape;
}

/** The image and the sampler. */
function partsOf(sampled: Value): Value[] {
  const isMadeHere = sampled.kind === 'instruction' && sampled.op === Opcode.Spirv && sampled.subop === Op.SampledImage;
  return isMadeHere ? sampled.operands : unsupported('a sampled image must be made where it is used');
}

/** Between a channel as the program has it and its 32 bits. */
function converted(builder: Builder, value: Value, type: Type, isSigned: boolean): Value {
  if (type.kind === 'int') return builder.resize(value, type, isSigned);
  return builder.cast(scalarBits(type) < scalarBits(value.type) ? Opcode.FPTrunc : Opcode.FPExt, value, type);
}

/** Three, with zeros for those that the image does not have. A layer follows the last of its dimensions. */
function coordinatesOf(builder: Builder, image: Value, coordinates: Value): Value[] {
  const { dimensions, isArrayed } = shapeOf(image);
  const type = scalarOf(coordinates.type).kind === 'int' ? builder.types.i32 : builder.types.f32;
  const given = builder.members(coordinates).slice(0, dimensions + Number(isArrayed));
  return [0, 1, 2].map((axis) =>
    given[axis] ? converted(builder, given[axis], type, true) : builder.constants.zero(type),
  );
}

/** `details` are the mask of image operands, and their values. */
function kindOf(texel: Type, [mask, ...values]: readonly Value[]): TexelKind {
  if (!values.every(isZero)) unsupported('the emulator has no mipmapped images');
  if (scalarOf(texel).kind === 'float') return TexelKind.Float;
  return mask?.kind === 'int' && mask.signed & ImageOperands.ZeroExtend ? TexelKind.Unsigned : TexelKind.Signed;
}

function channelType({ types }: Builder, kind: TexelKind): Type {
  return kind === TexelKind.Float ? types.f32 : types.i32;
}

function read({ type, operands }: Instruction, builder: Builder, image: Value, sampler: Value | 0): Value {
  const kind = kindOf(type, operands.slice(2));
  const coordinates = coordinatesOf(builder, image, operands[1]);
  const name = coordinates[0].type.kind === 'float' ? 'sample' : 'fetch';
  callHost(builder, name, builder.types.void, [image, kind, sampler, ...coordinates]);
  return builder.mapLanes(type, [], (_, lane) => {
    const channel = builder.load(channelType(builder, kind), inRecord(builder, Item.Texel + 4 * lane));
    return converted(builder, channel, scalarOf(type), kind === TexelKind.Signed);
  });
}

function write({ operands: [image, coordinates, texel, ...details] }: Instruction, builder: Builder): null {
  const kind = kindOf(texel.type, details);
  for (const [lane, value] of builder.members(texel).entries()) {
    const channel = converted(builder, value, channelType(builder, kind), kind === TexelKind.Signed);
    builder.store(channel, inRecord(builder, Item.Texel + 4 * lane, Space.Shadowed));
  }
  callHost(builder, 'write', builder.types.void, [image, kind, ...coordinatesOf(builder, image, coordinates)]);
  return null;
}

/** Gives undefined for an instruction that has nothing to do with images. */
export function lowerImageInstruction(instruction: Instruction, builder: Builder): Value | null | undefined {
  const { subop, type, operands } = instruction;
  const query = (property: ImageProperty): Value =>
    builder.resize(callHost(builder, 'query', builder.types.i32, [operands[0], property]), scalarOf(type));
  switch (subop) {
    case Op.ConstantSampler: {
      const [addressing, normalized, filter] = operands.map((operand) => (operand.kind === 'int' ? operand.signed : 0));
      return builder.emit(Opcode.BitCast, type, [builder.constants.i32(samplerFlags(addressing, normalized, filter))]);
    }
    // Its users look through it.
    case Op.SampledImage:
      return null;
    case Op.Image:
      return partsOf(operands[0])[0];
    case Op.ImageSampleExplicitLod:
      return read(instruction, builder, ...(partsOf(operands[0]) as [Value, Value]));
    case Op.ImageRead:
      return read(instruction, builder, operands[0], 0);
    case Op.ImageWrite:
      return write(instruction, builder);
    case Op.ImageQuerySize:
    case Op.ImageQuerySizeLod:
      return builder.mapLanes(type, [], (_, axis) =>
        query(axis < shapeOf(operands[0]).dimensions ? ImageProperty.Width + axis : ImageProperty.Layers),
      );
    case Op.ImageQueryOrder:
      return query(ImageProperty.Order);
    case Op.ImageQueryFormat:
      return query(ImageProperty.Format);
    case Op.ImageQueryLevels:
      return builder.constants.of(type, 1);
    default:
      return undefined;
  }
}
