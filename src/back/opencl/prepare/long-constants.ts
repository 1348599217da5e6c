// An instruction holds fewer than 2^16 words, so a longer array in an initializer becomes a struct of shorter ones.
// The bytes stay the same, and uses cast the pointer. SPV_INTEL_long_composites is no help: SPIRV-Tools rejects it.

import type { Constant } from '../../../ir/constant.ts';
import type { GlobalVariable, Module } from '../../../ir/module.ts';
import { type NumberArrayType, nestedConstants, PackedArray } from '../../../ir/packed-array.ts';
import { MAX_INSTRUCTION_WORDS } from '../../../spirv/words.ts';

const MAX_ELEMENTS = MAX_INSTRUCTION_WORDS - 3;

/** Elements that were split no longer share a type, and a struct may have only so many members. */
const MAX_MEMBERS = 16_383;

const VAST_ELEMENTS = 2 ** 20;

function split(module: Module, constant: Constant): Constant {
  if (constant.kind !== 'composite') return constant;
  const { types, constants } = module;
  const { type } = constant;
  const elements = nestedConstants(constant).map((element) => split(module, element));
  const isChanged = elements.some((element, index) => element !== constant.elements[index]);
  const structOf = (members: Constant[]): Constant => {
    const memberTypes = members.map((member) => member.type);
    return constants.composite(types.struct(memberTypes, type.kind === 'struct' && type.packed), members);
  };
  if (isChanged && elements.length <= MAX_MEMBERS) return structOf(elements);
  if (type.kind !== 'array' || type.length <= MAX_ELEMENTS || isChanged) return constant;
  const pieces: Constant[] = [];
  for (let first = 0; first < type.length; first += MAX_ELEMENTS) {
    const end = Math.min(type.length, first + MAX_ELEMENTS);
    const pieceType = types.array(type.element, end - first);
    pieces.push(
      constant instanceof PackedArray
        ? constants.packed(pieceType as NumberArrayType, constant.packed.subarray(first, end))
        : constants.composite(pieceType, elements.slice(first, end)),
    );
  }
  return structOf(pieces);
}

function isLong({ layout }: Module, { initializer, valueType }: GlobalVariable): boolean {
  return initializer?.kind === 'composite' && layout.sizeOf(valueType) > MAX_ELEMENTS;
}

export function hasLongConstants(module: Module): boolean {
  return module.variables.some((variable) => isLong(module, variable));
}

/** Each distinct number takes an id, of which a module has only four million. There are just 256 bytes. */
function asBytesIfVast({ types, constants, layout }: Module, variable: GlobalVariable): Constant | undefined {
  const { initializer, valueType } = variable;
  if (!(initializer instanceof PackedArray) || initializer.packed.length < VAST_ELEMENTS) return undefined;
  const { buffer, byteOffset, byteLength } = initializer.packed;
  if (byteLength !== layout.sizeOf(valueType)) return undefined;
  variable.align ||= layout.alignOf(valueType);
  const type = types.array(types.i8, byteLength) as NumberArrayType;
  return constants.packed(type, new Uint8Array(buffer, byteOffset, byteLength));
}

export function splitLongConstants(module: Module): void {
  for (const variable of module.variables) {
    if (!variable.initializer || !isLong(module, variable)) continue;
    variable.initializer = split(module, asBytesIfVast(module, variable) ?? variable.initializer);
    variable.valueType = variable.initializer.type;
  }
}
