// Images as textures. One with a single dimension is a 2D texture, whose rows are its layers.
// The runtime edits a texture's declaration to fit the image that it is given: see runtime/webgpu/shader-text.ts.
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { CORE_INSTRUCTIONS } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { ImageDescription, KernelArgument } from '../../target/reflection.ts';
import { membersOf } from './composites.ts';
import { call, construct, type Expression, part, unsigned } from './expression.ts';
import type { FunctionWriter, Write } from './function-writer.ts';
import { bindingOf } from './resources.ts';
import { type Scalar, scalarName, vectorName } from './types.ts';

export interface Texture extends ImageDescription {
  readonly name: Expression;
  /** The alias for its texels, where it is written. */
  readonly texel: string;
}

const FORMAT_ENDINGS: Readonly<Partial<Record<Scalar, string>>> = { f32: 'float', i32: 'sint', u32: 'uint' };

function variableOf(image: Value): GlobalVariable {
  return (image as Instruction).operands[0] as GlobalVariable;
}

/** What the kernel's accesses take the texels for. */
function texelScalar({ fn }: FunctionWriter, binding: number): Scalar {
  let scalar: Scalar = 'f32';
  const note = ({ subop, operands, type }: Instruction): void => {
    if (subop < Op.ImageFetch || subop > Op.ImageWrite || bindingOf(variableOf(operands[0])) !== binding) return;
    const [texel, mask] = subop === Op.ImageWrite ? [operands[2].type, operands[3]] : [type, operands[2]];
    scalar = mask?.kind === 'int' && mask.signed & ImageOperands.SignExtend ? 'i32' : scalarName(texel);
  };
  forEachInstruction(fn, note, CORE_INSTRUCTIONS);
  return scalar;
}

function declare(writer: FunctionWriter, variable: GlobalVariable): Texture {
  const { resources, kernel, owner } = writer;
  const binding = bindingOf(variable);
  const argument = kernel?.arguments.find((each) => each.image && each.binding === binding) as KernelArgument;
  const image = argument.image as ImageDescription;
  const name = resources.addName(argument.name);
  const scalar = texelScalar(writer, binding);
  const shape = image.dimension === '3d' ? '3d' : image.dimension === '2d' && image.arrayed ? '2d_array' : '2d';
  const texel = image.access === 'read' ? '' : owner.addName(`${name}_texel`);
  // Only a format of one channel can be both read and written on every device.
  const [channels, access] = image.access === 'write' ? ['rgba', 'write'] : ['r', 'read_write'];
  const storage = `texture_storage_${shape}<${channels}32${FORMAT_ENDINGS[scalar]}, ${access}>`;
  if (texel) resources.declareBinding(variable, 'storage-image', name, storage);
  else resources.declareBinding(variable, 'sampled-image', name, `texture_${shape}<${scalar}>`);
  if (texel) resources.declarations.push(`alias ${texel} = ${vectorName(scalar, 4)};`);
  return { ...image, name: { text: name, form: 'name' }, texel };
}

function textureOf(writer: FunctionWriter, { operands }: Instruction): Texture {
  const { textures } = writer.resources;
  const variable = variableOf(operands[0]);
  const texture = textures.get(bindingOf(variable)) ?? declare(writer, variable);
  textures.set(bindingOf(variable), texture);
  return texture;
}

function positionIn(writer: FunctionWriter, { dimension, arrayed }: Texture, coordinates: Value): Expression[] {
  const position = writer.value(coordinates);
  if (coordinates.type.kind !== 'vector') return [construct('vec2u', [position, unsigned(0)])];
  if (dimension !== '2d' || !arrayed) return [position];
  const [x, y, layer] = membersOf(writer, position, coordinates.type);
  return [construct('vec2u', [x, y]), layer];
}

const writeRead: Write = (writer, read) => {
  const texture = textureOf(writer, read);
  const level = texture.access === 'read' ? [unsigned(0)] : [];
  const texel = call('textureLoad', texture.name, ...positionIn(writer, texture, read.operands[1]), ...level);
  const converted = call(writer.owner.typeName(read.type), texel);
  return texture.access === 'read' ? converted : writer.perform(read, converted);
};

const writeWrite: Write = (writer, write) => {
  const texture = textureOf(writer, write);
  const value = writer.value(write.operands[2]);
  const texel = call(texture.texel, value.isConstant ? writer.bind(value) : value);
  return writer.perform(
    write,
    call('textureStore', texture.name, ...positionIn(writer, texture, write.operands[1]), texel),
  );
};

const writeSize: Write = (writer, query) => {
  const { name, dimension, arrayed } = textureOf(writer, query);
  const size = call('textureDimensions', name);
  if (query.type.kind !== 'vector') return part(size, '.x');
  return dimension === '2d' && arrayed ? call('vec3u', size, call('textureNumLayers', name)) : size;
};

export const IMAGE_WRITERS: Readonly<Partial<Record<Op, Write>>> = {
  [Op.ImageFetch]: writeRead,
  [Op.ImageRead]: writeRead,
  [Op.ImageWrite]: writeWrite,
  [Op.ImageQuerySize]: writeSize,
  [Op.ImageQuerySizeLod]: writeSize,
};
