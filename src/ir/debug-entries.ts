// Questions about debug entries. Every walk is bounded, since the input's entries may lead in a circle.
import { LIMITS } from '../support/limits.ts';
import type { DebugEntry } from './debug-info.ts';

export enum SubprogramFlag {
  Local = 4,
  Definition = 8,
  Optimized = 16,
}

/** The entry, and those that the field leads to. */
export function chainOf(start: DebugEntry | undefined, field: 'scope' | 'baseType' | 'inlinedAt'): DebugEntry[] {
  const chain: DebugEntry[] = [];
  for (let entry = start; entry && chain.length < LIMITS.nesting; entry = entry[field]) chain.push(entry);
  return chain;
}

export function isDefinition({ kind, spFlags = 0 }: DebugEntry): boolean {
  return kind === 'Subprogram' && (spFlags & SubprogramFlag.Definition) !== 0;
}

/** The function that a scope is, or is a block of. */
export function subprogramOf(scope: DebugEntry | undefined): DebugEntry | undefined {
  const outer = chainOf(scope, 'scope').find(({ kind }) => kind !== 'LexicalBlock' && kind !== 'LexicalBlockFile');
  return outer && isDefinition(outer) ? outer : undefined;
}

/** The function that a place lies in once all inlining is done. */
export function outermostSubprogram(place: DebugEntry): DebugEntry | undefined {
  let outer = place;
  while (outer.inlinedAt) outer = outer.inlinedAt;
  return subprogramOf(outer.scope);
}

/** Through typedefs and qualifiers; 0 if it is not known. */
export function bitsOf(type: DebugEntry | undefined): number {
  return chainOf(type, 'baseType').find(({ size, kind }) => size || kind !== 'DerivedType')?.size ?? 0;
}
