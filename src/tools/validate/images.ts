// Sampling, reading, writing and querying images.
import {
  Capability,
  Dim,
  ImageFormat,
  ImageOperands,
  Op,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import {
  ANY,
  all,
  bits,
  type Constraint,
  either,
  FLOAT,
  FLOATS,
  INT,
  INT32,
  INTS,
  is,
  lanes,
  NUMBERS,
  ofKind,
  pointerTo,
  signature,
  storedIn,
} from './constraints.ts';
import type { Context, Rule, Rules } from './context.ts';
import type { Type } from './type.ts';

interface Image {
  readonly texel: Type;
  readonly dim: Dim;
  readonly arrayed: number;
  readonly multisampled: number;
  readonly sampled: number;
  readonly format: ImageFormat;
  /** Coordinates within one layer. */
  readonly axes: number;
}

enum Access {
  ImplicitLod,
  ExplicitLod,
  Gather,
  Fetch,
  Storage,
}

const AXES: Readonly<Partial<Record<Dim, number>>> = { [Dim.Dim1D]: 1, [Dim.Buffer]: 1, [Dim.Dim3D]: 3, [Dim.Cube]: 3 };

function imageOf(type: Type): Image {
  const image = type.op === Op.TypeImage ? type : type.element;
  const [, dim, , arrayed, multisampled, sampled, format] = image.operands;
  return { texel: image.element, dim, arrayed, multisampled, sampled, format, axes: AXES[dim as Dim] ?? 2 };
}

/** What each image operand's ids must be, in the order of their bits; nothing where the access cannot have it. */
function operandConstraints(bit: ImageOperands, access: Access, image: Image): Constraint[] | undefined {
  const offset = image.dim === Dim.Cube ? undefined : [all(INTS, lanes(image.axes))];
  const gradient = all(FLOATS, lanes(image.axes));
  switch (bit) {
    case ImageOperands.Bias:
      return access === Access.ImplicitLod || access === Access.Gather ? [FLOAT] : undefined;
    case ImageOperands.Lod:
      return access === Access.ImplicitLod || image.multisampled ? undefined : [access >= Access.Fetch ? INT : FLOAT];
    case ImageOperands.Grad:
      return access === Access.ExplicitLod ? [gradient, gradient] : undefined;
    case ImageOperands.ConstOffset:
    case ImageOperands.Offset:
      return offset;
    case ImageOperands.ConstOffsets:
    case ImageOperands.Offsets:
      return access === Access.Gather
        ? [is('an array of four offsets', (type) => type.isArray && type.length === 4)]
        : undefined;
    case ImageOperands.Sample:
      return image.multisampled ? [INT] : undefined;
    case ImageOperands.MinLod:
      return [FLOAT];
    case ImageOperands.MakeTexelAvailable:
    case ImageOperands.MakeTexelVisible:
      return [ANY];
    default:
      return [];
  }
}

function checkImageOperands(context: Context, at: number, access: Access, image: Image): void {
  const { module, words } = context;
  let position = at + module.kinds.subarray(at, module.end(at)).indexOf(OperandKind.ImageOperands);
  const mask = position > at ? words[position] : 0;
  const levels = mask & (ImageOperands.Bias | ImageOperands.Lod | ImageOperands.Grad);
  if (levels & (levels - 1) || (access === Access.ExplicitLod && levels === 0))
    context.fail(at, 'there must be one way to choose the level of detail');
  if (image.multisampled && !(mask & ImageOperands.Sample))
    context.fail(at, 'a multisampled image needs the Sample operand');
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const bit = rest & -rest;
    const name = context.enumerantName(OperandKind.ImageOperands, bit);
    for (const { test, expected } of operandConstraints(bit, access, image) ??
      context.fail(at, `${name} does not apply to this access`)) {
      if (!test(context.typeAt(++position), context.noType, context, 0))
        context.fail(at, `the ${name} operand must be ${expected}`);
      const mustBeConstant = bit === ImageOperands.ConstOffset || bit === ImageOperands.ConstOffsets;
      if (mustBeConstant && !context.isConstant(words[position]))
        context.fail(at, `the ${name} operand must be a constant`);
    }
  }
}

function checkStorageImage(context: Context, at: number, image: Image, isWrite: boolean): void {
  if (image.sampled === 1) context.fail(at, 'this takes an image with Sampled 0 or 2');
  if (image.dim === Dim.SubpassData) {
    if (isWrite) context.fail(at, 'subpass data cannot be written');
    return;
  }
  const needed = isWrite ? Capability.StorageImageWriteWithoutFormat : Capability.StorageImageReadWithoutFormat;
  if (context.isVulkan && image.format === ImageFormat.Unknown && !context.has(needed)) {
    context.fail(
      at,
      `an image of unknown format needs capability ${context.enumerantName(OperandKind.Capability, needed)}`,
    );
  }
}

