// A table is a small constant that is only ever indexed and read. It needs no address, so it becomes a Private
// array that drivers can fold or keep in constant memory, and any function may use it.
import type { Constant } from '../ir/constant.ts';
import type { GlobalVariable, Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { AddressSpace } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { variablesIn } from './constant-bytes.ts';

const LARGEST_TABLE_BYTES = 2048;

function baseOf(pointer: Value): Value {
  let base = pointer;
  while (base.kind === 'instruction' && (base.op === Opcode.GetElementPtr || base.op === Opcode.AddrSpaceCast)) {
    base = base.operands[0];
  }
  return base;
}

export function findTables(module: Module): Set<GlobalVariable> {
  const isCandidate = ({ isConstant, initializer, type, valueType }: GlobalVariable): boolean =>
    (isConstant || type.addressSpace === AddressSpace.Constant) &&
    type.addressSpace !== AddressSpace.Local &&
    initializer !== undefined &&
    module.layout.sizeOf(valueType) <= LARGEST_TABLE_BYTES &&
    variablesIn(initializer).length === 0;
  const tables = new Set(module.variables.filter(isCandidate));
  if (tables.size === 0) return tables;
  const exclude = (constant: Constant | undefined): void => {
    for (const variable of constant ? variablesIn(constant) : []) tables.delete(variable);
  };
  for (const { initializer } of module.variables) exclude(initializer);
  for (const fn of module.functions) {
    forEachInstruction(fn, ({ op, operands, type }) => {
      const derives = (op === Opcode.GetElementPtr || op === Opcode.AddrSpaceCast) && type.kind === 'pointer';
      if (op === Opcode.Load || derives) return;
      for (const operand of operands) {
        const base = operand.type.kind === 'pointer' ? baseOf(operand) : operand;
        if (base.kind === 'variable' || base.kind === 'composite') exclude(base);
      }
    });
  }
  return tables;
}
