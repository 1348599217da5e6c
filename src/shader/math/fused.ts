// Where a multiply-add is known to round once. GLSL.std.450's Fma need not.
import type { Builder } from '../../ir/builder.ts';
import { Opcode } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { legalityRules } from '../../passes/legalize/rules.ts';
import { Capability, GlslStd, Op } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';

/** Emulated doubles fuse, and at less cost than a product in two parts. */
function isEmulated(environment: TargetEnvironment, bits: number): boolean {
  return bits === 64 && !legalityRules(environment).double;
}

function promisesFusion(environment: TargetEnvironment, bits: number): boolean {
  return environment.allowsCapability(Capability.FMAKHR) && environment.hasFeature(`shaderFmaFloat${bits}`);
}

/** Whether the faster library fits: it also needs an Exp2 good to 2 ULP, which these two vendors have. */
export function hasGpuArithmetic(environment: TargetEnvironment, bits: number): boolean {
  if (isEmulated(environment, bits)) return true;
  const widths = environment.allowsCapability(Capability.Float64) ? [32, 64] : [32];
  const fuses = widths.every((width) => promisesFusion(environment, width));
  return environment.isNvidia || (fuses && /^AMD$/i.test(environment.vendor));
}

export function buildFused(builder: Builder, environment: TargetEnvironment, operands: Value[]): Value | undefined {
  const { type } = operands[0];
  if (isEmulated(environment, scalarBits(type))) return builder.emit(Opcode.GlslStd, type, operands, GlslStd.Fma);
  if (promisesFusion(environment, scalarBits(type)))
    return builder.mapLanes(type, operands, (lanes) => builder.spirv(Op.FmaKHR, lanes[0].type, lanes));
  // NVIDIA's GPUs have no other multiply-add than the fused one. AMD's older ones have, and prefer it.
  return environment.isNvidia ? builder.emit(Opcode.GlslStd, type, operands, GlslStd.Fma) : undefined;
}
