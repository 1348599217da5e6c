// The instructions that touch memory, seen alike.

import type { Instruction } from '../ir/instruction.ts';
import { Opcode } from '../ir/opcode.ts';
import { scalarBits, type Type } from '../ir/type.ts';
import { Op, OpClass } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../spirv/grammar.ts';

/** One of SPIR-V's atomic instructions. LLVM's own have `atomic` set. */
export function isAtomic({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && INSTRUCTIONS.get(subop)?.class === OpClass.Atomic;
}

/** Which operand is the address; -1 if the instruction is no access. */
export function addressOperand(instruction: Instruction): number {
  const { op } = instruction;
  if (op === Opcode.Store) return 1;
  return op === Opcode.Load || op === Opcode.AtomicRmw || op === Opcode.CmpXchg || isAtomic(instruction) ? 0 : -1;
}

/** The type that an access reads or writes. */
export function accessedType({ op, subop, type, operands }: Instruction): Type {
  if (op === Opcode.Store) return operands[0].type;
  if (op === Opcode.CmpXchg) return operands[1].type;
  return op === Opcode.Spirv && subop === Op.AtomicStore ? operands[3].type : type;
}

/** An atomic is aligned to its size. */
export function alignmentOfAccess(access: Instruction): number {
  return access.op === Opcode.Spirv ? scalarBits(accessedType(access)) / 8 : access.align;
}
