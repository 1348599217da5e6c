// Some instructions are made in case of need, such as each lane of a built-in vector. This drops those that found no use.
import { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';

/** In an instruction's id. */
const UNUSED = -2;
const USED = -3;

function keepOperands({ operands }: Instruction): void {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand instanceof Instruction && operand.id === UNUSED) operand.id = USED;
  }
}

function keepOperandsOfOthers({ instructions }: Block): void {
  for (let index = 0; index < instructions.length; index++) {
    if (instructions[index].id > UNUSED) keepOperands(instructions[index]);
  }
}

function isKept({ id }: Instruction): boolean {
  return id !== UNUSED;
}

export function dropUnused({ blocks }: IrFunction, spare: readonly Instruction[]): void {
  for (const instruction of spare) instruction.id = UNUSED;
  blocks.forEach(keepOperandsOfOthers);
  // A spare instruction may use earlier ones, so they are weighed from the last.
  for (let index = spare.length - 1; index >= 0; index--) if (isKept(spare[index])) keepOperands(spare[index]);
  for (const block of blocks)
    if (!block.instructions.every(isKept)) block.instructions = block.instructions.filter(isKept);
}
