// Finds the kernels in which the lanes of one mask may not come to a warp operation together, even on a device whose
// lanes run in step and come together wherever they can. CUDA has such lanes wait for each other.
import type { Divergence, Uniformity } from '../../analysis/uniformity.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { WarpOperation } from '../../ir/warp.ts';

function isActiveMask(value: Value): boolean {
  return value.kind === 'instruction' && value.op === Opcode.Warp && value.subop === WarpOperation.ActiveMask;
}

/** The lanes of an active mask are together already. */
function waitsForLanes(instruction: Instruction): boolean {
  return instruction.op === Opcode.Warp && !isActiveMask(instruction) && !isActiveMask(instruction.operands[0]);
}

function mayPair(one: Instruction, other: Instruction): boolean {
  const [first, second] = [one.operands[0], other.operands[0]];
  return one.subop === other.subop && (first === second || first.kind !== 'int' || second.kind !== 'int');
}

/** For each way out of the branch, the blocks that it leads to without going round a loop. */
function armsOf({ graph }: Uniformity, { branch, join }: Divergence): Set<number>[] {
  const onward = (from: number): number[] => graph.successors[from].filter((to) => to > from && to !== join);
  return [...new Set(onward(branch))].map((start) => {
    const arm = new Set([start]);
    for (const block of arm) for (const next of onward(block)) arm.add(next);
    return arm;
  });
}

/** `if (odd) a = shuffle(…); else b = shuffle(…);` */
function pairsAcrossArms(waits: readonly Instruction[][], arms: readonly Set<number>[]): boolean {
  const onlyIn = (arm: Set<number>, other: Set<number>): Instruction[] =>
    [...arm].flatMap((block) => (other.has(block) ? [] : waits[block]));
  return arms.some((arm, index) =>
    arms.slice(index + 1).some((other) => {
      const theirs = onlyIn(other, arm);
      return onlyIn(arm, other).some((one) => theirs.some((their) => mayPair(one, their)));
    }),
  );
}

/** They may be in two arms of a branch, or in two rounds: `for (;;) { if (!ready) continue; shuffle(…); }`. */
export function mayPairApart({ blocks }: IrFunction, uniformity: Uniformity): boolean {
  const waits = blocks.map(({ instructions }) => instructions.filter(waitsForLanes));
  return uniformity.divergences.some(
    (divergence) =>
      divergence.reachedInTurn.some((block) => waits[block].length > 0) ||
      pairsAcrossArms(waits, armsOf(uniformity, divergence)),
  );
}
