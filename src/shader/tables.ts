// A table is a small constant that a kernel only indexes and reads. It needs no address there, so it becomes a
// Private array that drivers can fold or keep in constant memory.

import { variablesIn } from '../analysis/uses.ts';
import { baseOf, isAddressStep } from '../ir/address.ts';
import type { GlobalVariable, IrFunction, Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { AddressSpace } from '../ir/type.ts';

const LARGEST_TABLE_BYTES = 2048;

export function mayBeTable({ layout }: Module, { isConstant, initializer, type, valueType }: GlobalVariable): boolean {
  return (
    (isConstant || type.addressSpace === AddressSpace.Constant) &&
    type.addressSpace !== AddressSpace.Local &&
    initializer !== undefined &&
    layout.sizeOf(valueType) <= LARGEST_TABLE_BYTES &&
    variablesIn(initializer).length === 0
  );
}

/** The variables that the function names, each with whether it is only indexed and read. */
export function variableUsesIn(fn: IrFunction): Map<GlobalVariable, boolean> {
  const uses = new Map<GlobalVariable, boolean>();
  forEachInstruction(fn, (instruction) => {
    const { op, operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'composite') for (const variable of variablesIn(operand)) uses.set(variable, false);
      if (operand.type.kind !== 'pointer') continue;
      const onlyReads = op === Opcode.Load || isAddressStep(instruction);
      const base = onlyReads ? operand : baseOf(operand);
      if (base.kind === 'variable') uses.set(base, onlyReads && uses.get(base) !== false);
    }
  });
  return uses;
}
