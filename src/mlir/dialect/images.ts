// Image operations, and the few that belong to the geometry and mesh stages.
import { Dim, ImageOperands, StorageClass } from '../../spirv/enums.generated.ts';
import type { OpFamily, Rule } from '../ir/definition.ts';
import { ENUMS } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { lanesOf, type PointerType, same, scalarOf, type Type, type TypeOf } from '../ir/types.ts';
import { derived, elementOf, holds } from './rules.ts';

const NEEDS_SAMPLER = 1;

interface Image {
  readonly element: Type;
  readonly dim: Dim;
  readonly arrayed: number;
  readonly isMultisampled: boolean;
  readonly needsSampler: boolean;
}

/** The first operand's image, whether sampled or not. */
function imageOf(op: Operation): Image {
  const { type } = op.operands[0];
  const { element, traits } = (type.kind === 'sampledImage' ? type.element : type) as TypeOf<'image'>;
  const [dim, , arrayed, samples, sampler] = traits;
  return { element, dim, arrayed, isMultisampled: samples === 1, needsSampler: sampler === NEEDS_SAMPLER };
}

function hasLevels({ dim }: Image): boolean {
  return dim <= Dim.Cube;
}

/** The rules that Bias and Lod share. */
function checkLevelOperand(name: string, image: Image): string | false {
  if (!hasLevels(image))
    return `${name} must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube`;
  return image.isMultisampled && `${name} must only be used with an image type that has a MS operand of 0`;
}

function checkBias(op: Operation, [bias]: readonly Type[]): string | false {
  if (!op.name.endsWith('ImplicitLod')) return 'Bias is only valid with implicit-lod instructions';
  if (!bias) return 'Bias operand requires 1 argument';
  return bias.kind === 'float' ? checkLevelOperand('Bias', imageOf(op)) : 'Bias must be a floating-point type scalar';
}

function checkLod(op: Operation, [lod]: readonly Type[]): string | false {
  const isFetch = op.name.endsWith('Fetch');
  if (!isFetch && !op.name.endsWith('ExplicitLod')) return 'Lod is only valid with explicit-lod and fetch instructions';
  if (!lod) return 'Lod operand requires 1 argument';
  if (isFetch && lod.kind !== 'integer') return 'for fetch operations, Lod must be an integer type scalar';
  if (!isFetch && lod.kind !== 'float') return 'for sampling operations, Lod must be a floating-point type scalar';
  return checkLevelOperand('Lod', imageOf(op));
}

function checkGrad(op: Operation, gradients: readonly Type[]): string | false {
  if (!op.name.endsWith('ExplicitLod')) return 'Grad is only valid with explicit-lod instructions';
  if (gradients.length < 2) return 'Grad operand requires 2 arguments (scalars or vectors)';
  const lanes = lanesOf(op.typeOf('coordinate')) - imageOf(op).arrayed;
  const areVectors = gradients.every((type) => type.kind === 'vector');
  if (gradients.some((type) => lanesOf(type) !== lanes)) {
    return 'number of components of each Grad argument must equal the number of components in coordinate, minus the array layer component, if present';
  }
  const areFloats = gradients.every((type) => scalarOf(type).kind === 'float');
  return !areFloats && `Grad arguments must be a ${areVectors ? '' : 'scalar or '}vector of floating-point type`;
}

const OPERAND_CHECKS: Readonly<Record<number, (op: Operation, types: readonly Type[]) => string | false>> = {
  [ImageOperands.Bias]: checkBias,
  [ImageOperands.Lod]: checkLod,
  [ImageOperands.Grad]: checkGrad,
};

function verifyImageOperands(op: Operation): string | false {
  const types = op.values('operand_arguments').map(({ type }) => type);
  const mask = op.number('image_operands');
  if (mask === undefined)
    return types.length > 0 && 'the Image Operands should encode what operands follow, as per Image Operands';
  if (mask & ImageOperands.Lod && mask & ImageOperands.Grad) return 'it is invalid to set both the Lod and Grad bits';
  // MLIR knows no other operand that takes arguments.
  for (const { value, operands } of ENUMS.ImageOperands.entriesOf(mask) ?? []) {
    const problem = OPERAND_CHECKS[value]?.(op, types.splice(0, operands.length));
    if (problem) return problem;
  }
  return types.length > 0 && 'too many image operand arguments have been provided';
}

function verifyQuerySize(op: Operation): string | false {
  const image = imageOf(op);
  if (image.dim > Dim.Buffer) return 'the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect';
  if (hasLevels(image) && !image.isMultisampled && image.needsSampler) {
    return 'if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2';
  }
  const axes = image.dim === Dim.Dim3D ? 3 : image.dim === Dim.Dim1D || image.dim === Dim.Buffer ? 1 : 2;
  const [needed, given] = [axes + image.arrayed, lanesOf(op.result.type)];
  return needed !== given && `expected the result to have ${needed} component(s), but found ${given} component(s)`;
}

