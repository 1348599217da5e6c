// The constant strings that a pointer may point to.
import { addressSumOf } from '../ir/address.ts';
import type { Constant } from '../ir/constant.ts';
import type { DataLayout } from '../ir/layout.ts';
import type { GlobalVariable, Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { AddressSpace, type Type } from '../ir/type.ts';
import { resolve, type Value } from '../ir/value.ts';

export interface StringPlace {
  readonly variable: GlobalVariable;
  readonly offset: number;
}

function holdsCharacters(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some(holdsCharacters);
  return type.kind === 'array' ? holdsCharacters(type.element) : type.kind === 'int' && type.bits === 8;
}

export function holdsConstantStrings({ isConstant, type, initializer, section }: GlobalVariable): boolean {
  const isFixed = isConstant || type.addressSpace === AddressSpace.Constant;
  return isFixed && initializer !== undefined && section !== 'llvm.metadata' && holdsCharacters(initializer.type);
}

/** The variable's bytes, with zeros for whatever is no character. */
export function charactersOf({ initializer, valueType }: GlobalVariable, layout: DataLayout): Uint8Array {
  const bytes = new Uint8Array(layout.sizeOf(valueType));
  const write = (part: Constant | undefined, offset: number): void => {
    if (part?.kind === 'int' && part.type.bits === 8) bytes[offset] = part.signed;
    if (part?.kind !== 'composite') return;
    for (const [index, member] of part.elements.entries()) write(member, offset + layout.offsetOf(part.type, index));
  };
  write(initializer, 0);
  return bytes;
}

/** Without its zero. */
export function stringAt({ variable, offset }: StringPlace, layout: DataLayout): Uint8Array {
  const rest = charactersOf(variable, layout).subarray(offset);
  return rest.includes(0) ? rest.subarray(0, rest.indexOf(0)) : rest;
}

/** Every place that the pointer may have, if it is made only of choices among constant strings and fixed offsets. */
export function literalsAt(pointer: Value, layout: DataLayout): StringPlace[] | undefined {
  const places: StringPlace[] = [];
  const offsets = new Map([[pointer, 0]]);
  // The loop also meets what it adds.
  for (const [value, offset] of offsets) {
    if (value.kind === 'variable' && holdsConstantStrings(value) && offset >= 0) {
      places.push({ variable: value, offset });
      continue;
    }
    if (value.kind !== 'instruction' && value.kind !== 'expression') return undefined;
    const { op } = value;
    const sum = op === Opcode.GetElementPtr ? addressSumOf(value, layout) : undefined;
    const passesOn = op === Opcode.Phi || op === Opcode.Select || op === Opcode.AddrSpaceCast || op === Opcode.BitCast;
    if (!passesOn && sum?.terms.length !== 0) return undefined;
    const total = offset + Number(sum?.offset ?? 0);
    for (const operand of value.operands.filter(({ type }) => type.kind === 'pointer').map(resolve)) {
      if ((offsets.get(operand) ?? total) !== total) return undefined;
      offsets.set(operand, total);
    }
  }
  return places;
}

/** Where each string of the module starts. */
export function allStrings({ variables, layout }: Module): StringPlace[] {
  return variables.filter(holdsConstantStrings).flatMap((variable) => {
    const bytes = charactersOf(variable, layout);
    const starts = [...bytes.keys()].filter(
      (offset) => offset === 0 || (bytes[offset] !== 0 && bytes[offset - 1] === 0),
    );
    return starts.map((offset) => ({ variable, offset }));
  });
}

/** For each argument after a format of printf, the specification that takes it: `%5.2f`, or `*` for a width. */
export function conversionsOf(format: Uint8Array): string[] {
  const specifications = new TextDecoder().decode(format).match(/%[^%a-gA-GiopsuxX]*./gs) ?? [];
  return specifications.filter((one) => one !== '%%').flatMap((one) => [...(one.match(/\*/g) ?? []), one]);
}
