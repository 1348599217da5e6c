// OpAbortKHR is a terminator in SPIR-V and a call in the IR. Afterwards, `unreachable` follows each.

import { orderBlocks } from '../../../ir/cfg.ts';
import { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { someInstruction } from '../../../ir/rewrite.ts';
import { Op } from '../../../spirv/enums.generated.ts';

export function isAbort({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && subop === Op.AbortKHR;
}

export function endBlocksAtAborts(module: Module, fn: IrFunction): void {
  if (!someInstruction(fn, isAbort)) return;
  for (const { instructions } of fn.blocks.filter((block) => block.instructions.some(isAbort))) {
    instructions.length = instructions.findIndex(isAbort) + 1;
    instructions.push(new Instruction(Opcode.Unreachable, module.types.void, []));
  }
  orderBlocks(fn);
}
