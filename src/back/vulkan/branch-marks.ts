// Structuring drops branches, and with them their lines and the debug records that stand before them.
import { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { Op } from '../../spirv/enums.generated.ts';

/** Puts an instruction with its location before each branch. Nothing is written for it. */
export function markBranches({ types }: Module, fn: IrFunction): void {
  for (const { instructions, terminator } of fn.blocks) {
    if (terminator.targets.length === 0) continue;
    const mark = new Instruction(Opcode.Spirv, types.void, []);
    mark.subop = Op.Nop;
    mark.location = terminator.location;
    terminator.location = undefined;
    instructions.splice(-1, 0, mark);
  }
}
