// OpenCL's image instructions. An image value becomes the index of its argument, a sampler its flags and an event
// zero, so that all three can pass through phis, selects and memory as the integers that they now are.
import { EVENT, IMAGE, isOpaque, SAMPLER } from '../../front/builtins/opaque-types.ts';
import type { Builder } from '../../ir/builder.ts';
import { type ConstantTable, isZero } from '../../ir/constant.ts';
import { buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { byOpcode, CORE_INSTRUCTIONS, isBinary, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { laneCount, scalarOf, type Type, type TypeTable } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { ImageBinding, type TexelKind } from './image-binding.ts';
import type { Prologue } from './prologue.ts';
import { FIRST_CHANNEL_ORDER, Sampling, samplerFlags } from './sampling.ts';

const FIRST_CHANNEL_DATA_TYPE = 0x10d0;
const EXTENSIONS = ImageOperands.SignExtend | ImageOperands.ZeroExtend;

const HANDLE_USERS = byOpcode((op) => !isBinary(op) && op !== Opcode.ExtractElement && op !== Opcode.InsertElement);

function isHandle(type: Type): boolean {
  return isOpaque(type, IMAGE) || isOpaque(type, SAMPLER) || isOpaque(type, EVENT);
}

function isSampledImage(value: Value): value is Instruction {
  return value.kind === 'instruction' && value.op === Opcode.Spirv && value.subop === Op.SampledImage;
}

/** Undefined for an instruction that moves no texel. */
function texelKindOf({ op, subop, type, operands }: Instruction, types: TypeTable): TexelKind | undefined {
  const isWrite = subop === Op.ImageWrite;
  if (op !== Opcode.Spirv || !(isWrite || subop === Op.ImageRead || subop === Op.ImageSampleExplicitLod))
    return undefined;
  const mask = operands[isWrite ? 3 : 2];
  if (scalarOf(isWrite ? operands[2].type : type).kind === 'float') return { scalar: types.f32, extension: 0 };
  return {
    scalar: types.i32,
    extension: (mask?.kind === 'int' && mask.signed & EXTENSIONS) || ImageOperands.SignExtend,
  };
}

/** Between the image's four 32-bit lanes and the half or single lane that the program has. */
function convertTexel(builder: Builder, texel: Value, type: Type): Value {
  if (texel.type === type) return texel;
  const lanes = builder.members(texel);
  const scalar = scalarOf(type);
  const widens = scalar === builder.types.f32;
  const convert = (lane: Value): Value =>
    scalar.kind === 'int'
      ? builder.resize(lane, scalar)
      : builder.cast(widens ? Opcode.FPExt : Opcode.FPTrunc, lane, scalar);
  return builder.compose(
    type,
    Array.from({ length: laneCount(type) }, (_, index) => convert(lanes[index] ?? lanes[0])),
  );
}

export class Images {
  private readonly bindings: ImageBinding[];
  /** The image type of each value that has become an index. */
  private readonly formerTypes = new Map<Value, Type>();

  constructor(program: ShaderModule, kernel: Kernel, prologue: Prologue) {
    const { fn } = kernel;
    const { types, constants } = program.module;
    const images = fn.arguments.filter(({ type }) => isOpaque(type, IMAGE));
    this.bindings = images.map((argument) => new ImageBinding(program, kernel, prologue, argument));
    forEachInstruction(fn, (access) => this.noteTexel(access, types), CORE_INSTRUCTIONS);
    if (kernel.isShader) return;
    forEachInstruction(fn, (instruction) => this.replaceHandles(instruction, constants, types), HANDLE_USERS);
    for (const argument of fn.arguments) if (isOpaque(argument.type, SAMPLER)) argument.type = types.i32;
  }

  /** Gives undefined for an instruction that has nothing to do with images. */
  lower(instruction: Instruction, builder: Builder): Value | null | undefined {
    const { subop, operands } = instruction;
    if (subop === Op.ConstantSampler) {
      const [addressing, normalized, filter] = operands.map((operand) => (operand.kind === 'int' ? operand.signed : 0));
      return builder.constants.i32(samplerFlags(addressing, normalized, filter));
    }
    if (subop < Op.SampledImage || subop > Op.ImageQuerySamples) return undefined;
    // Its users look through it.
    if (subop === Op.SampledImage) return null;
    const image = isSampledImage(operands[0]) ? operands[0].operands[0] : operands[0];
    if (subop === Op.Image) return image;
    const known = this.bindingOf(image);
    const candidates = known
      ? [known]
      : this.bindings.filter(({ argument }) => argument.type === this.formerTypes.get(image));
    if (candidates.length === 0) unsupported('in a shader an image must be an argument of the kernel');
    const choose = ([binding, ...others]: readonly ImageBinding[]): Value[] => {
      const apply = (): Value[] => applyToImage(instruction, binding, builder);
      if (others.length === 0) return apply();
      return buildIfElse(builder, builder.compare(Predicate.Eq, image, binding.argument.id), apply, () =>
        choose(others),
      );
    };
    return choose(candidates)[0] ?? null;
  }

  private noteTexel(access: Instruction, types: TypeTable): void {
    const texel = texelKindOf(access, types);
    if (!texel) return;
    const image = access.operands[0];
    const binding = this.bindingOf(isSampledImage(image) ? image.operands[0] : image);
    if (binding) binding.usualTexel = texel;
  }

  private replaceHandles(instruction: Instruction, constants: ConstantTable, types: TypeTable): void {
    const { operands, type } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'instruction' || !isHandle(operand.type)) continue;
      if (operand.kind !== 'argument') operands[index] = constants.i32(0);
      else if (isOpaque(operand.type, IMAGE)) operands[index] = constants.i32(operand.id);
    }
    if (!isHandle(type)) return;
    this.formerTypes.set(instruction, type);
    instruction.type = types.i32;
  }

  private bindingOf(image: Value): ImageBinding | undefined {
    return this.bindings.find(
      ({ argument }) => argument === image || (image.kind === 'int' && image.signed === argument.id),
    );
  }
}

