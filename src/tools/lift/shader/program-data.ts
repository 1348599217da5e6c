// The buffers that a host makes once for a module of Volute's, as variables of the lifted one.
import type { Constant } from '../../../ir/constant.ts';
import { GlobalVariable, type Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { isPackable } from '../../../ir/packed-array.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import type { ProgramData } from '../../../target/reflection.ts';
import type { Lifter } from '../lifter.ts';

/** Its memory is zero if it is global. */
export function addVariable(
  lifter: Lifter,
  name: string,
  space: AddressSpace,
  type: Type,
  align: number,
): GlobalVariable {
  const { types, constants, variables } = lifter.module;
  const variable = new GlobalVariable(lifter.claimSymbol(name), types.pointer(space), type);
  variable.linkage = 'internal';
  variable.align = align;
  variable.initializer = space === AddressSpace.Local ? constants.poison(type) : constants.zero(type);
  variables.push(variable);
  return variable;
}

function byteArray({ types, constants }: Module, bytes: Uint8Array): Constant {
  const type = types.array(types.i8, bytes.length);
  if (isPackable(type)) return constants.packed(type, bytes);
  return constants.composite(
    type,
    Array.from(bytes, (byte) => constants.int(types.i8, byte)),
  );
}

/** `madeUp` is its address and that address's bits, where buffers are descriptors. */
export function addProgramData(lifter: Lifter, data: ProgramData, madeUp?: readonly [bigint, number]): GlobalVariable {
  const { module } = lifter;
  const { types, constants } = module;
  const { size, alignment, relocations } = data;
  const bytesOfAddress = (madeUp?.[1] ?? 64) / 8;
  const given = Uint8Array.from(atob(data.bytes), (character) => character.charCodeAt(0));
  const length = relocations.reduce((end, offset) => Math.max(end, offset + bytesOfAddress), given.length);
  if (length > size) unsupported("the module's program data is damaged");
  const bytes = new Uint8Array(length);
  bytes.set(given);
  const variable = addVariable(lifter, 'program.data', AddressSpace.Global, types.i8, alignment);
  const members: Constant[] = [];
  let end = 0;
  for (const offset of relocations.toSorted((a, b) => a - b)) {
    const target = bytes
      .subarray(offset, offset + bytesOfAddress)
      .reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    const operands = [variable, constants.int(types.i64, target)];
    const address = madeUp
      ? constants.int(types.int(madeUp[1]), madeUp[0] + target)
      : constants.expression(Opcode.GetElementPtr, variable.type, operands, { elementType: types.i8 });
    members.push(byteArray(module, bytes.slice(end, offset)), address);
    end = offset + bytesOfAddress;
  }
  // Bound buffers are read in whole words.
  members.push(byteArray(module, bytes.slice(end)), constants.zero(types.array(types.i8, size - length + (-size & 3))));
  const kept = members.filter(({ type }) => module.layout.sizeOf(type) > 0);
  variable.valueType = types.struct(
    kept.map(({ type }) => type),
    true,
  );
  variable.initializer = constants.composite(variable.valueType, kept);
  return variable;
}
