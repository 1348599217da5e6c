// The execution modes that give a kernel LLVM's floats and its sub-groups, as far as the target has them.
import type { IrFunction } from '../../ir/module.ts';
import { Capability, ExecutionMode, OperandKind } from '../../spirv/enums.generated.ts';
import type { Needs } from '../../spirv/needs.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { FLOAT_WIDTHS, type WidthFeature } from '../../target/features.ts';
import type { VulkanModuleEmitter } from './emit-module.ts';

/** A device that cannot keep NaNs at some width takes no fast-math mode there that keeps them. */
export function canBeStrictByDefault(needs: Needs, environment: TargetEnvironment): boolean {
  const keepsNaNs = (width: number): boolean => environment.hasFeature(`shaderSignedZeroInfNanPreserveFloat${width}`);
  const widths = FLOAT_WIDTHS.filter(
    (width) => width === 32 || environment.allowsCapability(width === 16 ? Capability.Float16 : Capability.Float64),
  );
  return needs.canUseCapability(Capability.FloatControls2) && widths.every(keepsNaNs);
}

function requestForWidths(
  emitter: VulkanModuleEmitter,
  kernel: IrFunction,
  mode: ExecutionMode,
  feature: WidthFeature,
  widths: readonly number[] = FLOAT_WIDTHS,
): void {
  const { builder, needs, program, floatTypes } = emitter;
  if (floatTypes.size === 0 || !needs.canUseEnumerant(OperandKind.ExecutionMode, mode)) return;
  for (const width of widths) {
    if (floatTypes.has(width) && program.environment.hasFeature(`${feature}${width}`))
      builder.executionMode(emitter.functionId(kernel), mode, width);
  }
}

/** A device may have one setting for all widths, so floats keep their subnormals too where there are others. */
function needsSubnormals({ floatTypes }: VulkanModuleEmitter, { attributes }: IrFunction): boolean {
  const stated = attributes.get('denormal-fp-math-f32') ?? attributes.get('denormal-fp-math') ?? 'ieee';
  return String(stated).startsWith('ieee') || floatTypes.has(16) || floatTypes.has(64);
}

/** Requires every function to be written. */
export function requestFloatModes(emitter: VulkanModuleEmitter, kernel: IrFunction): void {
  const { builder, registry } = emitter;
  if (emitter.hasFastMathDefault) {
    for (const type of emitter.floatTypes.values())
      builder.executionMode(emitter.functionId(kernel), ExecutionMode.FPFastMathDefault, type, registry.u32(0));
  } else {
    requestForWidths(emitter, kernel, ExecutionMode.SignedZeroInfNanPreserve, 'shaderSignedZeroInfNanPreserveFloat');
  }
  // NVIDIA rounds floats and doubles to nearest unasked. Asked, it fuses nothing, and each division is a subroutine.
  const rounded = emitter.program.environment.isNvidia ? [16] : FLOAT_WIDTHS;
  requestForWidths(emitter, kernel, ExecutionMode.RoundingModeRTE, 'shaderRoundingModeRTEFloat', rounded);
  if (needsSubnormals(emitter, kernel))
    requestForWidths(emitter, kernel, ExecutionMode.DenormPreserve, 'shaderDenormPreserveFloat');
}

/** Without it, lanes that a branch has parted need not meet again for a later sub-group operation. */
export function requestReconvergence(emitter: VulkanModuleEmitter, kernel: IrFunction): void {
  const { builder, needs } = emitter;
  const mode = ExecutionMode.MaximallyReconvergesKHR;
  if (needs.implies(Capability.GroupNonUniform) && needs.canUseEnumerant(OperandKind.ExecutionMode, mode))
    builder.executionMode(emitter.functionId(kernel), mode);
}
