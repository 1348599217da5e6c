// Sampling by OpenCL's rules: by the device's sampler where the host binds one, and else out of plain fetches.
// A sampler is its `CLK_*` flags, and a constant one gets only the code that it needs.
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse } from '../../ir/control.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode } from '../../spirv/enums.generated.ts';
import { firstLanes, type ImageBinding, type TexelKind } from './image-binding.ts';

const NORMALIZED = 0x1;
const ADDRESSING = 0xe;
const NEAREST = 0x10;
const LINEAR = 0x20;
const CLAMPING = [SamplerAddressingMode.ClampToEdge << 1, SamplerAddressingMode.Clamp << 1];
export const FIRST_CHANNEL_ORDER = 0x10b0;
/** By bit from `CL_R`: R, RG, RGB, LUMINANCE, DEPTH and sRGB have no alpha, so their border is opaque. */
const OPAQUE_BORDERS = 0b1010_0010_0001_0101;

/** From the operands of OpConstantSampler. */
export function samplerFlags(addressing: number, normalized: number, filter: number): number {
  return (addressing << 1) | normalized | (filter === SamplerFilterMode.Linear ? LINEAR : NEAREST);
}

/** Works on all axes at once: a position or an index has a lane for each. */
export class Sampling {
  private readonly builder: Builder;
  private readonly image: ImageBinding;
  private readonly flags: Value;
  private readonly texel: TexelKind;
  private layer: Value | undefined = undefined;

  constructor(builder: Builder, image: ImageBinding, flags: Value, texel: TexelKind) {
    this.builder = builder;
    this.image = image;
    this.flags = flags;
    this.texel = texel;
  }

  sample(coordinates: Value): Value {
    const { builder, image } = this;
    const { dimensions, isArrayed } = image.shape;
    const axes = firstLanes(builder, coordinates, dimensions);
    const sampled = this.texel.scalar.kind === 'float' && this.sampleOnDevice(axes);
    if (sampled) return sampled;
    if (isArrayed) this.layer = this.layerOf(builder.extract(coordinates, dimensions));
    if (scalarOf(axes.type).kind === 'int') return this.fetch(axes);
    const position = this.choose(
      this.hasFlag(NORMALIZED),
      () => this.unnormalize(axes),
      () => axes,
    );
    const nearest = (): Value[] => [this.fetch(this.indexOf(position))];
    if (this.texel.scalar.kind !== 'float') return nearest()[0];
    return buildIfElse(builder, this.hasFlag(LINEAR), () => [this.filter(position)], nearest)[0];
  }

  /** Even where it only clamps, it spares a query of the size, which takes as long as a fetch. */
  private sampleOnDevice(axes: Value): Value | undefined {
    const { builder, flags } = this;
    const { types, constants } = builder;
    const isIndex = scalarOf(axes.type).kind === 'int';
    if (isIndex && !(flags.kind === 'int' && CLAMPING.includes(flags.signed & ~NEAREST))) return undefined;
    const handle = this.image.withSampler(flags);
    if (!handle) return undefined;
    // A sampler rounds a position before it picks the nearest texel, so it gets that texel's centre.
    const centre = (): Value => {
      const corner = isIndex
        ? builder.cast(Opcode.SIToFP, axes, types.shapedLike(axes.type, types.f32))
        : this.glsl(GlslStd.Floor, axes);
      return builder.binary(Opcode.FAdd, corner, 0.5);
    };
    const position = this.choose(this.hasFlag(NORMALIZED | LINEAR), () => axes, centre);
    const operands = [handle, position, ImageOperands.Lod, constants.zero(types.f32)];
    return builder.spirv(Op.ImageSampleExplicitLod, types.vector(types.f32, 4), operands);
  }

  private filter(position: Value): Value {
    const { builder } = this;
    const shifted = builder.binary(Opcode.FSub, position, 0.5);
    const first = this.indexOf(shifted);
    const fractions = builder.members(this.fractionOf(shifted));
    /** Blends along the axes that `steps` has no step for yet. */
    const blend = (steps: readonly number[]): Value => {
      if (steps.length === fractions.length) {
        const offsets = steps.map((step) => builder.constants.i32(step));
        // A position inside the image still has a neighbour outside, and Vulkan may give a NaN for that.
        return this.fetch(builder.add(first, builder.compose(first.type, offsets)), builder.constants.bool(false));
      }
      const fraction = fractions[steps.length];
      const weights = [builder.binary(Opcode.FSub, builder.constants.of(fraction.type, 1), fraction), fraction];
      const [low, high] = weights.map((weight, step) => {
        const texel = blend([...steps, step]);
        return builder.binary(Opcode.FMul, texel, builder.splat(weight, texel.type), Flag.AllowContract);
      });
      return builder.binary(Opcode.FAdd, low, high, Flag.AllowContract);
    };
    return blend([]);
  }

