// OpAbortKHR is a terminator in SPIR-V and a call in the IR. Afterwards, `unreachable` follows each.
import { orderBlocks } from '../../../ir/cfg.ts';
import { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { Op } from '../../../spirv/enums.generated.ts';

export function isAbort({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && subop === Op.AbortKHR;
}

export function endBlocksAtAborts(module: Module): void {
  for (const fn of module.definitions) {
    const aborting = fn.blocks.filter(({ instructions }) => instructions.some(isAbort));
    for (const { instructions } of aborting) {
      instructions.length = instructions.findIndex(isAbort) + 1;
      instructions.push(new Instruction(Opcode.Unreachable, module.types.void, []));
    }
    if (aborting.length > 0) orderBlocks(fn);
  }
}
