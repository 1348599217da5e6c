// SPIR-V has no globals in the private address space, where optimizers put their lookup tables. One that is only
// read, at addresses computed on the spot, moves to the constant space. For any other, see `AddressSpaces`.

import { collectGlobals } from '../../../analysis/uses.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { GlobalValue, GlobalVariable, Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteMatching } from '../../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op, OpenClStd } from '../../../spirv/enums.generated.ts';

function onlyReads({ op, subop }: Instruction, operand: number): boolean {
  if (op === Opcode.Spirv) return subop === Op.CopyMemorySized && operand === 1;
  return op === Opcode.Load || (op === Opcode.OpenClStd && subop === OpenClStd.printf);
}

function isCandidate({ type, isConstant, initializer }: GlobalVariable): boolean {
  return type.addressSpace === AddressSpace.Private && isConstant && initializer !== undefined;
}

export function hasPrivateGlobals({ variables }: Module): boolean {
  return variables.some(({ type }) => type.addressSpace === AddressSpace.Private);
}

export function moveReadOnlyGlobals(module: Module): void {
  const roots = new Map<Value, GlobalVariable>(module.variables.filter(isCandidate).map((root) => [root, root]));
  if (roots.size === 0) return;
  const escaped = new Set<GlobalValue>();
  for (const { initializer } of module.variables) if (initializer) collectGlobals(initializer, escaped);
  for (const fn of module.definitions) {
    forEachInstruction(fn, (instruction) => {
      const root = instruction.op === Opcode.GetElementPtr && roots.get(instruction.operands[0]);
      if (root) roots.set(instruction, root);
    });
    forEachInstruction(fn, (instruction) => {
      if (roots.has(instruction)) return;
      instruction.operands.forEach((operand, index) => {
        const root = roots.get(operand);
        if (!root || !onlyReads(instruction, index)) collectGlobals(root ?? operand, escaped);
      });
    });
  }
  const constantPointer = module.types.pointer(AddressSpace.Constant);
  for (const [address, root] of roots) {
    if (!escaped.has(root)) (address as Instruction | GlobalVariable).type = constantPointer;
  }
}

/** Atomics on private memory become plain accesses, but beside a writable global such a pointer may be shared. */
export function keepSharedAtomics(module: Module): void {
  const isShared = ({ type, isConstant, linkage }: GlobalVariable): boolean =>
    type.addressSpace === AddressSpace.Private && !isConstant && linkage !== 'appending';
  if (!module.variables.some(isShared)) return;
  const generic = module.types.pointer(AddressSpace.Generic);
  rewriteMatching(
    module,
    ({ atomic, operands }) => atomic !== undefined && operands.length > 0,
    ({ op, operands }, builder) => {
      const index = op === Opcode.Store ? 1 : 0;
      if (addressSpaceOf(operands[index].type) !== AddressSpace.Private) return undefined;
      operands[index] = builder.cast(Opcode.AddrSpaceCast, operands[index], generic);
      return undefined;
    },
  );
}
