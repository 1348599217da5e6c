// An instruction holds fewer than 2^16 words, so a longer array in an initializer becomes a struct of shorter ones.
// The bytes stay the same, and uses cast the pointer. SPV_INTEL_long_composites is no help: SPIRV-Tools rejects it.
import type { Constant } from '../../../ir/constant.ts';
import type { GlobalVariable, Module } from '../../../ir/module.ts';
import { MAX_INSTRUCTION_WORDS } from '../../../spirv/words.ts';

const MAX_ELEMENTS = MAX_INSTRUCTION_WORDS - 3;

/** Elements that were split no longer share a type, and a struct may have only so many members. */
const MAX_MEMBERS = 16_383;

function split(module: Module, constant: Constant): Constant {
  if (constant.kind !== 'composite') return constant;
  const { types, constants } = module;
  const { type } = constant;
  const elements = constant.elements.map((element) => split(module, element));
  const isChanged = elements.some((element, index) => element !== constant.elements[index]);
  const structOf = (members: Constant[]): Constant => {
    const memberTypes = members.map((member) => member.type);
    return constants.composite(types.struct(memberTypes, type.kind === 'struct' && type.packed), members);
  };
  if (isChanged && elements.length <= MAX_MEMBERS) return structOf(elements);
  if (type.kind !== 'array' || type.length <= MAX_ELEMENTS || isChanged) return constant;
  const pieces: Constant[] = [];
  for (let first = 0; first < type.length; first += MAX_ELEMENTS) {
    const piece = elements.slice(first, first + MAX_ELEMENTS);
    pieces.push(constants.composite(types.array(type.element, piece.length), piece));
  }
  return structOf(pieces);
}

function isLong({ layout }: Module, { initializer, valueType }: GlobalVariable): boolean {
  return initializer?.kind === 'composite' && layout.sizeOf(valueType) > MAX_ELEMENTS;
}

export function hasLongConstants(module: Module): boolean {
  return module.variables.some((variable) => isLong(module, variable));
}

export function splitLongConstants(module: Module): void {
  for (const variable of module.variables) {
    if (!variable.initializer || !isLong(module, variable)) continue;
    variable.initializer = split(module, variable.initializer);
    variable.valueType = variable.initializer.type;
  }
}