/** `extraAxes` is 1 for a projective coordinate. */
function access(kind: Access, extraAxes = 0): Rule {
  return (context, at) => {
    const first = context.module.firstOperand(at);
    const isWrite = context.module.opcode(at) === Op.ImageWrite;
    const image = imageOf(context.typeAt(first));
    const texel = isWrite ? context.typeAt(first + 2) : context.resultType(at);
    if (image.texel.op !== Op.TypeVoid && texel.scalar !== image.texel)
      context.fail(at, `the texel's components must be of type %${image.texel.id}`);
    const needed = kind === Access.Storage && image.dim === Dim.Cube ? 3 : image.axes + image.arrayed + extraAxes;
    if (context.typeAt(first + 1).lanes < needed)
      context.fail(at, `the coordinate needs at least ${needed} components`);
    if (kind === Access.ExplicitLod && context.typeAt(first + 1).width !== 32)
      context.fail(at, 'the coordinate must have 32-bit components');
    if (kind === Access.Storage) checkStorageImage(context, at, image, isWrite);
    else if (kind === Access.Fetch && (image.sampled !== 1 || image.dim === Dim.Cube))
      context.fail(at, 'this takes an image with Sampled 1 that is not a cube');
    else if (kind !== Access.Fetch && image.multisampled) context.fail(at, 'a multisampled image cannot be sampled');
    if (extraAxes > 0 && (image.arrayed || image.dim === Dim.Cube))
      context.fail(at, 'an array or cube cannot be sampled projectively');
    checkImageOperands(context, at, kind, image);
  };
}

function checkSizeQuery(context: Context, at: number): void {
  const { dim, axes, arrayed, multisampled } = imageOf(context.typeAt(at + 3));
  const count = (dim === Dim.Cube ? 2 : axes) + arrayed;
  if (context.resultType(at).lanes !== count) context.fail(at, `the result must have ${count} components`);
  if (context.module.opcode(at) === Op.ImageQuerySizeLod && (multisampled || dim > Dim.Cube))
    context.fail(at, 'this image has no levels');
}

const IMAGE = ofKind(Op.TypeImage, 'an image');
const SAMPLED_IMAGE = ofKind(Op.TypeSampledImage, 'a sampled image');
const TEXEL = all(NUMBERS, lanes(4));
const DEPTH = either(INT, FLOAT);
const REFERENCE = all(FLOAT, bits(32));
const KERNEL_COORDINATE = is(
  'a float scalar or vector, or in a kernel an integer one',
  (type, _, context) =>
    type.scalar.op === Op.TypeFloat || (type.scalar.op === Op.TypeInt && context.has(Capability.Kernel)),
);

export const IMAGE_RULES: Rules = [
  [
    [Op.SampledImage],
    signature(
      SAMPLED_IMAGE,
      all(
        IMAGE,
        is("like the result's", (type, { element }) =>
          [0, 1, 3, 4, 5, 6].every((index) => type.operands[index] === element.operands[index]),
        ),
      ),
      ofKind(Op.TypeSampler, 'a sampler'),
    ),
  ],
  [
    [Op.Image],
    signature(
      IMAGE,
      all(
        SAMPLED_IMAGE,
        is("of the result's image type", (type, result) => type.element === result),
      ),
    ),
  ],
  [
    [Op.ImageSampleImplicitLod, Op.ImageSampleProjImplicitLod, Op.ImageSampleProjExplicitLod],
    signature(TEXEL, SAMPLED_IMAGE, FLOATS),
  ],
  [[Op.ImageSampleExplicitLod], signature(TEXEL, SAMPLED_IMAGE, KERNEL_COORDINATE)],
  [
    [
      Op.ImageSampleDrefImplicitLod,
      Op.ImageSampleDrefExplicitLod,
      Op.ImageSampleProjDrefImplicitLod,
      Op.ImageSampleProjDrefExplicitLod,
    ],
    signature(DEPTH, SAMPLED_IMAGE, FLOATS, REFERENCE),
  ],
  [[Op.ImageGather], signature(TEXEL, SAMPLED_IMAGE, FLOATS, INT32)],
  [[Op.ImageDrefGather], signature(TEXEL, SAMPLED_IMAGE, FLOATS, REFERENCE)],
  [[Op.ImageFetch], signature(TEXEL, IMAGE, INTS)],
  [[Op.ImageRead], signature(NUMBERS, IMAGE, INTS)],
  [[Op.ImageWrite], signature(ANY, IMAGE, INTS, NUMBERS)],
  [[Op.ImageSampleImplicitLod, Op.ImageSampleDrefImplicitLod], access(Access.ImplicitLod)],
  [[Op.ImageSampleExplicitLod, Op.ImageSampleDrefExplicitLod], access(Access.ExplicitLod)],
  [[Op.ImageSampleProjImplicitLod, Op.ImageSampleProjDrefImplicitLod], access(Access.ImplicitLod, 1)],
  [[Op.ImageSampleProjExplicitLod, Op.ImageSampleProjDrefExplicitLod], access(Access.ExplicitLod, 1)],
  [[Op.ImageGather, Op.ImageDrefGather], access(Access.Gather)],
  [[Op.ImageFetch], access(Access.Fetch)],
  [[Op.ImageRead, Op.ImageWrite], access(Access.Storage)],
  [[Op.ImageQuerySize, Op.ImageQuerySizeLod], signature(INTS, IMAGE, INT)],
  [[Op.ImageQuerySize, Op.ImageQuerySizeLod], checkSizeQuery],
  [[Op.ImageQueryFormat, Op.ImageQueryOrder, Op.ImageQueryLevels, Op.ImageQuerySamples], signature(INT, IMAGE)],
  [[Op.ImageQueryLod], signature(all(FLOATS, lanes(2)), SAMPLED_IMAGE, KERNEL_COORDINATE)],
  [
    [Op.ImageTexelPointer],
    signature(all(pointerTo(NUMBERS), storedIn('Image', StorageClass.Image)), pointerTo(IMAGE), INTS, INT),
  ],
];
