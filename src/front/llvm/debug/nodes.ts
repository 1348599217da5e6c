// Turns debug entries into metadata that the printer and the bitcode writer can write.
import { type Metadata, type MetadataNode, metadataNode, type NodeSyntax } from '../../../ir/annotation.ts';
import { bitsOf, isDefinition } from '../../../ir/debug-entries.ts';
import type { DebugEntry } from '../../../ir/debug-info.ts';
import type { Module } from '../../../ir/module.ts';
import { printString } from '../print/names.ts';
import { encodeSigned } from '../write/constants.ts';
import { type Field, LAYOUT_OF_KIND, type RecordLayout } from './records.ts';
import { DWARF, wordOfNumber } from './words.ts';

const WORD_PREFIXES: Readonly<Record<string, string>> = {
  tag: 'DW_TAG_',
  encoding: 'DW_ATE_',
  language: 'DW_LANG_',
  checksumkind: 'CSK_',
  emissionKind: 'FullDebug',
};
const FLAG_PREFIXES: Readonly<Record<string, string>> = { flags: 'DIFlag', spFlags: 'DISPFlag' };
const ACCESS_BITS = DWARF.DIFlagPublic;
const ENUMERATOR_BITS = 64;

/** Text has these without a type. */
const BARE_INTEGERS: readonly string[] = ['Subrange', 'Enumerator'];

function printNumber(name: string, value: number): string {
  if (name.startsWith('is')) return `${value !== 0}`;
  const prefix = FLAG_PREFIXES[name];
  if (!prefix) return (WORD_PREFIXES[name] && wordOfNumber(WORD_PREFIXES[name], value)) || `${value}`;
  const parts = [value & ACCESS_BITS, ...Array.from({ length: 28 }, (_, bit) => value & (4 << bit))];
  return parts.flatMap((part) => (part ? (wordOfNumber(prefix, part) ?? part) : [])).join(' | ') || '0';
}

class EntrySyntax implements NodeSyntax {
  private readonly entry: DebugEntry;
  private readonly layout: RecordLayout;
  private readonly isDistinct: boolean;
  /** What the fields that are not numbers refer to, by name. */
  readonly references = new Map<string, Metadata>();

  constructor(entry: DebugEntry, isCall: boolean) {
    this.entry = entry;
    this.layout = LAYOUT_OF_KIND.get(entry.kind) as RecordLayout;
    this.isDistinct =
      isCall || isDefinition(entry) || ['CompileUnit', 'LexicalBlock', 'GlobalVariable'].includes(entry.kind);
  }

  get fields(): Field[] {
    return this.layout.fields.flatMap((field) => (field && field.name in this.entry ? field : []));
  }

  text(print: (metadata: Metadata) => string): string {
    const { kind, operations } = this.entry;
    const parts =
      operations?.flatMap(([code, ...operands]) => [wordOfNumber('DW_OP_', code), ...operands]) ??
      this.fields.flatMap((field) => {
        const value = this.printField(field, print);
        return value === undefined ? [] : `${field.name}: ${value}`;
      });
    return `${this.isDistinct ? 'distinct ' : ''}!DI${kind}(${parts.join(', ')})`;
  }

  record(reference: (metadata: Metadata) => number): ReturnType<NodeSyntax['record']> {
    const { entry, layout } = this;
    const operandOf = (field: Field | undefined): number => {
      if (field?.name === 'dwarfAddressSpace') return (entry.dwarfAddressSpace ?? -1) + 1;
      if (field?.form === 'number') return entry[field.name] ?? 0;
      const number = reference((field && this.references.get(field.name)) ?? null);
      return entry.kind === 'Location' && field?.name === 'scope' ? number - 1 : number;
    };
    const fields =
      entry.kind === 'Enumerator'
        ? [ENUMERATOR_BITS, operandOf(layout.fields[1]), encodeSigned(entry.value ?? 0n)]
        : (entry.operations?.flat() ?? layout.fields.map(operandOf));
    return { code: layout.code, fields: [layout.marks | Number(this.isDistinct), ...fields] };
  }

  private printField({ form, name }: Field, print: (metadata: Metadata) => string): string | undefined {
    const { entry } = this;
    if (form === 'entry') return print(this.references.get(name) ?? null);
    if (entry[name] === undefined) return undefined;
    if (form === 'text') return printString(entry[name]);
    // A subprogram without these flags would count as a definition, and a variable without `isDefinition` too.
    const isImplied = entry[name] === 0 && !/^(spFlags|isDefinition|dwarfAddressSpace)$/.test(name);
    if (form === 'number') return isImplied ? undefined : printNumber(name, entry[name]);
    const isBare = form === 'integer' && BARE_INTEGERS.includes(entry.kind);
    return isBare ? `${entry[name]}` : print(this.references.get(name) ?? null);
  }
}

/** The entries must not change afterwards. */
export class DebugNodes {
  private readonly module: Module;
  private readonly nodes = new Map<DebugEntry, MetadataNode>();
  private readonly unfilled: [DebugEntry, EntrySyntax, MetadataNode][] = [];

  constructor(module: Module) {
    this.module = module;
  }

  nodeOf(entry: DebugEntry): MetadataNode {
    const node = this.refer(entry, false);
    for (let next = this.unfilled.pop(); next; next = this.unfilled.pop()) {
      const [each, syntax, { operands }] = next;
      for (const field of syntax.fields) syntax.references.set(field.name, this.referenceOf(each, field));
      operands.push(...syntax.references.values());
    }
    return node;
  }

  /** Two inlined calls on one line must stay apart. */
  private refer(entry: DebugEntry, isCall: boolean): MetadataNode {
    let node = this.nodes.get(entry);
    if (!node) {
      const syntax = new EntrySyntax(entry, isCall);
      node = { kind: 'node', operands: [], syntax };
      this.nodes.set(entry, node);
      this.unfilled.push([entry, syntax, node]);
    }
    return node;
  }

  private referenceOf(entry: DebugEntry, { form, name }: Field): Metadata {
    const { types, constants } = this.module;
    if (form === 'number' || entry[name] === undefined) return null;
    if (form === 'text') return entry[name] || null;
    if (form === 'entry') return this.refer(entry[name], name === 'inlinedAt');
    if (form === 'list') return metadataNode(entry[name].map((each) => (each ? this.refer(each, false) : null)));
    const isWord = !BARE_INTEGERS.includes(entry.kind) && bitsOf(entry.type ?? entry.baseType) <= 32;
    const isOffset = ((entry.flags ?? 0) & DWARF.DIFlagBitField) !== 0;
    return entry.kind === 'Enumerator' ? null : constants.int(types.int(isWord && !isOffset ? 32 : 64), entry[name]);
  }
}
