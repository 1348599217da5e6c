// Metadata. All of it is the module's; strings take the first numbers, so it is gathered before any is numbered.
import type { Attachments, Metadata, MetadataNode } from '../../../ir/annotation.ts';
import type { Constant } from '../../../ir/constant.ts';
import { BlockId } from '../bitcode/codes.ts';
import { MetadataCode as Code } from '../bitcode/metadata.ts';
import { type BitBlock, type BitRecord, BitWriter, bytesOf, record } from './bitstream.ts';
import type { ConstantWriter } from './constants.ts';
import { Numbering } from './numbering.ts';
import type { TypeWriter } from './types.ts';

export class MetadataWriter {
  private readonly types: TypeWriter;
  private readonly constants: ConstantWriter;
  private readonly strings = new Numbering<string>();
  private readonly others = new Numbering<MetadataNode | Constant>();
  private readonly kinds = new Numbering<string>();

  constructor(types: TypeWriter, constants: ConstantWriter) {
    this.types = types;
    this.constants = constants;
  }

  /** With all that they reach. */
  gather(roots: Iterable<Metadata>): void {
    const pending = [...roots];
    for (const metadata of pending) {
      if (typeof metadata === 'string') this.strings.of(metadata);
      else if (metadata && !this.others.has(metadata)) {
        this.others.of(metadata);
        if (metadata.kind !== 'node') this.constants.number(metadata);
        else for (const operand of metadata.operands) pending.push(operand);
      }
    }
  }

  get count(): number {
    return this.strings.all.length + this.others.all.length;
  }

  number(metadata: NonNullable<Metadata>): number {
    return typeof metadata === 'string'
      ? this.strings.of(metadata)
      : this.strings.all.length + this.others.of(metadata);
  }

  /** A kind and a node for each. */
  attachments(attachments: Attachments): number[] {
    const sorted = [...attachments].sort(([a], [b]) => Number(a > b) - Number(a < b));
    return sorted.flatMap(([kind, node]) => [this.kinds.of(kind), this.number(node)]);
  }

  /** `owners` are the globals that have no body to hold their attachments. Comes after all bodies are written. */
  blocks(
    named: ReadonlyMap<string, MetadataNode[]>,
    owners: readonly (Constant & { metadata: Attachments })[],
  ): BitBlock[] {
    const entries = [
      ...(this.strings.all.length > 0 ? [this.stringRecord()] : []),
      ...this.others.all.map((metadata) => this.definition(metadata)),
      ...[...named].flatMap(([name, nodes]) => [
        record(Code.Name, bytesOf(name)),
        record(
          Code.NamedNode,
          nodes.map((node) => this.number(node)),
        ),
      ]),
      ...owners
        .filter(({ metadata }) => metadata.size > 0)
        .map((owner) =>
          record(Code.GlobalAttachments, [this.constants.number(owner), ...this.attachments(owner.metadata)]),
        ),
    ];
    const kinds = this.kinds.all.map((kind, number) => record(Code.Kind, [number, ...bytesOf(kind)]));
    return [
      { id: BlockId.MetadataKinds, entries: kinds },
      { id: BlockId.Metadata, entries },
    ];
  }

  reference(metadata: Metadata): number {
    return metadata === null ? 0 : this.number(metadata) + 1;
  }

  private definition(metadata: MetadataNode | Constant): BitRecord {
    if (metadata.kind !== 'node')
      return record(Code.Value, [this.types.number(metadata.type), this.constants.number(metadata)]);
    if (metadata.syntax) return metadata.syntax.record((operand) => this.reference(operand));
    const code = metadata.operands[0] === metadata ? Code.DistinctNode : Code.Node;
    return record(
      code,
      metadata.operands.map((operand) => this.reference(operand)),
    );
  }

  /** A blob of lengths, then of the strings' bytes. */
  private stringRecord(): BitRecord {
    const strings = this.strings.all.map(bytesOf);
    const writer = new BitWriter();
    for (const { length } of strings) writer.variable(length);
    const lengths = writer.finish();
    const blob = Uint8Array.from([...lengths, ...strings.flat()]);
    return { code: Code.Strings, fields: [strings.length, lengths.length], blob };
  }
}
