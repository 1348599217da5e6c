// The instructions that touch memory, seen alike.

import type { Instruction } from '../ir/instruction.ts';
import { Flag, Opcode } from '../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, scalarBits, type Type } from '../ir/type.ts';
import { MemorySemantics, Op, OpClass } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../spirv/grammar.ts';
import { objectOf } from './objects.ts';

/** One of SPIR-V's atomic instructions. LLVM's own have `atomic` set. */
export function isAtomic({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && INSTRUCTIONS.get(subop)?.class === OpClass.Atomic;
}

const ORDERS =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent;

/** A fence, or an atomic that orders other accesses. */
export function ordersAccesses(instruction: Instruction): boolean {
  const { op, subop, operands } = instruction;
  if (op === Opcode.Spirv && subop === Op.MemoryBarrier) return true;
  return isAtomic(instruction) && (operands[2].kind !== 'int' || (operands[2].signed & ORDERS) !== 0);
}

/** A cooperative matrix's. Its stride is its last operand, and counts in components. */
export function isMatrixAccess({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && (subop === Op.CooperativeMatrixLoadKHR || subop === Op.CooperativeMatrixStoreKHR);
}

/** Which operand is the address; -1 if the instruction is no access. */
export function addressOperand(instruction: Instruction): number {
  const { op } = instruction;
  if (op === Opcode.Store) return 1;
  return op === Opcode.Load ||
    op === Opcode.AtomicRmw ||
    op === Opcode.CmpXchg ||
    isAtomic(instruction) ||
    isMatrixAccess(instruction)
    ? 0
    : -1;
}

/** The type that an access reads or writes; of a matrix, its components'. */
export function accessedType(access: Instruction): Type {
  const { op, subop, type, operands } = access;
  const matrix = isMatrixAccess(access) && (type.kind === 'void' ? operands[1].type : type);
  if (matrix && matrix.kind === 'target') return matrix.types[0];
  if (op === Opcode.Store) return operands[0].type;
  if (op === Opcode.CmpXchg) return operands[1].type;
  return op === Opcode.Spirv && subop === Op.AtomicStore ? operands[3].type : type;
}

/** An atomic is aligned to its size. */
export function alignmentOfAccess(access: Instruction): number {
  return isAtomic(access) ? scalarBits(accessedType(access)) / 8 : access.align;
}

/** A load or store that says nothing to other work-items, so that it may be moved, merged or dropped. */
export function isPlainAccess({ op, atomic, flags, decorations }: Instruction): boolean {
  const isAccess = op === Opcode.Load || op === Opcode.Store;
  return isAccess && !atomic && !decorations && !(flags & (Flag.Volatile | Flag.Uniform));
}

/** LLVM's mark on a load from memory that nothing writes while the kernel runs. */
export const INVARIANT_LOAD = 'invariant.load';

export function isReadOnlyLoad(load: Instruction): boolean {
  if (load.op !== Opcode.Load || !isPlainAccess(load)) return false;
  // A constant variable may still be written by a constructor.
  const isInConstant = addressSpaceOf(load.operands[0].type) === AddressSpace.Constant;
  return (
    (isInConstant && objectOf(load.operands[0]).kind === 'argument') || load.metadata?.has(INVARIANT_LOAD) === true
  );
}
