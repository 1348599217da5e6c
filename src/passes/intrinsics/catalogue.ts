// Finds an intrinsic's lowering by its name.
import { BIT_INTRINSICS } from './bits.ts';
import { constrainedIntrinsics } from './constrained.ts';
import { FLOAT_INTRINSICS } from './float.ts';
import { FLOAT_FIELD_INTRINSICS } from './float-fields.ts';
import { HINT_INTRINSICS } from './hints.ts';
import { INTEGER_INTRINSICS } from './integer.ts';
import type { Intrinsic, IntrinsicTable } from './intrinsic.ts';
import { MASKED_INTRINSICS } from './masked.ts';
import { MEMORY_INTRINSICS } from './memory.ts';
import { predicatedIntrinsics } from './predicated.ts';
import { TRAP_INTRINSICS } from './trap.ts';
import { VECTOR_INTRINSICS } from './vector.ts';

const TABLES: readonly IntrinsicTable[] = [
  FLOAT_INTRINSICS,
  FLOAT_FIELD_INTRINSICS,
  INTEGER_INTRINSICS,
  BIT_INTRINSICS,
  MEMORY_INTRINSICS,
  VECTOR_INTRINSICS,
  MASKED_INTRINSICS,
  HINT_INTRINSICS,
  TRAP_INTRINSICS,
];

/** Families that wrap other intrinsics. They are rare, so their tables are made on demand. */
const FAMILIES = new Map([
  ['constrained', constrainedIntrinsics],
  ['vp', predicatedIntrinsics],
]);

/** Everything from the first mangled type (`.v4f32`, `.p1`, `.sl_i32s`) or clash number on. */
const TYPE_SUFFIXES = /\.([vipfa]?\d|bf16|ppcf|nxv|sl?_|tspirv|(half|float|double)\b).*/s;

export function findIntrinsic(fullName: string): Intrinsic | undefined {
  // Intrinsics keep their meaning when they leave `experimental`, and interleaving takes its factor from the types.
  const name = fullName
    .replace(/^llvm\.(experimental\.)?/, '')
    .replace(TYPE_SUFFIXES, '')
    .replace(/(?<=interleave)\d$/, '');
  const family = FAMILIES.get(name.split('.')[0]);
  return (family ? [family()] : TABLES).find((table) => Object.hasOwn(table, name))?.[name];
}
