// A value of `{}` or `[0 x T]` says nothing, and SPIR-V has no empty array: a zero stands in for it.
import type { Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { Work } from './legality.ts';
import type { Representation } from './retype.ts';

export function emptyValues({ types, constants }: Module): Representation {
  return {
    work: Work.Empties,
    partTypes: () => [types.i32],
    constantParts: () => [constants.i32(0)],
    lower: () => unsupported('SPIR-V has no values of zero size'),
  };
}
