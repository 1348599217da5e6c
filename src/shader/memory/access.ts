// The instructions that touch memory, seen alike.
import type { Instruction } from '../../ir/instruction.ts';
import { byOpcode, Opcode } from '../../ir/opcode.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import { Op } from '../../spirv/enums.generated.ts';

export function isAtomic({ op, subop }: Instruction): boolean {
  if (op !== Opcode.Spirv) return false;
  const isFloatUpdate = subop === Op.AtomicFAddEXT || subop === Op.AtomicFMinEXT || subop === Op.AtomicFMaxEXT;
  return isFloatUpdate || (subop >= Op.AtomicLoad && subop <= Op.AtomicXor);
}

/** Which operand is the address; -1 if the instruction is no access. */
export function addressOperand(instruction: Instruction): number {
  if (instruction.op === Opcode.Store) return 1;
  return instruction.op === Opcode.Load || isAtomic(instruction) ? 0 : -1;
}

/** The type that an access reads or writes. */
export function accessedType({ op, subop, type, operands }: Instruction): Type {
  if (op === Opcode.Store) return operands[0].type;
  return op === Opcode.Spirv && subop === Op.AtomicStore ? operands[3].type : type;
}

/** An atomic is aligned to its size. */
export function alignmentOfAccess(access: Instruction): number {
  return access.op === Opcode.Spirv ? scalarBits(accessedType(access)) / 8 : access.align;
}

/** The rest work on numbers alone, since legal vectors hold no pointers. */
export const MAY_TOUCH_POINTERS = byOpcode((op) => {
  const isArithmetic = op >= Opcode.Add && op <= Opcode.SIToFP;
  const isLaneWise = op >= Opcode.ExtractElement && op <= Opcode.ShuffleVector;
  return (
    !isArithmetic && !isLaneWise && ![Opcode.Br, Opcode.CondBr, Opcode.FNeg, Opcode.FCmp, Opcode.GlslStd].includes(op)
  );
});
