// Metadata. Records are only noted as they pass; a node is built when something that is kept uses it.
import {
  type Attachments,
  type Metadata,
  type MetadataNode,
  metadataInt,
  metadataNode,
} from '../../../ir/annotation.ts';
import { isConstant } from '../../../ir/constant.ts';
import { type GlobalValue, IrFunction } from '../../../ir/module.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { SourceLocation } from '../../../support/diagnostic.ts';
import type { BitcodeDebugReader } from '../debug/read-bitcode.ts';
import { noteStructs } from '../debug-structs.ts';
import { DEBUG_UNITS, DROPPED_ATTACHMENTS, isDebugName, sourceLocation, sourcePath } from '../normalize.ts';
import { type DebugRecords, debugNode, TYPE_RECORDS } from './debug-types.ts';
import type { Reader } from './reader.ts';

export enum MetadataCode {
  Value = 2,
  Node = 3,
  Name = 4,
  DistinctNode = 5,
  Kind = 6,
  NamedNode = 10,
  File = 16,
  Subprogram = 21,
  LexicalBlock = 22,
  LexicalBlockFile = 23,
  GlobalVariable = 27,
  Strings = 35,
  GlobalAttachments = 36,
  GlobalExpression = 37,
  IndexOffset = 38,
  Index = 39,
}

/** Where a debug record names its file. The line, if it has one, comes next. */
const FILE_FIELDS: Readonly<Record<number, number>> = {
  [MetadataCode.Subprogram]: 4,
  [MetadataCode.LexicalBlock]: 2,
  [MetadataCode.LexicalBlockFile]: 2,
  [MetadataCode.GlobalVariable]: 4,
};
const OTHER_CODES_IN_USE: ReadonlySet<MetadataCode> = new Set([
  MetadataCode.Value,
  MetadataCode.Node,
  MetadataCode.DistinctNode,
  MetadataCode.File,
  MetadataCode.GlobalExpression,
]);

interface Entry {
  readonly code: number;
  /** A reference to metadata is its number plus one, or 0 for null. A string has its first and last byte offsets. */
  readonly operands: readonly number[];
}

const UNUSED_DEBUG_NODE: Entry = { code: 0, operands: [] };

interface Annotated {
  metadata: Attachments | undefined;
  location: SourceLocation | undefined;
}

export class MetadataTable {
  /** Dropped once the module turns out to have no debug information. */
  debug: BitcodeDebugReader | undefined;
  private readonly reader: Reader;
  /** The module's, then those of the function that is being read. */
  private readonly entries: Entry[] = [];
  private moduleCount = 0;
  private readonly moduleNodes = new Map<number, MetadataNode>();
  private readonly functionNodes = new Map<number, MetadataNode>();
  private readonly paths = new Map<Entry, string>();
  /** Nodes that are in use and whose operands are yet to be built. */
  private unbuilt: [MetadataNode, Entry][] = [];
  /** Null for a kind that is dropped. */
  private readonly kinds = new Map<number, string | null>();

  constructor(reader: Reader, DebugReader?: typeof BitcodeDebugReader) {
    this.reader = reader;
    this.debug = DebugReader && new DebugReader(reader, this);
  }

  readKinds(): void {
    while (this.reader.nextRecord()) this.readKind();
  }

  readModuleBlock(): void {
    const { reader } = this;
    const later: Entry[] = [];
    const names: string[] = [];
    while (reader.nextRecord()) {
      const { code } = reader.stream;
      if (code === MetadataCode.Name) names[later.length] = reader.text();
      else if (code === MetadataCode.NamedNode || code === MetadataCode.GlobalAttachments) later.push(this.entry(code));
      else this.readRecord(code);
    }
    this.moduleCount = this.entries.length;
    later.forEach(({ code, operands }, index) => {
      if (code === MetadataCode.NamedNode) this.addNamed(names[index] ?? '', operands);
      else this.attachToGlobal(operands);
    });
    this.buildNodes();
    if (!reader.module.debugInfo) this.debug = undefined;
  }

  readFunctionBlock(): void {
    while (this.reader.nextRecord()) this.readRecord(this.reader.stream.code);
  }

  /** Must come while the function's values are still numbered. */
  leaveFunction(): void {
    if (this.unbuilt.length > 0) this.buildNodes();
    if (this.entries.length === this.moduleCount) return;
    this.entries.length = this.moduleCount;
    this.functionNodes.clear();
  }

  /** A function's own value is read as null. */
  get(number: number): Metadata {
    const { code, operands } = this.entryAt(number);
    if (code === MetadataCode.Strings) return this.text(number + 1);
    if (code !== MetadataCode.Value) return this.node(number);
    const value = this.reader.valueAt(operands[1]);
    return value && isConstant(value) ? value : null;
  }