function accessImage(instruction: Instruction, texel: TexelKind, image: ImageBinding, builder: Builder): Value[] {
  const { subop, operands, type } = instruction;
  const details = operands.slice(subop === Op.ImageWrite ? 4 : 3);
  if (!details.every(isZero)) unsupported('mipmapped images are not supported in a shader');
  const coordinates = operands[1];
  if (subop === Op.ImageWrite) {
    image.write(builder, coordinates, convertTexel(builder, operands[2], builder.types.vector(texel.scalar, 4)), texel);
    return [];
  }
  if (subop === Op.ImageRead) return [convertTexel(builder, image.read(builder, coordinates, texel), type)];
  if (!isSampledImage(operands[0])) unsupported('in a shader a sampled image must be made where it is used');
  return [
    convertTexel(builder, new Sampling(builder, image, operands[0].operands[1], texel).sample(coordinates), type),
  ];
}

/** Gives the result, if there is one. */
function applyToImage(instruction: Instruction, image: ImageBinding, builder: Builder): Value[] {
  const { subop, type } = instruction;
  const texel = texelKindOf(instruction, builder.types);
  if (texel) return accessImage(instruction, texel, image, builder);
  switch (subop) {
    case Op.ImageQuerySize:
    case Op.ImageQuerySizeLod: {
      const size = builder.members(image.size());
      if (size.length !== laneCount(type)) unsupported("the result does not fit the image's dimensions");
      return [
        builder.compose(
          type,
          size.map((extent) => builder.resize(extent, scalarOf(type))),
        ),
      ];
    }
    case Op.ImageQueryOrder:
      return [builder.resize(builder.sub(image.format(builder)[0], FIRST_CHANNEL_ORDER), type)];
    case Op.ImageQueryFormat:
      return [builder.resize(builder.sub(image.format(builder)[1], FIRST_CHANNEL_DATA_TYPE), type)];
    case Op.ImageQueryLevels:
      return [builder.constants.of(type, 1)];
    default:
      return unsupported('this image instruction is not supported in a shader');
  }
}
