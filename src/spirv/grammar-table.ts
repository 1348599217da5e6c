// One table of the grammar: instructions, or the enumerants of a kind. It is a string with a row for each entry,
//   VALUE NAME ALIAS… |operands|class|capabilities|first minor version|extensions|last minor version
// and a row is found by searching the string and decoded on first use, so that loading costs nothing.
import { type Capability, type OpClass, OperandKind } from './enums.generated.ts';
import { Version } from './version.ts';

export type KindSource = readonly [name: string, isMask: boolean, rows: string];

export interface Requirements {
  /** The first version that has it in its core, or `Version.Never`. */
  readonly version: Version;
  readonly lastVersion: Version;
  /** Alternatives: any one is enough. For a capability, those that it implicitly declares. */
  readonly capabilities: readonly Capability[];
  /** Alternatives, each of which makes it available before `version`. */
  readonly extensions: readonly string[];
}

export interface Operand {
  /** The kinds that an extended set adds are numbered after the core's. */
  readonly kind: OperandKind;
  /** `?` is optional, `*` any number. */
  readonly quantifier: '' | '?' | '*';
  /** Present when the kind is an enumeration. */
  readonly enumerants: GrammarTable | undefined;
}

/** An instruction, an extended instruction or an enumerant. */
export interface GrammarEntry extends Requirements {
  readonly value: number;
  /** As in the grammar: `OpIAdd`, `s_abs`, `Workgroup`. */
  readonly name: string;
  readonly aliases: readonly string[];
  /** An instruction's operands, result type and result id included, or an enumerant's parameters. */
  readonly operands: readonly Operand[];
  readonly hasResultType: boolean;
  readonly hasResult: boolean;
  /** How many operands follow the result if each is a required IdRef, as in most instructions; else -1. */
  readonly plainIdCount: number;
  /** For core instructions. */
  readonly class: OpClass | undefined;
}

/** The halves of each kind that is a pair. Only OpSwitch starts one with a literal, which is as wide as its selector. */
export const PAIRS: Readonly<Partial<Record<OperandKind, readonly OperandKind[]>>> = {
  [OperandKind.PairLiteralIntegerIdRef]: [OperandKind.LiteralContextDependentNumber, OperandKind.IdRef],
  [OperandKind.PairIdRefLiteralInteger]: [OperandKind.IdRef, OperandKind.LiteralInteger],
  [OperandKind.PairIdRefIdRef]: [OperandKind.IdRef, OperandKind.IdRef],
};

function listOf(field: string): string[] {
  return field ? field.split(',') : [];
}

function versionOf(minor: string): Version {
  return minor === '-' ? Version.Never : Version.V1_0 + (Number(minor) << 8);
}

export class GrammarTable {
  readonly name: string;
  /** Whether a value is a set of bits, each an entry. */
  readonly isMask: boolean;
  /** The enumerants of an operand kind, as this table's rows number the kinds. */
  readonly tableOfKind: (kind: number) => GrammarTable | undefined;
  private readonly rows: string;
  private readonly byValue = new Map<number, GrammarEntry>();
  private readonly entryLists = new Map<number, readonly GrammarEntry[]>();
  private readonly byName = new Map<string, GrammarEntry>();

  constructor([name, isMask, rows]: KindSource, tableOfKind: (kind: number) => GrammarTable | undefined) {
    this.name = name;
    this.isMask = isMask;
    this.rows = rows;
    this.tableOfKind = tableOfKind;
  }

  get(value: number): GrammarEntry | undefined {
    return this.byValue.get(value) ?? this.decodeRowAround(this.rows.indexOf(`\n${value} `));
  }

  /** By name or alias. */
  named(name: string): GrammarEntry | undefined {
    const known = this.byName.get(name);
    if (known || !/^\w+$/.test(name)) return known;
    return this.decodeRowAround(this.rows.indexOf(` ${name} `));
  }

  /** Decodes the whole table. */
  all(): GrammarEntry[] {
    return [...this.rows.matchAll(/\n(\d+) /g)].flatMap(
      (match) => this.byValue.get(Number(match[1])) ?? this.decodeRowAround(match.index) ?? [],
    );
  }

  /** The values that a version has without extensions. No row is decoded. */
  inCoreOf(version: Version): number[] {
    const rows = this.rows.trim().split('\n');
    return rows.filter((row) => versionOf(row.split('|')[4] ?? '') <= version).map((row) => Number.parseInt(row, 10));
  }

  /** The entries that a value stands for: itself, or a mask's bits from the lowest. Nothing if one is unknown. */
  entriesOf(value: number): readonly GrammarEntry[] | undefined {
    const known = this.entryLists.get(value);
    if (known) return known;
    const entries: GrammarEntry[] = [];
    let rest = value;
    do {
      const part = this.isMask ? (rest & -rest) >>> 0 : rest;
      const entry = this.get(part);
      if (!entry) return part === 0 && this.isMask ? [] : undefined;
      entries.push(entry);
      rest = (rest ^ part) >>> 0;
    } while (rest !== 0);
    if (entries.length <= 2) this.entryLists.set(value, entries);
    return entries;
  }

  /** Such as `Workgroup` or `Volatile|Aligned`; the number where it is unknown. */
  nameOf(value: number): string {
    const names = this.entriesOf(value)?.map((entry) => entry.name);
    return names?.join('|') || String(value);
  }

  private decodeRowAround(index: number): GrammarEntry | undefined {
    if (index < 0) return undefined;
    const start = this.rows.lastIndexOf('\n', index) + 1;
    const row = this.rows.slice(start, this.rows.indexOf('\n', start));
    const [head, operandList, group, capabilities = '', first = '', extensions = '', last = '-'] = row.split('|');
    const [value, name, ...aliases] = head.trimEnd().split(' ');
    const operands = listOf(operandList).map((text) => this.decodeOperand(text));
    const inputs = operands.filter(({ kind }) => kind !== OperandKind.IdResultType && kind !== OperandKind.IdResult);
    const entry: GrammarEntry = {
      value: Number(value),
      name,
      aliases,
      operands,
      hasResultType: operands[0]?.kind === OperandKind.IdResultType,
      hasResult: operands.some(({ kind }) => kind === OperandKind.IdResult),
      plainIdCount: inputs.every(({ kind, quantifier }) => kind === OperandKind.IdRef && !quantifier)
        ? inputs.length
        : -1,
      class: group ? Number(group) : undefined,
      version: versionOf(first),
      lastVersion: versionOf(last),
      capabilities: listOf(capabilities).map(Number),
      extensions: listOf(extensions).map((extension) => `SPV_${extension}`),
    };
    this.byValue.set(entry.value, entry);
    for (const known of [name, ...aliases]) this.byName.set(known, entry);
    return entry;
  }

  private decodeOperand(text: string): Operand {
    const kind = Number.parseInt(text, 10);
    const quantifier = text.endsWith('?') ? '?' : text.endsWith('*') ? '*' : '';
    return { kind, quantifier, enumerants: this.tableOfKind(kind) };
  }
}
