// Who calls whom.
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';

/** The function behind a call's casts and aliases. */
export function ultimateCallee(call: Instruction): IrFunction | undefined {
  let callee = call.operands[call.operands.length - 1];
  if (callee.kind === 'function') return callee;
  const seen = new Set<Value>();
  while (callee.kind !== 'function' && !seen.has(callee)) {
    seen.add(callee);
    if (callee.kind === 'alias') callee = callee.aliasee;
    else if (callee.kind !== 'expression' && callee.kind !== 'instruction') break;
    else if (callee.op === Opcode.BitCast || callee.op === Opcode.AddrSpaceCast) callee = callee.operands[0];
  }
  return callee.kind === 'function' ? callee : undefined;
}
