// Every extended instruction set. Only the tools import this, which keeps the tables out of the compiler.
import { SET_SOURCES } from './extended-sets.generated.ts';
import { KIND_SOURCES } from './grammar.generated.ts';
import { enumerantsIfAny, standardExtendedSet } from './grammar.ts';
import { GrammarTable } from './grammar-table.ts';

export function anyExtendedSet(name: string): GrammarTable | undefined {
  const source = SET_SOURCES.find(([known]) => (known.endsWith('.') ? name.startsWith(known) : name === known));
  if (!source) return standardExtendedSet(name);
  const [, rows, ownKinds] = source;
  const tableOfKind = (kind: number): GrammarTable | undefined =>
    ownTables[kind - KIND_SOURCES.length] ?? enumerantsIfAny(kind);
  const ownTables = ownKinds.map((kind) => new GrammarTable(kind, tableOfKind));
  return new GrammarTable([name, false, rows], tableOfKind);
}
