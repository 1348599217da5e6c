// Chooses how a kernel gets sub-groups of the size that it is written for.

import { concernsSubGroup, executionScopeOf } from '../../analysis/convergence.ts';
import { warpInputs } from '../../analysis/uniform-inputs.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import { WARP_SIZE, WarpOperation } from '../../ir/warp.ts';
import { legalityRules } from '../../passes/legalize/rules.ts';
import { BuiltIn, Capability, Op, Scope } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import { Version } from '../../spirv/version.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { offeredSubGroupSize } from '../../target/resource-limits.ts';
import { nonUniformOf } from '../builtins/reductions.ts';
import { mayPairApart } from './pairing.ts';

export interface SubGroupPlan {
  /** The size that the kernel is written for. */
  readonly size: number;
  /** That of the device's sub-groups, a multiple of it. Without one, sub-groups are emulated in local memory. */
  readonly deviceSize?: number;
}

export function hasInstruction(environment: TargetEnvironment, op: Op): boolean {
  return environment.firstAllowedCapability(INSTRUCTIONS.get(op)?.capabilities ?? []) !== undefined;
}

function canMakeWarps(environment: TargetEnvironment): boolean {
  return [Op.GroupNonUniformBallot, Op.GroupNonUniformShuffle].every((op) => hasInstruction(environment, op));
}

export function isGpu({ deviceType }: TargetEnvironment): boolean {
  return deviceType === 'discrete-gpu' || deviceType === 'integrated-gpu';
}

function hasWarpOperation(fn: IrFunction): boolean {
  return someInstruction(fn, ({ op }) => op === Opcode.Warp);
}

/** The device's instructions take no value that is held in words, and before Vulkan 1.2 no other integer or half. */
function takesEmulatedType(environment: TargetEnvironment, { type, operands }: Instruction): boolean {
  const { integerWidths, double } = legalityRules(environment);
  const hasExtendedTypes = environment.api !== 'vulkan' || environment.version >= Version.V1_5;
  const isNative = (scalar: Type): boolean => {
    const bits = scalarBits(scalar);
    if (bits <= 1 || bits === 32) return true;
    if (scalar.kind === 'float' && bits === 64) return double;
    return hasExtendedTypes && (scalar.kind === 'float' || integerWidths.includes(bits));
  };
  return ![type, ...operands.map((operand) => operand.type)].map(scalarOf).every(isNative);
}

/** Whether the instruction, in the form that a shader has it in, is more than the target has. */
function isLacking(environment: TargetEnvironment, instruction: Instruction): boolean {
  if (!concernsSubGroup(instruction)) return false;
  if (!environment.allowsCapability(Capability.GroupNonUniform)) return true;
  const { op, subop, operands } = instruction;
  if (subop === (op === Opcode.Warp ? WarpOperation.Sync : Op.ControlBarrier)) return !environment.hasSubGroupBarriers;
  const isLaneMask = op === Opcode.BuiltIn && subop >= BuiltIn.SubgroupEqMask;
  if (isLaneMask) return !environment.allowsCapability(Capability.GroupNonUniformBallot);
  const rotatesClusters = op === Opcode.Spirv && subop === Op.GroupNonUniformRotateKHR && operands.length > 3;
  if (rotatesClusters && !environment.hasFeature('shaderSubgroupRotateClustered')) return true;
  const isCore = op === Opcode.Spirv && INSTRUCTIONS.nameOf(nonUniformOf(subop)).startsWith('OpGroupNonUniform');
  return isCore && (!hasInstruction(environment, nonUniformOf(subop)) || takesEmulatedType(environment, instruction));
}

/** For a target whose sub-groups are runs of work-items that execute in step. Undefined if any size will do. */
export function planForShader(fn: IrFunction, environment: TargetEnvironment): SubGroupPlan | undefined {
  const size = fn.requires.subGroupSize;
  if (someInstruction(fn, (instruction) => isLacking(environment, instruction))) return { size: size ?? WARP_SIZE };
  if (size === undefined) return undefined;
  const deviceSize = offeredSubGroupSize(environment.statedLimits, size);
  if (deviceSize === size && !hasWarpOperation(fn)) return { size, deviceSize };
  const isNative =
    deviceSize && size <= WARP_SIZE && canMakeWarps(environment) && !mayPairApart(fn, warpUniformity(fn, size));
  return isNative ? { size, deviceSize } : { size };
}

function warpUniformity(fn: IrFunction, size: number): Uniformity {
  return new Uniformity(fn, warpInputs(fn, size));
}

/** Whether some work-items of the group that the analysis is about may miss an instruction that `matches`. */
export function isReachedApart(
  fn: IrFunction,
  uniformity: Uniformity,
  matches: (instruction: Instruction) => boolean,
): boolean {
  return fn.blocks.some((block) => !uniformity.isReachedTogether(block) && block.instructions.some(matches));
}

/** For OpenCL, which has no use for a wider sub-group: see `planForOpenCl`. */
export function hasSubGroupsOf(environment: TargetEnvironment, size: number): boolean {
  return (
    offeredSubGroupSize(environment.statedLimits, size) === size &&
    environment.allowsCapability(Capability.SubgroupDispatch)
  );
}

/**
 * OpenCL says neither how sub-groups lie in a work-group nor where their lanes come together again. CPUs cut each row
 * apart, so only a GPU's sub-groups can be CUDA's warps, and only where whole warps use them.
 */
export function planForOpenCl(fn: IrFunction, environment: TargetEnvironment): SubGroupPlan {
  const size = fn.requires.subGroupSize ?? WARP_SIZE;
  const isNative =
    isGpu(environment) &&
    environment.statedLimits.maxSubgroupSize !== undefined &&
    hasSubGroupsOf(environment, size) &&
    canMakeWarps(environment) &&
    !isReachedApart(fn, warpUniformity(fn, size), (instruction) => executionScopeOf(instruction) === Scope.Subgroup);
  return isNative ? { size, deviceSize: size } : { size };
}
