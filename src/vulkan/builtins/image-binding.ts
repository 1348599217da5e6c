// One image argument as a descriptor in set 0, and the plain accesses to it.
import { type ImageShape, imageShapeOf } from '../../builtins/opaque-types.ts';
import type { Builder } from '../../ir/builder.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { AccessQualifier, Dim, ImageFormat, ImageOperands, Op } from '../../spirv/enums.generated.ts';
import { bindAt, type Kernel, type Program } from '../program.ts';

/** A texel's scalar type as the image holds it, and for integers the image operand that gives their signedness. */
export interface TexelKind {
  readonly scalar: Type;
  readonly extension: number;
}

export class ImageBinding {
  readonly shape: ImageShape;
  readonly argument: Argument;
  /** A size query reads the descriptor as the kernel's accesses do, since its type must fit the image's format. */
  usualScalar: Type;
  private readonly program: Program;
  private readonly kernel: Kernel;
  /** A Vulkan image type names its texels' type, so there is a variable for each that the kernel uses. */
  private readonly variables = new Map<Type, GlobalVariable>();

  constructor(program: Program, kernel: Kernel, argument: Argument) {
    this.program = program;
    this.kernel = kernel;
    this.argument = argument;
    this.shape = imageShapeOf(argument.type) as ImageShape;
    this.usualScalar = program.module.types.f32;
  }

  /** Width, height and depth as far as it has them, then its layers. */
  size(builder: Builder): Value[] {
    const { types } = builder;
    const count = this.shape.dimensions + Number(this.shape.isArrayed);
    const type = count > 1 ? types.vector(types.i32, count) : types.i32;
    const image = this.load(builder, this.usualScalar);
    return builder.members(
      this.hasLevels
        ? builder.spirv(Op.ImageQuerySizeLod, type, [image, 0])
        : builder.spirv(Op.ImageQuerySize, type, [image]),
    );
  }

  /** OpenCL's channel order and channel data type. */
  format(builder: Builder): Value[] {
    const type = builder.types.array(builder.types.i32, 2);
    return builder.members(this.kernel.implicitValue('image-format', type, this.argument.id));
  }

  /** Gives four lanes. */
  read(builder: Builder, coordinates: readonly Value[], { scalar, extension }: TexelKind): Value {
    const details = this.hasLevels ? [ImageOperands.Lod | extension, 0] : extension ? [extension] : [];
    const position = this.position(builder, coordinates);
    const op = this.isSampled ? Op.ImageFetch : Op.ImageRead;
    return builder.spirv(op, builder.types.vector(scalar, 4), [this.load(builder, scalar), position, ...details]);
  }

  write(builder: Builder, coordinates: readonly Value[], texel: Value, { scalar, extension }: TexelKind): void {
    const position = this.position(builder, coordinates);
    const operands = [this.load(builder, scalar), position, texel, ...(extension ? [extension] : [])];
    builder.spirv(Op.ImageWrite, builder.types.void, operands);
  }

  private get isSampled(): boolean {
    return this.shape.access === AccessQualifier.ReadOnly;
  }

  private get hasLevels(): boolean {
    return this.isSampled && this.shape.dim !== Dim.Buffer;
  }

  /** OpenCL pads three coordinates to four. */
  private position(builder: Builder, coordinates: readonly Value[]): Value {
    const used = coordinates.slice(0, this.shape.dimensions + Number(this.shape.isArrayed));
    return used.length > 1 ? builder.compose(builder.types.vector(used[0].type, used.length), used) : used[0];
  }

  private load(builder: Builder, scalar: Type): Value {
    const { program, kernel, argument, shape } = this;
    if (shape.isMultisampled) unsupported('multisampled images are not supported on Vulkan');
    let variable = this.variables.get(scalar);
    if (!variable) {
      const literals = [shape.dim, 0, Number(shape.isArrayed), 0, this.isSampled ? 1 : 2, ImageFormat.Unknown];
      const type = builder.types.target('spirv.Image', [scalar], literals);
      const { name, binding = 0 } = kernel.arguments[argument.id];
      variable = bindAt(program.addVariable(name, AddressSpace.Constant, type), 0, binding);
      this.variables.set(scalar, variable);
    }
    return builder.load(variable.valueType, variable);
  }
}
