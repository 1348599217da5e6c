// SwiftShader, which is also Chromium's WebGPU without a GPU, runs a loop until its last lane leaves. Each further
// round overwrites what the other lanes loaded, unless that leaves the loop through a phi, and its optimizer removes
// the phis of a loop with one way out. So such a loop starts with a second way out, on `x != x`. That optimizer keeps
// it, and a GPU's compiler does not.
import { LoopNest } from '../../analysis/loop-nest.ts';
import type { Loop } from '../../analysis/loops.ts';
import { workGroupInputs } from '../../analysis/uniform-inputs.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import { FlowGraph } from '../../ir/cfg.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';

function mayBeSwiftShader(environment: TargetEnvironment): boolean {
  const mayBeCpu = environment.deviceType === 'cpu' || environment.deviceType === 'unknown';
  return mayBeCpu && !environment.allowsCapability(Capability.Int64);
}

/** The loops that read something, and hand a value on: itself, or in a variable that the optimizer may make one. */
function loopsWithResults(fn: IrFunction, nest: LoopNest): Loop[] {
  const homes = new Map<Value, number>();
  const [reading, giving] = [new Set<Loop>(), new Set<Loop>()];
  forEachInstruction(fn, (instruction, { id }) => void homes.set(instruction, id));
  forEachInstruction(fn, ({ op, type, operands }, { id }) => {
    const reads = op === Opcode.Load || op === Opcode.Call || (op === Opcode.Spirv && type.kind !== 'void');
    const setsVariable = op === Opcode.Store && addressSpaceOf(operands[1].type) === AddressSpace.Private;
    for (const loop of nest.around(id)) {
      if (reads) reading.add(loop);
      if (setsVariable) giving.add(loop);
    }
    for (const operand of operands) {
      for (const loop of nest.around(homes.get(operand) ?? id)) if (!nest.holds(loop, id)) giving.add(loop);
    }
  });
  return [...reading].filter((loop) => giving.has(loop));
}

function isLeftTogether(fn: IrFunction, nest: LoopNest, loop: Loop, uniformity: Uniformity): boolean {
  const endsRound = ({ successors }: Block): boolean =>
    successors.some(({ id }) => !nest.holds(loop, id) || loop.entries.includes(id));
  const ends = nest
    .blocksOf(loop)
    .map((id) => fn.blocks[id])
    .filter(endsRound);
  const isUniform = ({ terminator: { operands } }: Block): boolean => !operands[0] || uniformity.isUniform(operands[0]);
  return ends.every((end) => isUniform(end) && (ends.length === 1 || uniformity.isReachedTogether(end)));
}

/** The first entry of each loop that needs one, by its place among the function's blocks. */
export function findSecondExits(fn: IrFunction, environment: TargetEnvironment): ReadonlySet<number> {
  if (fn.blocks.length === 1 || !mayBeSwiftShader(environment)) return new Set();
  const nest = new LoopNest(new FlowGraph(fn).successors);
  const loops = loopsWithResults(fn, nest);
  const uniformity = fn.isKernel && loops.length > 0 ? new Uniformity(fn, workGroupInputs(fn)) : undefined;
  const apart = loops.filter((loop) => !uniformity || !isLeftTogether(fn, nest, loop, uniformity));
  return new Set(apart.filter(({ exits }) => exits.length > 0).map(({ entries }) => entries[0]));
}
