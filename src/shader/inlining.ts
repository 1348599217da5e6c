// Vulkan cannot pass our pointers, and only a kernel has its arguments, images and local memory. So a function
// stays a function only if it works on plain values alone.

import { variablesIn } from '../analysis/uses.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledFunction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { someInstruction } from '../ir/rewrite.ts';
import { AddressSpace, type Type } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { isTrap } from '../passes/intrinsics/trap.ts';
import { OpenClStd } from '../spirv/enums.generated.ts';

function isPlain(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every(isPlain);
  if (type.kind === 'array' || type.kind === 'vector') return isPlain(type.element);
  return type.kind !== 'pointer' && type.kind !== 'target';
}

function namesVariable(value: Value): boolean {
  return value.kind === 'variable' || (value.kind === 'composite' && variablesIn(value).length > 0);
}

function needsKernel(instruction: Instruction): boolean {
  const { op, subop, type, operands } = instruction;
  if (op === Opcode.Spirv || op === Opcode.BuiltIn || op === Opcode.Fence || op === Opcode.IntToPtr) return true;
  if (op === Opcode.AtomicRmw || op === Opcode.CmpXchg || op === Opcode.Warp || instruction.atomic) return true;
  if (op === Opcode.OpenClStd && subop === OpenClStd.printf) return true;
  const callee = calledFunction(instruction);
  // A trap leaves the function that it stands in.
  if (isTrap(callee) || /^(llvm\.spv\.|__hlsl_)/.test(callee?.name ?? '')) return true;
  // A pointer that comes out of memory may point anywhere.
  const mayLeavePrivate =
    type.kind === 'pointer' ? type.addressSpace !== AddressSpace.Private || op === Opcode.Load : !isPlain(type);
  return mayLeavePrivate || operands.some(namesVariable);
}

export function mustInline(fn: IrFunction): boolean {
  const { result, parameters } = fn.functionType;
  return !isPlain(result) || !parameters.every(isPlain) || someInstruction(fn, needsKernel);
}
