// The program-scope variables that a host may write, such as CUDA's `__constant__` and `__device__` ones.
import type { GlobalVariable, Module } from '../../ir/module.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import { isCompilersOwn, type ProgramVariable } from '../../target/reflection.ts';
import { typeName } from './type-names.ts';

export function isHostVariable({ name, type, initializer, isConstant, isModuleLocal }: GlobalVariable): boolean {
  const isWritable = type.addressSpace === AddressSpace.Global && initializer !== undefined && !isConstant;
  return isWritable && !isModuleLocal && !isCompilersOwn(name);
}

function scalarName(type: Type): string {
  const parts = new Set([type]);
  const names = new Set<string>();
  // The loop also meets what it adds.
  for (const part of parts) {
    if (part.kind === 'struct') for (const member of part.members) parts.add(member);
    else if (part.kind === 'array' || part.kind === 'vector') parts.add(part.element);
    else names.add(typeName(part));
  }
  return names.size === 1 ? [...names][0] : 'struct';
}

export function describeVariable({ layout }: Module, { name, valueType }: GlobalVariable): ProgramVariable {
  return { name, type: scalarName(valueType), size: layout.sizeOf(valueType) };
}