  private unnormalize(coordinates: Value): Value {
    const { builder } = this;
    const mirrored = (): Value => {
      const turns = this.glsl(GlslStd.RoundEven, builder.binary(Opcode.FMul, coordinates, 0.5));
      return this.glsl(GlslStd.FAbs, builder.binary(Opcode.FSub, coordinates, builder.binary(Opcode.FMul, turns, 2)));
    };
    const unrepeated = (): Value =>
      this.choose(this.hasAddressing(SamplerAddressingMode.RepeatMirrored), mirrored, () => coordinates);
    const fraction = this.choose(
      this.hasAddressing(SamplerAddressingMode.Repeat),
      () => this.fractionOf(coordinates),
      unrepeated,
    );
    return builder.binary(Opcode.FMul, fraction, builder.cast(Opcode.SIToFP, this.image.extent(), coordinates.type));
  }

  private fetch(index: Value, isInside: Value = this.hasAddressing(SamplerAddressingMode.None)): Value {
    const { builder, image, layer } = this;
    const clamped = (): Value =>
      this.glsl(GlslStd.SClamp, index, builder.constants.zero(index.type), image.lastIndex());
    const checked = (): Value =>
      this.choose(this.hasAddressing(SamplerAddressingMode.Repeat), () => this.wrap(index), clamped);
    const inside = this.choose(isInside, () => index, checked);
    const lanes = layer ? [...builder.members(inside), layer] : [];
    const texel = image.read(
      builder,
      layer ? builder.compose(builder.types.vector(layer.type, lanes.length), lanes) : inside,
      this.texel,
    );
    return this.choose(
      this.hasAddressing(SamplerAddressingMode.Clamp),
      () => this.withBorder(texel, index),
      () => texel,
    );
  }

  /** The index is at most one step outside. */
  private wrap(index: Value): Value {
    const { builder } = this;
    const extent = this.image.extent();
    const raised = builder.select(builder.compare(Predicate.Slt, index, 0), builder.add(index, extent), index);
    return builder.select(builder.compare(Predicate.Sge, index, extent), builder.sub(index, extent), raised);
  }

  private withBorder(texel: Value, index: Value): Value {
    const { builder, image } = this;
    const beyond = builder.compare(Predicate.Uge, index, image.extent());
    const isOutside = laneCount(beyond.type) > 1 ? builder.spirv(Op.Any, builder.types.i1, [beyond]) : beyond;
    const order = builder.sub(image.format(builder)[0], FIRST_CHANNEL_ORDER);
    const isOpaque = builder.and(builder.lshr(builder.constants.i32(OPAQUE_BORDERS), order), 1);
    const alpha = builder.cast(Opcode.UIToFP, isOpaque, this.texel.scalar);
    return builder.select(isOutside, builder.insert(builder.constants.zero(texel.type), alpha, 3), texel);
  }

  private layerOf(coordinate: Value): Value {
    const { builder, image } = this;
    const index = coordinate.type.kind === 'int' ? coordinate : this.indexOf(this.glsl(GlslStd.RoundEven, coordinate));
    return this.glsl(
      GlslStd.SClamp,
      index,
      builder.constants.i32(0),
      builder.sub(builder.extract(image.size(), image.shape.dimensions), 1),
    );
  }

  /** Bounded first, as a conversion that overflows may give any value. */
  private indexOf(position: Value): Value {
    const { constants, types } = this.builder;
    const bounded = this.glsl(
      GlslStd.NClamp,
      position,
      constants.of(position.type, -2),
      constants.of(position.type, 2 ** 30),
    );
    return this.builder.cast(
      Opcode.FPToSI,
      this.glsl(GlslStd.Floor, bounded),
      types.shapedLike(position.type, types.i32),
    );
  }

  private fractionOf(position: Value): Value {
    return this.builder.binary(Opcode.FSub, position, this.glsl(GlslStd.Floor, position));
  }

  /** A select that builds only the side that a constant condition picks. */
  private choose(condition: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
    if (condition.kind === 'int') return condition.signed ? whenTrue() : whenFalse();
    return this.builder.select(condition, whenTrue(), whenFalse());
  }

  private hasFlag(flag: number): Value {
    return this.builder.compare(Predicate.Ne, this.builder.and(this.flags, flag), 0);
  }

  private hasAddressing(mode: SamplerAddressingMode): Value {
    return this.builder.compare(Predicate.Eq, this.builder.and(this.flags, ADDRESSING), mode << 1);
  }

  private glsl(instruction: GlslStd, ...operands: Value[]): Value {
    return this.builder.emit(Opcode.GlslStd, operands[0].type, operands, instruction);
  }
}
