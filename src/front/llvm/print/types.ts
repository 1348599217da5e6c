// Types as IR text writes them.
import type { StructType, Type } from '../../../ir/type.ts';
import { printName, printString } from './names.ts';

export type PrintType = (type: Type) => string;

export function printStructBody({ members, packed, opaque }: StructType, print: PrintType): string {
  if (opaque) return 'opaque';
  const body = members.length === 0 ? '{}' : `{ ${members.map(print).join(', ')} }`;
  return packed ? `<${body}>` : body;
}

/** One level; `print` gives the parts. */
export function printTypeWith(type: Type, print: PrintType): string {
  switch (type.kind) {
    case 'int':
      return `i${type.bits}`;
    case 'float':
      return type.format;
    case 'pointer':
      return type.addressSpace === 0 ? 'ptr' : `ptr addrspace(${type.addressSpace})`;
    case 'vector':
      return `<${type.length} x ${print(type.element)}>`;
    case 'array':
      return `[${type.length} x ${print(type.element)}]`;
    case 'struct':
      return type.name === undefined ? printStructBody(type, print) : `%${printName(type.name || 'unnamed')}`;
    case 'function':
      return `${print(type.result)} (${[...type.parameters.map(print), ...(type.variadic ? ['...'] : [])].join(', ')})`;
    case 'target':
      return `target(${[printString(type.name), ...type.types.map(print), ...type.literals].join(', ')})`;
    default:
      return type.kind;
  }
}

const PARTS_IN_A_MESSAGE = 64;

/** For messages: a very large type is cut short. */
export function printType(type: Type): string {
  let parts = 0;
  const print: PrintType = (part) => (++parts > PARTS_IN_A_MESSAGE ? '…' : printTypeWith(part, print));
  return print(type);
}
