// Gives a kernel sub-groups of the size that it is written for, in the way that its plan says.
// Requires the calls that concern sub-groups or hold barriers to be inlined, and traps to be lowered. Guarantees that
// no warp operation is left, and that the kernel requires just the size that the device's own sub-groups must have.
import { concernsWorkGroup, executionScopeOf, isSubGroupVariable } from '../../analysis/convergence.ts';
import { workGroupInputs } from '../../analysis/uniform-inputs.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type Rewrite, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { WARP_SIZE } from '../../ir/warp.ts';
import { removeDeadCode } from '../../passes/optimize/dead-code.ts';
import { BuiltIn, Op, Scope } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { Prologue } from '../builtins/prologue.ts';
import { lowerIntelInstruction } from '../builtins/sub-groups.ts';
import { cutKernel } from './cut.ts';
import { exchangeTogether, LaneArray } from './exchange.ts';
import { expandVote, expandVoteOrReduction } from './expand.ts';
import { GroupMeeting, NOTICE_COUNT } from './group-meeting.ts';
import { Lanes } from './lanes.ts';
import { NativeWarps } from './native.ts';
import { isGpu, isReachedApart, type SubGroupPlan } from './plan.ts';
import { placePoints, Wait } from './points.ts';
import { Registers } from './registers.ts';
import { lowerSubGroupInstruction } from './sub-group-instructions.ts';
import { WarpMeeting } from './warp-meeting.ts';

const WIDEST_WARP = 64;
const WARP_OPERATIONS = opcodeSet(Opcode.Warp);

/** The kernel, and how its back end gives it local memory. */
export interface WarpKernel {
  readonly module: Module;
  readonly environment: TargetEnvironment;
  readonly fn: IrFunction;
  /** An array of that length, or else with an element for each work-item. */
  readonly addLocalArray: (element: Type, length?: number) => Value;
}

function lanesOf({ module, fn }: WarpKernel, { size, deviceSize }: SubGroupPlan): [Lanes, Prologue] {
  const prologue = new Prologue(module, fn);
  return [new Lanes(prologue.builder, size, deviceSize), prologue];
}

/** Afterwards nothing but warp operations concerns sub-groups. */
function redefineSubGroups(kernel: WarpKernel, plan: SubGroupPlan): Lanes {
  const { module, fn } = kernel;
  if (plan.size > WIDEST_WARP || !Number.isInteger(Math.log2(plan.size))) {
    unsupported(`sub-groups of ${plan.size} cannot be emulated: the size must be a power of two, up to ${WIDEST_WARP}`);
  }
  const [lanes, prologue] = lanesOf(kernel, plan);
  const lower: Rewrite = (instruction, builder) => {
    if (isSubGroupVariable(instruction)) return lanes.variable(instruction.subop);
    const isSubGroupInstruction = instruction.op === Opcode.Spirv && executionScopeOf(instruction) === Scope.Subgroup;
    return isSubGroupInstruction ? lowerSubGroupInstruction(instruction, builder, lanes) : undefined;
  };
  rewriteFunction(module, fn, lowerIntelInstruction);
  rewriteFunction(module, fn, lower);
  prologue.finish();
  return lanes;
}

function lanesIn(kernel: WarpKernel, plan: SubGroupPlan): Lanes {
  const [lanes, prologue] = lanesOf(kernel, plan);
  prologue.finish();
  return lanes;
}

function cut(kernel: WarpKernel, lanes: Lanes): void {
  const { module, fn } = kernel;
  const points = placePoints(module, fn);
  const registers = new Registers(module);
  const hasWarps = [...points.values()].some(({ wait }) => wait !== Wait.Group);
  const warps = hasWarps ? new WarpMeeting(module, lanes, kernel.addLocalArray, registers) : undefined;
  const notices = kernel.addLocalArray(module.types.i32, NOTICE_COUNT);
  const meeting = new GroupMeeting({ module, points, notices, index: lanes.index, warps, registers });
  cutKernel(module, fn, new Set(points.keys()), meeting, registers);
}

function isReachedTogether(fn: IrFunction, matches: (instruction: Instruction) => boolean): boolean {
  return !isReachedApart(fn, new Uniformity(fn, workGroupInputs(fn)), matches);
}

function rewriteWarps({ module, fn }: WarpKernel, rewrite: Rewrite): void {
  rewriteFunction(module, fn, rewrite, WARP_OPERATIONS);
}

function emulate(kernel: WarpKernel, lanes: Lanes): void {
  if (isReachedTogether(kernel.fn, ({ op }) => op === Opcode.Warp)) {
    const values = new LaneArray(lanes, kernel.module.types.i32, kernel.addLocalArray);
    rewriteWarps(kernel, expandVote);
    rewriteWarps(kernel, (operation, builder) => exchangeTogether(operation, builder, lanes, values));
  } else {
    rewriteWarps(kernel, (operation, builder) => expandVoteOrReduction(operation, builder, lanes));
    cut(kernel, lanes);
  }
}

/** Gives each work-item the local id that makes its sub-group a run of them. */
function numberBySubGroup({ module, fn }: WarpKernel, lanes: Lanes): void {
  rewriteFunction(module, fn, ({ op, subop, type }, builder) =>
    op === Opcode.BuiltIn && subop === BuiltIn.LocalInvocationId ? builder.resize(lanes.localId, type) : undefined,
  );
}

function useDevice(kernel: WarpKernel, lanes: Lanes, deviceSize: number): void {
  const native = new NativeWarps(kernel.environment, lanes, deviceSize);
  rewriteWarps(
    kernel,
    (operation, builder) => native.lowerWhole(operation, builder) ?? expandVoteOrReduction(operation, builder, lanes),
  );
  rewriteWarps(kernel, (operation, builder) => native.lower(operation, builder));
  // A driver may lay sub-groups out in tiles for the sake of images.
  const { requires, arguments: parameters } = kernel.fn;
  if (requires.warps && parameters.some(({ type }) => type.kind === 'target')) numberBySubGroup(kernel, lanes);
}

export function lowerWarps(kernel: WarpKernel, plan: SubGroupPlan): void {
  const { fn } = kernel;
  const { size, deviceSize } = plan;
  const lanes = deviceSize === size ? lanesIn(kernel, plan) : redefineSubGroups(kernel, plan);
  if (deviceSize) useDevice(kernel, lanes, deviceSize);
  else emulate(kernel, lanes);
  removeDeadCode(fn);
  fn.requires = { ...fn.requires, subGroupSize: deviceSize, warps: undefined };
}

/** Cuts the kernel if some work-items may miss a barrier that the others come to. Requires no warp operation. */
export function convergeBarriers(kernel: WarpKernel): void {
  const { environment, fn } = kernel;
  // No specification says so, but a GPU's barriers count only the sub-groups that still run. Those of CPUs do not.
  const barriersSkipExited = isGpu(environment) && !environment.needsUniformBarriers;
  const needsAll = (instruction: Instruction): boolean =>
    concernsWorkGroup(instruction) && !(barriersSkipExited && instruction.subop === Op.ControlBarrier);
  if (someInstruction(fn, needsAll) && !isReachedTogether(fn, needsAll))
    cut(kernel, lanesIn(kernel, { size: WARP_SIZE }));
  if (fn.requires.barriersSkipExited) fn.requires = { ...fn.requires, barriersSkipExited: undefined };
}
