// Branches, phis and loop hints.
import { type Metadata, type MetadataNode, metadataNode } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { LoopControl, Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handlers } from './body.ts';
import { liftAsCall } from './builtin-calls.ts';
import { attach } from './decorations.ts';
import { callIntrinsic } from './signatures.ts';

/** A phi may use values that come later, so its operands wait for the end of the function. */
export interface PendingPhi {
  readonly phi: Instruction;
  readonly block: Block;
  readonly at: number;
}

function startPhi(step: FunctionLifter): Value {
  const phi = step.builder.phi(step.type, [], []);
  step.phis.push({ phi, block: step.builder.block, at: step.at });
  return phi;
}

/** SPIR-V has an entry for each predecessor, and LLVM one for each edge. */
export function completePhis(step: FunctionLifter): void {
  if (step.phis.length === 0) return;
  const { blocks } = step.builder.fn;
  blocks.forEach((block, id) => {
    block.id = id;
  });
  const predecessors: number[][] = blocks.map(() => []);
  blocks.forEach(({ id, successors }) => {
    for (let index = 0; index < successors.length; index++) predecessors[successors[index].id].push(id);
  });
  const edges = new Array<number>(blocks.length).fill(0);
  for (const pending of step.phis) completePhi(step, pending, predecessors[pending.block.id], edges);
}

/** `edges` is all zero before and after. In between it counts the edges from each block that still lack an entry. */
function completePhi(step: FunctionLifter, { phi, at }: PendingPhi, predecessors: number[], edges: number[]): void {
  step.take(at);
  step.lifter.at = at;
  for (let index = 0; index < predecessors.length; index++) edges[predecessors[index]]++;
  for (let index = 0; index < step.count; index += 2) {
    const from = step.block(step.word(index + 1));
    if (!(edges[from.id] > 0) && !phi.targets.includes(from))
      unsupported(`%${step.word(index + 1)} does not branch here`);
    for (; edges[from.id] > 0; edges[from.id]--) {
      phi.operands.push(step.value(index));
      phi.targets.push(from);
    }
  }
  if (phi.targets.length < predecessors.length) unsupported('the phi lacks a value for a predecessor');
}

/** Each bit from DependencyLength on has one parameter. */
function loopHints(step: FunctionLifter): Metadata[][] {
  const control = step.word(2);
  const parameterOf = (bit: LoopControl): Metadata => {
    const before = [...(control & (bit - 1) & -LoopControl.DependencyLength).toString(2)].filter(
      (digit) => digit === '1',
    );
    return step.builder.constants.i32(step.word(3 + before.length));
  };
  if (control & LoopControl.DontUnroll) return [['llvm.loop.unroll.disable']];
  if (control & LoopControl.PartialCount) return [['llvm.loop.unroll.count', parameterOf(LoopControl.PartialCount)]];
  return control & LoopControl.Unroll ? [['llvm.loop.unroll.enable']] : [];
}

/** The hints go on the loop's back edges, which are the later branches to its header. */
function loopMerge(step: FunctionLifter): undefined {
  const hints = loopHints(step);
  if (hints.length === 0) return;
  const loop: MetadataNode = metadataNode(hints.map(metadataNode));
  loop.operands.unshift(loop);
  step.loops.set(step.builder.block, loop);
}

function branch(step: FunctionLifter, op: Opcode, operands: Value[], labels: readonly number[]): undefined {
  const instruction = step.builder.emit(op, step.builder.types.void, operands);
  instruction.targets = labels.map((label) => step.block(label));
  if (step.loops.size === 0) return;
  for (const target of instruction.targets) {
    const loop = step.loops.get(target);
    if (loop) attach(instruction, 'llvm.loop', loop);
  }
}

function liftSwitch(step: FunctionLifter): undefined {
  const selector = step.value(0);
  const { type } = selector;
  if (type.kind !== 'int') return unsupported('the selector is not an integer');
  const width = Math.ceil(type.bits / 32);
  const operands = [selector];
  const labels = [step.word(1)];
  for (let index = 2; index < step.count; index += width + 1) {
    let bits = 0n;
    for (let word = width - 1; word >= 0; word--) bits = (bits << 32n) | BigInt(step.word(index + word));
    operands.push(step.builder.constants.int(type, bits));
    labels.push(step.word(index + width));
  }
  return branch(step, Opcode.Switch, operands, labels);
}

export const CONTROL: Handlers = [
  [[Op.Nop, Op.Line, Op.NoLine, Op.SelectionMerge, Op.LoopControlINTEL], () => undefined],
  [Op.Phi, startPhi],
  [Op.LoopMerge, loopMerge],
  [Op.Branch, (step) => branch(step, Opcode.Br, [], [step.word(0)])],
  [Op.BranchConditional, (step) => branch(step, Opcode.CondBr, [step.value(0)], [step.word(1), step.word(2)])],
  [Op.Switch, liftSwitch],
  [Op.Return, (step) => branch(step, Opcode.Ret, [], [])],
  [Op.ReturnValue, (step) => branch(step, Opcode.Ret, [step.value(0)], [])],
  [Op.Unreachable, (step) => branch(step, Opcode.Unreachable, [], [])],
  [Op.AbortKHR, (step) => liftAsCall(step) && branch(step, Opcode.Unreachable, [], [])],
  [Op.AssumeTrueKHR, (step) => callIntrinsic(step, 'assume', step.type, step.values(0), [])],
];