  attach(owner: Annotated, kindNumber: number, number: number): void {
    const kind = this.kinds.get(kindNumber);
    if (kind === 'dbg' && owner instanceof IrFunction) {
      noteStructs(this.reader.module, owner, () => debugNode(this.debugRecords(), number + 1));
    }
    if (kind === 'dbg' && 'linkage' in owner) this.debug?.attach(owner as GlobalValue, number);
    if (kind === 'dbg') owner.location = this.declaredAt(number);
    // Of several of one kind, the first counts.
    else if (kind && !owner.metadata?.has(kind))
      owner.metadata = (owner.metadata ?? new Map()).set(kind, this.node(number));
  }

  /** The path of the file that a scope lies in. */
  fileOf(scopeReference: number): string {
    const scope = this.entries[scopeReference - 1];
    const file = scope && this.entries[scope.operands[FILE_FIELDS[scope.code]] - 1];
    if (file?.code !== MetadataCode.File) return '';
    if (!this.paths.has(file))
      this.paths.set(file, sourcePath(this.text(file.operands[2]), this.text(file.operands[1])));
    return this.paths.get(file) as string;
  }

  recordAt(reference: number): Entry | undefined {
    return this.entries[reference - 1];
  }

  private debugRecords(): DebugRecords {
    const at = (reference: number): Entry | undefined => this.recordAt(reference);
    return {
      at,
      text: (reference) => this.text(reference),
      constant: (reference) =>
        (at(reference)?.code === MetadataCode.Value && metadataInt(this.get(reference - 1))) || 0,
      tuple: (reference) => (at(reference)?.code === MetadataCode.Node ? (at(reference)?.operands ?? []) : []),
    };
  }

  private declaredAt(number: number): SourceLocation | undefined {
    const entry = this.entryAt(number);
    const reference = entry.code === MetadataCode.GlobalExpression ? entry.operands[1] : number + 1;
    const { code, operands } = this.entries[reference - 1] ?? UNUSED_DEBUG_NODE;
    return sourceLocation(this.fileOf(reference), operands[FILE_FIELDS[code] + 1], 0);
  }

  text(reference: number): string {
    const entry = this.entries[reference - 1];
    return entry?.code === MetadataCode.Strings
      ? this.reader.decode(this.reader.bytes.subarray(...entry.operands))
      : '';
  }

  private entryAt(number: number): Entry {
    return this.entries[number] ?? unsupported(`metadata ${number} is not defined`);
  }

  private node(number: number): MetadataNode {
    const nodes = number < this.moduleCount ? this.moduleNodes : this.functionNodes;
    const known = nodes.get(number);
    if (known) return known;
    const entry = this.entryAt(number);
    const node = metadataNode([]);
    nodes.set(number, node);
    if (entry.code === MetadataCode.Node || entry.code === MetadataCode.DistinctNode) this.unbuilt.push([node, entry]);
    else if (entry.code === MetadataCode.Value)
      this.unbuilt.push([node, { code: MetadataCode.Node, operands: [number + 1] }]);
    return node;
  }

  private buildNodes(): void {
    for (const [node, { operands }] of this.unbuilt) {
      for (const reference of operands) node.operands.push(reference === 0 ? null : this.get(reference - 1));
    }
    this.unbuilt = [];
  }

  private addNamed(name: string, numbers: readonly number[]): void {
    if (name === DEBUG_UNITS) this.debug?.readUnits(numbers);
    if (isDebugName(name)) return;
    this.reader.module.namedMetadata.set(
      name,
      numbers.map((number) => this.node(number)),
    );
  }

  private attachToGlobal(operands: readonly number[]): void {
    const global = this.reader.valueAt(operands[0]);
    if (global?.kind !== 'variable' && global?.kind !== 'function') unsupported('metadata is attached to no global');
    for (let at = 1; at + 1 < operands.length; at += 2) this.attach(global, operands[at], operands[at + 1]);
  }

  private entry(code: number): Entry {
    return { code, operands: this.reader.list(() => this.reader.next()) };
  }

  private readKind(): void {
    const number = this.reader.next();
    const name = this.reader.text();
    this.kinds.set(number, DROPPED_ATTACHMENTS.has(name) ? null : name);
  }

  /** A blob of lengths, then of the strings' bytes. */
  private readStrings(): void {
    const { reader } = this;
    const { blobStart, blobEnd } = reader.stream;
    const count = reader.next();
    let start = blobStart + reader.unsigned();
    for (const length of reader.stream.vbrList(blobStart, count)) {
      this.entries.push({ code: MetadataCode.Strings, operands: [start, start + length] });
      start += length;
    }
    if (start > blobEnd) unsupported('metadata strings run past their end');
  }

  /** Any record that is not known to be something else is a debug node, and takes a number. */
  private readRecord(code: number): void {
    if (code === MetadataCode.Strings) this.readStrings();
    else if (code === MetadataCode.Kind) this.readKind();
    else if (code !== MetadataCode.Index && code !== MetadataCode.IndexOffset) {
      this.debug?.keep(this.entries.length + 1, code);
      this.entries.push(
        OTHER_CODES_IN_USE.has(code) || FILE_FIELDS[code] || TYPE_RECORDS[code] ? this.entry(code) : UNUSED_DEBUG_NODE,
      );
    }
  }
}
