import { GlobalVariable, type Module } from './module.ts';
import { AddressSpace } from './type.ts';

/** A new variable in constant memory that holds the text, or the bytes, and then a zero. */
export function addString(module: Module, text: string | Uint8Array): GlobalVariable {
  const { types, constants } = module;
  const given = typeof text === 'string' ? new TextEncoder().encode(text) : text;
  const bytes = [...given, 0].map((byte) => constants.int(types.i8, byte));
  const variable = new GlobalVariable('', types.pointer(AddressSpace.Constant), types.array(types.i8, bytes.length));
  variable.initializer = constants.composite(variable.valueType, bytes);
  variable.isConstant = true;
  variable.linkage = 'private';
  module.variables.push(variable);
  return variable;
}
