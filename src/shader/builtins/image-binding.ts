// One image argument as a descriptor in set 0, and the plain accesses to it.
import { type ImageShape, imageShapeOf } from '../../front/builtins/opaque-types.ts';
import type { Builder } from '../../ir/builder.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, laneCount, type Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { AccessQualifier, Dim, ImageFormat, ImageOperands, Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import { HOST_SAMPLERS } from '../../target/features.ts';
import { bindAt, type Kernel, type ShaderModule } from '../shader-module.ts';
import type { Prologue } from './prologue.ts';

/** A texel's scalar type as the image holds it, and for integers the image operand that gives their signedness. */
export interface TexelKind {
  readonly scalar: Type;
  readonly extension: number;
}

export const SIGNED_IMAGE = 'spirv.SignedImage';
/** What every device can bind. */
const MOST_SAMPLERS = 16;

export function firstLanes(builder: Builder, value: Value, count: number): Value {
  if (laneCount(value.type) < count) unsupported('the image has more dimensions than there are coordinates');
  if (laneCount(value.type) === count) return value;
  return count === 1 ? builder.extract(value, 0) : builder.shuffle(value, value, [0, 1, 2].slice(0, count));
}

export class ImageBinding {
  readonly shape: ImageShape;
  readonly argument: Argument;
  /** A size query reads the descriptor as the kernel's accesses do, since its type must fit the image's format. */
  usualTexel: TexelKind;
  private readonly program: ShaderModule;
  private readonly kernel: Kernel;
  private readonly prologue: Prologue;
  private readonly known = new Map<string, Value>();

  constructor(program: ShaderModule, kernel: Kernel, prologue: Prologue, argument: Argument) {
    this.program = program;
    this.kernel = kernel;
    this.prologue = prologue;
    this.argument = argument;
    this.shape = imageShapeOf(argument.type) as ImageShape;
    this.usualTexel = { scalar: program.module.types.f32, extension: 0 };
  }

  /** Width, height and depth as far as it has them, then its layers. */
  size(): Value {
    return this.once('size', (builder) => {
      const { i32 } = builder.types;
      const type = this.coordinateCount > 1 ? builder.types.vector(i32, this.coordinateCount) : i32;
      const image = this.handle(this.usualTexel);
      return this.hasLevels
        ? builder.spirv(Op.ImageQuerySizeLod, type, [image, 0])
        : builder.spirv(Op.ImageQuerySize, type, [image]);
    });
  }

  /** The size without the layers. */
  extent(): Value {
    return this.once('extent', (builder) => firstLanes(builder, this.size(), this.shape.dimensions));
  }

  lastIndex(): Value {
    return this.once('last', (builder) => builder.sub(this.extent(), 1));
  }

  /** OpenCL's channel order and channel data type. */
  format(builder: Builder): Value[] {
    const type = builder.types.array(builder.types.i32, 2);
    return builder.members(this.kernel.implicitValue('image-format', type, this.argument.id));
  }

  /** Gives four lanes. */
  read(builder: Builder, coordinates: Value, kind: TexelKind): Value {
    const extension = this.isSignInType ? 0 : kind.extension;
    const details = this.hasLevels ? [ImageOperands.Lod | extension, 0] : extension ? [extension] : [];
    const position = firstLanes(builder, coordinates, this.coordinateCount);
    const op = this.isSampled ? Op.ImageFetch : Op.ImageRead;
    return builder.spirv(op, builder.types.vector(kind.scalar, 4), [this.handle(kind), position, ...details]);
  }

  /** The image joined with one of the device's samplers, where the host binds them and one can do the job. */
  withSampler(flags: Value): Value | undefined {
    const { program, kernel, argument, shape } = this;
    const { samplers } = kernel;
    // Vulkan takes unnormalized coordinates only for these.
    const isPlain = this.hasLevels && shape.dimensions < 3 && !shape.isArrayed && !shape.isMultisampled;
    const canBind = program.addressModel === 'device' && program.environment.hasFeature(HOST_SAMPLERS);
    if (!isPlain || !canBind || (flags.kind !== 'int' && flags.kind !== 'argument')) return undefined;
    const source = flags.kind === 'int' ? { flags: flags.signed } : { argument: flags.id };
    const key = JSON.stringify(source);
    if (!this.known.has(key) && samplers.length === MOST_SAMPLERS) return undefined;
    return this.once(key, (builder) => {
      const binding = kernel.arguments.filter(({ image }) => image).length + samplers.length;
      samplers.push({ binding, image: argument.id, ...source });
      return this.load(builder, 'spirv.SampledImage', builder.types.f32, binding);
    });
  }

  write(builder: Builder, coordinates: Value, texel: Value, kind: TexelKind): void {
    const extension = this.isSignInType ? 0 : kind.extension;
    const position = firstLanes(builder, coordinates, this.coordinateCount);
    builder.spirv(Op.ImageWrite, builder.types.void, [
      this.handle(kind),
      position,
      texel,
      ...(extension ? [extension] : []),
    ]);
  }

  private get coordinateCount(): number {
    return this.shape.dimensions + Number(this.shape.isArrayed);
  }

  private get isSampled(): boolean {
    return this.shape.access === AccessQualifier.ReadOnly;
  }

  /** The operands for signedness came with SPIR-V 1.4. */
  private get isSignInType(): boolean {
    const { api, version } = this.program.environment;
    return api === 'vulkan' && version < Version.V1_4;
  }

  private get hasLevels(): boolean {
    return this.isSampled && this.shape.dim !== Dim.Buffer;
  }

  /** A Vulkan image type names its texels' type, so there is a variable for each that the kernel uses. */
  private handle({ scalar, extension }: TexelKind): Value {
    const { kernel, argument, shape } = this;
    if (shape.isMultisampled) unsupported('multisampled images are not supported in a shader');
    const isSigned = this.isSignInType && extension === ImageOperands.SignExtend;
    return this.once(isSigned ? 'signed' : scalar.kind, (builder) =>
      this.load(builder, isSigned ? SIGNED_IMAGE : 'spirv.Image', scalar, kernel.arguments[argument.id].binding ?? 0),
    );
  }

  private load(builder: Builder, typeName: string, scalar: Type, binding: number): Value {
    const { program, kernel, argument, shape } = this;
    const literals = [shape.dim, 0, Number(shape.isArrayed), 0, this.isSampled ? 1 : 2, ImageFormat.Unknown];
    const type = builder.types.target(typeName, [scalar], literals);
    const variable = program.addVariable(kernel.arguments[argument.id].name, AddressSpace.Constant, type);
    return builder.load(type, bindAt(variable, 0, binding));
  }

  private once(what: string, build: (builder: Builder) => Value): Value {
    const value = this.known.get(what) ?? build(this.prologue.builder);
    this.known.set(what, value);
    return value;
  }
}
