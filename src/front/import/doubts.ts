// Types, address spaces and execution modes that the input spells out in SPIR-V's own terms, and that no pass understands.

import type { Module } from '../../ir/module.ts';
import { AddressSpace, addressSpaceOf, type TargetType, type Type, type TypeTable } from '../../ir/type.ts';
import { IMAGE, opaqueTypeNamed, openClNamesOf, PIPE, SAMPLED_IMAGE } from '../builtins/opaque-types.ts';

function isOpenClType(type: TargetType, types: TypeTable): boolean {
  if (type.name === SAMPLED_IMAGE) return isOpenClType(types.target(IMAGE, type.types, type.literals), types);
  const name = type.name === PIPE && type.literals[0] === 1 ? 'ocl_pipe_wo' : openClNamesOf(type)?.mangled;
  return name !== undefined && opaqueTypeNamed(name, types) === type;
}

export function noteDoubts({ types, namedMetadata, doubts }: Module): void {
  const isUnusual = (type: Type): boolean =>
    type.kind === 'target' ? !isOpenClType(type, types) : addressSpaceOf(type) > AddressSpace.Generic;
  if (types.all.some(isUnusual)) doubts.push({ becomes: 'OpType' });
  if (namedMetadata.has('spirv.ExecutionMode')) doubts.push({ becomes: 'OpExecutionMode' });
}
