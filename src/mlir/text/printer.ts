// Writes a verified operation tree as text, in custom or generic form.
import { attributeText, dictionaryText } from '../ir/attribute-text.ts';
import type { Attribute } from '../ir/attributes.ts';
import { quote } from '../ir/name-text.ts';
import type { Block, Operation, Region, Successor, Value } from '../ir/operation.ts';
import { resultsText, typeText } from '../ir/type-text.ts';
import { I32, type Type } from '../ir/types.ts';
import { customFormText } from './custom-printer.ts';
import { nameValues } from './value-names.ts';

/** Half of what a string can hold. */
const MAX_TEXT_LENGTH = 2 ** 28;

/** The prefix that operations drop directly inside each of these. */
const DEFAULT_PREFIXES: Readonly<Record<string, string>> = {
  'builtin.module': 'builtin.',
  'func.func': 'func.',
  func: 'func.',
};

function sizesAttribute(sizes: readonly number[]): Attribute {
  return { kind: 'denseArray', element: I32, elements: sizes.map(BigInt) };
}

/** How the generic form tells which operands go to which successor. */
function segmentAttributes({ definition, operands, successors }: Operation): [string, Attribute][] {
  const form = definition?.family.successors;
  if (form === undefined || form === 1) return [];
  const [first, ...others] = successors.map((edge) => edge.operands.length);
  const sizes = sizesAttribute([operands.length, first, others.reduce((sum, size) => sum + size, 0)]);
  const cases: [string, Attribute][] = form === 2 ? [] : [['case_operand_segments', sizesAttribute(others)]];
  return [['operandSegmentSizes', sizes], ...cases];
}

function predecessorsComment(names: readonly string[]): string {
  if (names.length === 0) return 'no predecessors';
  return names.length === 1 ? `pred: ${names[0]}` : `${names.length} preds: ${names.join(', ')}`;
}

export class Printer {
  indent = '';
  private readonly isGeneric: boolean;
  private readonly valueNames: Map<Value | Block, string>;
  private readonly typeTexts = new Map<Type, string>();
  private written = 0;

  constructor(root: Operation, isGeneric: boolean) {
    this.isGeneric = isGeneric;
    this.valueNames = nameValues(root, !isGeneric);
  }

  names(values: readonly (Value | Block)[]): string {
    return values.map((value) => this.valueNames.get(value)).join(', ');
  }

  types(values: readonly Value[]): string {
    return values.map((value) => this.type(value.type)).join(', ');
  }

  successor({ block, operands }: Successor): string {
    return this.names([block]) + (operands.length > 0 ? `(${this.names(operands)} : ${this.types(operands)})` : '');
  }

  functionalType(op: Operation): string {
    const results = op.results.map((value) => value.type);
    return `(${this.types(op.allOperands())}) -> ${resultsText(results, (type) => this.type(type))}`;
  }

  /** `implicit` names a terminator that is left out. */
  region(region: Region, showsEntry: boolean, implicit?: string): string {
    const predecessors = new Map(region.blocks.map((block): [Block, string[]] => [block, []]));
    for (const block of region.blocks) {
      for (const edge of block.successors) predecessors.get(edge.block)?.push(this.names([block]));
    }
    const outer = this.indent;
    this.indent += '  ';
    let text = '{\n';
    for (const [block, sources] of predecessors) {
      if (block !== region.blocks[0]) text += `${outer}${this.label(block)}  // ${predecessorsComment(sources)}\n`;
      else if (showsEntry && (block.arguments.length > 0 || block.operations.length === 0))
        text += `${outer}${this.label(block)}\n`;
      for (const op of block.operations) if (op.name !== implicit) text += `${this.indent}${this.operation(op)}\n`;
    }
    this.indent = outer;
    return `${text}${outer}}`;
  }

  genericForm(op: Operation): string {
    const isInherent = ([name]: [string, Attribute]): boolean => op.definition?.attributeField(name) !== undefined;
    const inherent = [...[...op.attributes].filter(isInherent), ...segmentAttributes(op)];
    const others = [...op.attributes].filter((entry) => !isInherent(entry));
    let text = `${quote(op.name)}(${this.names(op.allOperands())})`;
    if (op.successors.length > 0) text += `[${this.names(op.successors.map((edge) => edge.block))}]`;
    if (op.properties) text += ` <${attributeText(op.properties)}>`;
    else if (inherent.length > 0) text += ` <${dictionaryText(inherent)}>`;
    if (op.regions.length > 0) text += ` (${op.regions.map((region) => this.region(region, true)).join(', ')})`;
    if (others.length > 0) text += ` ${dictionaryText(others)}`;
    return `${text} : ${this.functionalType(op)}`;
  }

  operation(op: Operation): string {
    if (op.keptText !== undefined) return op.keptText;
    const before = this.written;
    const { results, definition, name } = op;
    const first = this.names(results.slice(0, 1));
    const head = results.length > 1 ? `${first.split('#')[0]}:${results.length} = ` : first && `${first} = `;
    const custom = definition && !this.isGeneric ? customFormText(this, op, definition) : undefined;
    const prefix = DEFAULT_PREFIXES[op.parent?.name ?? 'builtin.module'];
    const shortName = prefix && name.startsWith(prefix) && name !== 'func.func' ? name.slice(prefix.length) : name;
    const text = head + (custom === undefined ? this.genericForm(op) : shortName + custom);
    this.written = before + text.length + this.indent.length;
    if (this.written > MAX_TEXT_LENGTH) op.fail(`makes the text longer than ${MAX_TEXT_LENGTH} characters`);
    return text;
  }

  private label(block: Block): string {
    const parameters = block.arguments.map((value) => `${this.names([value])}: ${this.type(value.type)}`);
    return `${this.names([block])}${parameters.length > 0 ? `(${parameters.join(', ')})` : ''}:`;
  }

  private type(type: Type): string {
    if (type.depth === 0) return typeText(type);
    const text = this.typeTexts.get(type) ?? typeText(type);
    this.typeTexts.set(type, text);
    return text;
  }
}

export function printOperation(root: Operation, isGeneric = false): string {
  return `${new Printer(root, isGeneric).operation(root)}\n`;
}
