// Sampling by OpenCL's rules, out of plain fetches. Vulkan's own samplers cannot do all that OpenCL's do without
// normalized coordinates. A sampler is its `CLK_*` flags, so for a constant one the choices below fold away.
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse } from '../../ir/control.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, SamplerAddressingMode, SamplerFilterMode } from '../../spirv/enums.generated.ts';
import type { ImageBinding, TexelKind } from './image-binding.ts';

const NORMALIZED = 0x1;
const ADDRESSING = 0xe;
const NEAREST = 0x10;
const LINEAR = 0x20;
export const FIRST_CHANNEL_ORDER = 0x10b0;
/** By bit from `CL_R`: R, RG, RGB, LUMINANCE, DEPTH and sRGB have no alpha, so their border is opaque. */
const OPAQUE_BORDERS = 0b1010_0010_0001_0101;

/** From the operands of OpConstantSampler. */
export function samplerFlags(addressing: number, normalized: number, filter: number): number {
  return (addressing << 1) | normalized | (filter === SamplerFilterMode.Linear ? LINEAR : NEAREST);
}

export class Sampling {
  private readonly builder: Builder;
  private readonly image: ImageBinding;
  private readonly flags: Value;
  private readonly texel: TexelKind;
  private readonly size: Value[];

  constructor(builder: Builder, image: ImageBinding, flags: Value, texel: TexelKind) {
    this.builder = builder;
    this.image = image;
    this.flags = flags;
    this.texel = texel;
    this.size = image.size(builder);
  }

  sample(coordinates: readonly Value[]): Value {
    const { builder } = this;
    const { dimensions, isArrayed } = this.image.shape;
    const axes = coordinates.slice(0, dimensions);
    const layer = isArrayed ? [this.layerOf(coordinates[dimensions])] : [];
    if (axes[0].type.kind === 'int') return this.fetch(axes, layer, builder.constants.bool(false));
    const positions = axes.map((coordinate, axis) => this.unnormalize(coordinate, axis));
    const repeats = this.hasAddressing(SamplerAddressingMode.Repeat);
    const nearest = (): Value[] => [
      this.fetch(
        positions.map((position) => this.floorOf(position)),
        layer,
        repeats,
      ),
    ];
    if (this.texel.scalar.kind !== 'float') return nearest()[0];
    return buildIfElse(builder, this.hasFlag(LINEAR), () => [this.blend(positions, [], layer)], nearest)[0];
  }

  /** Linear filtering along each of the axes that `chosen` has no index for yet. */
  private blend(positions: readonly Value[], chosen: readonly Value[], layer: readonly Value[]): Value {
    const { builder } = this;
    if (chosen.length === positions.length)
      return this.fetch(chosen, layer, this.hasAddressing(SamplerAddressingMode.Repeat));
    const shifted = builder.binary(Opcode.FSub, positions[chosen.length], 0.5);
    const index = this.floorOf(shifted);
    const weight = builder.binary(Opcode.FSub, shifted, this.glsl(GlslStd.Floor, shifted));
    const weights = [builder.binary(Opcode.FSub, builder.constants.of(weight.type, 1), weight), weight];
    const [low, high] = weights.map((share, step) => {
      const texel = this.blend(positions, [...chosen, builder.add(index, step)], layer);
      return builder.binary(Opcode.FMul, texel, builder.splat(share, texel.type), Flag.AllowContract);
    });
    return builder.binary(Opcode.FAdd, low, high, Flag.AllowContract);
  }

  private unnormalize(coordinate: Value, axis: number): Value {
    const { builder } = this;
    const wrapped = builder.binary(Opcode.FSub, coordinate, this.glsl(GlslStd.Floor, coordinate));
    const evenPart = builder.binary(
      Opcode.FMul,
      this.glsl(GlslStd.RoundEven, builder.binary(Opcode.FMul, coordinate, 0.5)),
      2,
    );
    const mirrored = this.glsl(GlslStd.FAbs, builder.binary(Opcode.FSub, coordinate, evenPart));
    const unrepeated = builder.select(this.hasAddressing(SamplerAddressingMode.RepeatMirrored), mirrored, coordinate);
    const fraction = builder.select(this.hasAddressing(SamplerAddressingMode.Repeat), wrapped, unrepeated);
    const scaled = builder.binary(Opcode.FMul, fraction, builder.cast(Opcode.SIToFP, this.size[axis], coordinate.type));
    return builder.select(this.hasFlag(NORMALIZED), scaled, coordinate);
  }

  private fetch(indices: readonly Value[], layer: readonly Value[], repeats: Value): Value {
    const { builder, size } = this;
    const isUnchecked = this.hasAddressing(SamplerAddressingMode.None);
    const inside = indices.map((index, axis) => {
      const raised = builder.select(builder.compare(Predicate.Slt, index, 0), builder.add(index, size[axis]), index);
      const wrapped = builder.select(
        builder.compare(Predicate.Sge, index, size[axis]),
        builder.sub(index, size[axis]),
        raised,
      );
      return builder.select(isUnchecked, index, builder.select(repeats, wrapped, this.clampIndex(index, axis)));
    });
    const texel = this.image.read(builder, [...inside, ...layer], this.texel);
    const hasBorder = this.hasAddressing(SamplerAddressingMode.Clamp);
    if (hasBorder === builder.constants.bool(false)) return texel;
    const isOutside = indices
      .map((index, axis) => builder.compare(Predicate.Uge, index, size[axis]))
      .reduce((either, other) => builder.or(either, other));
    return builder.select(builder.and(hasBorder, isOutside), this.borderColour(texel), texel);
  }

  private borderColour({ type }: Value): Value {
    const { builder } = this;
    const { scalar } = this.texel;
    const order = builder.sub(this.image.format(builder)[0], FIRST_CHANNEL_ORDER);
    const isOpaque = builder.and(builder.lshr(builder.constants.i32(OPAQUE_BORDERS), order), 1);
    return builder.insert(builder.constants.zero(type), builder.cast(Opcode.UIToFP, isOpaque, scalar), 3);
  }

  private layerOf(coordinate: Value): Value {
    const index = coordinate.type.kind === 'int' ? coordinate : this.floorOf(this.glsl(GlslStd.RoundEven, coordinate));
    return this.clampIndex(index, this.image.shape.dimensions);
  }

  private clampIndex(index: Value, axis: number): Value {
    const { builder } = this;
    const last = builder.sub(this.size[axis], 1);
    return this.glsl(GlslStd.SMax, this.glsl(GlslStd.SMin, index, last), builder.constants.i32(0));
  }

  /** Bounded first, as a conversion that overflows may give any value. */
  private floorOf(position: Value): Value {
    const { builder } = this;
    const [low, high] = [-2, 2 ** 30].map((bound) => builder.constants.of(position.type, bound));
    return builder.cast(
      Opcode.FPToSI,
      this.glsl(GlslStd.Floor, this.glsl(GlslStd.NClamp, position, low, high)),
      builder.types.i32,
    );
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
