// Attribute groups and the lists that join them, each written once.
import type { Attributes, CallAttributes } from '../../../ir/annotation.ts';
import { KEPT_ATTRIBUTES } from '../attributes.ts';
import { Form } from '../bitcode/attributes.ts';
import { BlockId } from '../bitcode/codes.ts';
import { type BitBlock, bytesOf, record } from './bitstream.ts';
import { Numbering } from './numbering.ts';
import type { TypeWriter } from './types.ts';

const LIST = 2;
const GROUP = 3;
const FUNCTION_POSITION = 0xffffffff;

export class AttributeWriter {
  private readonly types: TypeWriter;
  /** Each as its fields, joined. */
  private readonly groups = new Numbering<string>();
  private readonly lists = new Numbering<string>();

  constructor(types: TypeWriter) {
    this.types = types;
  }

  /** 0 for none. */
  number(attributes: CallAttributes | undefined): number {
    if (!attributes) return 0;
    const groups = [attributes.function, attributes.result, ...attributes.parameters].flatMap((group, index) => {
      const position = index === 0 ? FUNCTION_POSITION : index - 1;
      return group.size === 0 ? [] : this.groups.of([position, ...this.fields(group)].join()) + 1;
    });
    return groups.length === 0 ? 0 : this.lists.of(groups.join()) + 1;
  }

  blocks(): BitBlock[] {
    const split = (joined: string): number[] => joined.split(',').map(Number);
    const groups = this.groups.all.map((group, index) => record(GROUP, [index + 1, ...split(group)]));
    return [
      { id: BlockId.AttributeGroups, entries: groups },
      { id: BlockId.AttributeLists, entries: this.lists.all.map((list) => record(LIST, split(list))) },
    ];
  }

  private fields(attributes: Attributes): number[] {
    return [...attributes].flatMap(([name, value]) => {
      if (value === '') return [Form.Key, ...bytesOf(name), 0];
      if (typeof value === 'string') return [Form.KeyAndValue, ...bytesOf(name), 0, ...bytesOf(value), 0];
      const code = KEPT_ATTRIBUTES.get(name)?.code;
      if (code === undefined) throw new Error(`the attribute '${name}' has no number in bitcode`);
      if (value === true) return [Form.Flag, code];
      return typeof value === 'number' ? [Form.Number, code, value] : [Form.Type, code, this.types.number(value)];
    });
  }
}
