// What both readers demand of types, so that everything after them may recurse through a type and lay it out.
import { unsupported } from '../../ir/problem.ts';
import type { Type } from '../../ir/type.ts';
import { isFirstClass } from '../../ir/typing.ts';
import { LIMITS } from '../../support/limits.ts';

const ADDRESS_SPACES = 2 ** 24;

function isStorable(type: Type): boolean {
  return isFirstClass(type) && type.kind !== 'metadata' && type.kind !== 'token';
}

function partsOf(type: Type): readonly Type[] {
  if (type.kind === 'array' || type.kind === 'vector') return [type.element];
  if (type.kind === 'function') return [type.result, ...type.parameters];
  if (type.kind === 'target') return type.types;
  return type.kind === 'struct' ? type.members : [];
}

export function checkedAddressSpace(addressSpace: number): number {
  return addressSpace >= 0 && addressSpace < ADDRESS_SPACES ? addressSpace : unsupported('invalid address space');
}

/** Looks one level deep; throws Unsupported. */
export function checkedType<T extends Type>(type: T): T {
  if (type.kind === 'int' && !(type.bits >= 1 && type.bits <= LIMITS.integerBits)) {
    unsupported(`an integer type must have from 1 to ${LIMITS.integerBits} bits`);
  } else if (type.kind === 'vector') {
    const { kind } = type.element;
    if (!(type.length >= 1 && type.length <= LIMITS.vectorLanes)) {
      unsupported(`a vector must have from 1 to ${LIMITS.vectorLanes} lanes`);
    }
    if (kind !== 'int' && kind !== 'float' && kind !== 'pointer') unsupported(`a vector cannot hold a ${kind} type`);
  } else if (type.kind === 'array' || type.kind === 'struct') {
    const wrong = partsOf(type).find((part) => !isStorable(part));
    if (wrong) unsupported(`an aggregate cannot hold a ${wrong.kind} type`);
    if (type.kind === 'array' && !Number.isSafeInteger(type.length)) unsupported('the array is too long');
  } else if (type.kind === 'function') {
    if (!type.parameters.every(isFirstClass)) unsupported('invalid type for a parameter');
    const { kind } = type.result;
    if (kind === 'function' || kind === 'label' || kind === 'metadata')
      unsupported(`a function cannot return a ${kind}`);
  }
  return type;
}

/** Named types can contain themselves, or grow deep or huge through one another. `refuse` gets the outermost type. */
export function checkNesting(types: readonly Type[], refuse: (type: Type, message: string) => never): void {
  const OPEN = -1;
  /** By type id. */
  const depths: number[] = [];
  const sizes: number[] = [];
  const tooDeep = `types are nested more than ${LIMITS.nesting} deep`;
  const measure = (root: Type, type: Type, above: number): number => {
    const known: number | undefined = depths[type.id];
    if (known === OPEN) refuse(type, 'a type cannot contain itself');
    if (above + (known ?? 1) > LIMITS.nesting) refuse(root, tooDeep);
    if (known) return known;
    depths[type.id] = OPEN;
    let depth = 1;
    let size = 1;
    for (const part of partsOf(type)) {
      depth = Math.max(depth, 1 + measure(root, part, above + 1));
      size += sizes[part.id];
    }
    if (size > LIMITS.typeParts) refuse(root, `a type is made of more than ${LIMITS.typeParts} types`);
    depths[type.id] = depth;
    sizes[type.id] = size;
    return depth;
  };
  for (const type of types) measure(type, type, 0);
}