function imageHas(what: string, test: (image: Image) => boolean): Rule {
  return holds(`the ${what}`, (op) => test(imageOf(op)));
}

function dimIsNot(dim: Dim): Rule {
  return imageHas(
    `Dim operand of the underlying image must not be ${ENUMS.Dim.nameOf(dim)}`,
    (image) => image.dim !== dim,
  );
}

function matchesTexels(name: string, summary = `the ${name} component type must match the image sampled type`): Rule {
  return holds(
    summary,
    (op) => imageOf(op).element.key === 'none' || same(imageOf(op).element, scalarOf(op.typeOf(name))),
  );
}

/** `fixed` are the operands before the image operands. */
function access(names: string, fixed: string, result: string | undefined, rules: Rule[]): OpFamily {
  const operands = fixed.replace(/:\w+/g, '').split(' ');
  const values = `%${operands.join(', %')}(? ["image_operands"]?)(?, %operand_arguments?)`;
  return {
    names,
    signature: `${fixed} image_operands:ImageOperands? operand_arguments:value* ${result ? `-> result:${result}` : ''}`,
    syntax: `${values} {} : !${operands.join(', !')}(?, !operand_arguments?)${result ? ' -> !result' : ''}`,
    rules,
    verify: verifyImageOperands,
  };
}

function verifyPayload(op: Operation): string | false {
  const isElsewhere = op
    .values('payload')
    .some(({ type }) => (type as PointerType).storage !== StorageClass.TaskPayloadWorkgroupEXT);
  return isElsewhere && 'payload must be a variable with a storage class of TaskPayloadWorkgroupEXT';
}

export function imageFamilies(): OpFamily[] {
  const texels = matchesTexels('result');
  const imageSummary = "type of 'result' matches image type of 'sampled_image'";
  const single = imageHas(
    'MS operand of the underlying image type must be SingleSampled',
    (image) => !image.isMultisampled,
  );
  const storage = imageHas(
    'sampled operand of the underlying image must be SamplerUnknown or NoSampler',
    (image) => !image.needsSampler,
  );
  const sampled = imageHas(
    'sampled operand of the underlying image must be NeedSampler',
    (image) => image.needsSampler,
  );
  const flat = imageHas('Dim operand of the underlying image must be Dim2D or Cube or Rect', ({ dim }) =>
    [Dim.Dim2D, Dim.Cube, Dim.Rect].includes(dim),
  );
  const level = holds(
    'either Lod or Grad image operands must be present',
    (op) => ((op.number('image_operands') ?? 0) & (ImageOperands.Lod | ImageOperands.Grad)) !== 0,
  );
  const sampling = [dimIsNot(Dim.Buffer), single];
  return [
    access('ImageRead', 'image:image coordinate:numbers', 'numbers', [storage, texels]),
    access('ImageWrite', 'image:image coordinate:numbers texel:numbers', undefined, [
      storage,
      dimIsNot(Dim.SubpassData),
      matchesTexels('texel'),
    ]),
    access('ImageFetch', 'image:image coordinate:ints', 'fetched', [dimIsNot(Dim.Cube), sampled, texels]),
    access('ImageDrefGather', 'image:sampledImage coordinate:floats dref:float32', 'texel', [flat, single, texels]),
    access('ImageSampleImplicitLod', 'image:sampledImage coordinate:floats', 'texel', [...sampling, texels]),
    access('ImageSampleExplicitLod', 'image:sampledImage coordinate:numbers', 'texel', [...sampling, texels, level]),
    access('ImageSampleProjDrefImplicitLod', 'image:sampledImage coordinate:numbers dref:float32', 'intOrFloat', [
      ...sampling,
      matchesTexels('result', imageSummary),
    ]),
    {
      names: 'Image',
      signature: 'sampled_image:sampledImage -> result:image',
      syntax: '%* {} : !sampled_image',
      rules: [derived('result', 'sampled_image', imageSummary, elementOf('sampledImage'))],
    },
    {
      names: 'ImageQuerySize',
      signature: 'image:image -> result:ints',
      syntax: '%* {} : !image -> !result',
      verify: verifyQuerySize,
    },
    { names: 'EmitVertex EndPrimitive', signature: '', syntax: '{}' },
    { names: 'EXT.SetMeshOutputs', signature: 'vertex_count:uint32 primitive_count:uint32', syntax: '%* {} : !*' },
    {
      names: 'EXT.EmitMeshTasks',
      signature: 'x:uint32 y:uint32 z:uint32 payload:pointer?',
      syntax: '%* {} : !*',
      traits: ['terminator'],
      verify: verifyPayload,
    },
  ];
}
