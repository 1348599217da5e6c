// Removes the instructions that no effect depends on, cycles of phis included.

import { mustStay } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { instructionCount } from '../../ir/rewrite.ts';

/** Stands for an id while an instruction is not known to be needed. */
const UNNEEDED = -1;

/** Gives those that have an effect, and marks the others. */
function effectsIn({ blocks }: IrFunction): Instruction[] {
  const effects: Instruction[] = [];
  for (let id = 0; id < blocks.length; id++) {
    const { instructions } = blocks[id];
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const isEffect = mustStay(instruction);
      instruction.id = isEffect ? 0 : UNNEEDED;
      if (isEffect) effects.push(instruction);
    }
  }
  return effects;
}

/** Gives how many are needed. */
function markNeeded(pending: Instruction[]): number {
  let count = 0;
  for (; pending.length > 0; count++) {
    const { operands } = pending.pop() as Instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'instruction' || operand.id !== UNNEEDED) continue;
      operand.id = 0;
      pending.push(operand);
    }
  }
  return count;
}

function isNeeded({ id }: Instruction): boolean {
  return id !== UNNEEDED;
}

/** The ids of instructions mean nothing afterwards. */
export function removeDeadCode(fn: IrFunction): void {
  if (markNeeded(effectsIn(fn)) === instructionCount(fn)) return;
  for (const block of fn.blocks)
    if (!block.instructions.every(isNeeded)) block.instructions = block.instructions.filter(isNeeded);
}
