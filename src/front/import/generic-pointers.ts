// CUDA and HIP make every pointer generic, and OpenCL C 2.0 those that builtins take. Where a pointer is a cast of one
// in a named address space, or an offset from such a cast, this makes the access use the named space.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OpClass } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';

const POINTER_OPERAND: ReadonlyMap<Opcode, number> = new Map([
  [Opcode.Load, 0],
  [Opcode.Store, 1],
  [Opcode.AtomicRmw, 0],
  [Opcode.CmpXchg, 0],
]);

function isGeneric({ type }: Value): boolean {
  return type.kind === 'pointer' && type.addressSpace === AddressSpace.Generic;
}

/** The pointer that a generic one was cast from. */
function sourceOf(pointer: Value): Value | undefined {
  if (!isGeneric(pointer) || (pointer.kind !== 'instruction' && pointer.kind !== 'expression')) return undefined;
  return pointer.op === Opcode.AddrSpaceCast ? pointer.operands[0] : undefined;
}

/** clang passes a HIP kernel's global pointer on through an integer. */
function globalPointerBehind(instruction: Instruction, { module }: Builder): Value | undefined {
  const [integer] = instruction.operands;
  if (instruction.op !== Opcode.IntToPtr || !isGeneric(instruction)) return undefined;
  if (integer.kind !== 'instruction' || integer.op !== Opcode.PtrToInt) return undefined;
  const [pointer] = integer.operands;
  const isWhole = module.layout.bitsOf(integer.type) === module.layout.pointerBits();
  return isWhole && addressSpaceOf(pointer.type) === AddressSpace.Global ? pointer : undefined;
}

/** Drivers have no atomics on private memory. */
function isSharedAtomic({ op, subop, operands }: Instruction): boolean {
  if (op !== Opcode.Spirv || INSTRUCTIONS.get(subop)?.class !== OpClass.Atomic) return false;
  const source = sourceOf(operands[0]);
  return source !== undefined && addressSpaceOf(source.type) !== AddressSpace.Private;
}

function narrow(instruction: Instruction, builder: Builder): Value | undefined {
  const { op, operands, type } = instruction;
  const global = globalPointerBehind(instruction, builder);
  if (global) return builder.cast(Opcode.AddrSpaceCast, global, type);
  const index = POINTER_OPERAND.get(op);
  if (index !== undefined) operands[index] = sourceOf(operands[index]) ?? operands[index];
  if (op === Opcode.OpenClStd) instruction.operands = operands.map((operand) => sourceOf(operand) ?? operand);
  if (isSharedAtomic(instruction)) operands[0] = sourceOf(operands[0]) ?? operands[0];
  const source = operands.length > 0 && type.kind === 'pointer' ? sourceOf(operands[0]) : undefined;
  if (op === Opcode.AddrSpaceCast && source?.type === type) return source;
  if (op !== Opcode.GetElementPtr || !source) return undefined;
  const offset = builder.append(instruction.copy(source.type, [source, ...operands.slice(1)]));
  return builder.cast(Opcode.AddrSpaceCast, offset, type);
}

function dropUnusedCasts(fn: IrFunction): void {
  const used = new Set<Value>();
  forEachInstruction(fn, ({ operands }) => {
    for (const operand of operands) used.add(operand);
  });
  const isNeeded = (instruction: Instruction): boolean =>
    used.has(instruction) || (instruction.op !== Opcode.AddrSpaceCast && instruction.op !== Opcode.PtrToInt);
  for (const block of fn.blocks) block.instructions = block.instructions.filter(isNeeded);
}

export function narrowGenericPointers(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, narrow);
  dropUnusedCasts(fn);
}
