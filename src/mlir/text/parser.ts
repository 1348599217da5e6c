// The state of one parse: aliases, named structs, and the values and blocks that are in scope.
import { attributeText } from '../ir/attribute-text.ts';
import type { Attribute, AttributeOf } from '../ir/attributes.ts';
import { note } from '../ir/failure.ts';
import { Block, type Operation, type Region, Value } from '../ir/operation.ts';
import { cite, typeText } from '../ir/type-text.ts';
import { type StructType, same, type Type } from '../ir/types.ts';
import { parseAttribute } from './attribute-parser.ts';
import { Scanner } from './scanner.ts';
import { parseType } from './type-parser.ts';

export interface ParseOptions {
  readonly allowUnregisteredDialect?: boolean;
  /** Leaves out the bodies of other dialects' functions unless they hold a spirv.module. */
  readonly skipHostCode?: boolean;
}

/** A value's name at one place in the text. A result after the first of a group is named as in `%0#1`. */
export interface Use {
  readonly name: string;
  readonly offset: number;
}

interface RegionScope {
  readonly valueNames: string[];
  readonly blocks: Map<string, { block: Block; offset: number }>;
}

const KNOWN_DIALECTS: readonly string[] = ['spirv', 'builtin', 'func', 'gpu', 'arith'];

/** Each use of an alias counts as its text, so that aliases of aliases cannot fill memory. */
const mostAliasExpansion = (text: string): number => Math.min(2 ** 20 + 64 * text.length, 2 ** 28);

export type CustomFormParser = (parser: Parser, op: Operation) => Operation;

export class Parser extends Scanner {
  readonly options: ParseOptions;
  readonly typeAliases = new Map<string, Type>();
  readonly structs = new Map<string, StructType>();
  readonly openStructs = new Set<string>();
  /** Set by the first operation in the 2019 spelling, which had `name: value` and took any dialect. */
  isLegacy = false;
  /** For each attribute alias, where its text starts and how long it is. */
  private readonly attributeAliases = new Map<string, readonly [start: number, length: number]>();
  private expanded = 0;
  private readonly values = new Map<string, { value: Value; offset: number }>();
  private readonly scopes: RegionScope[] = [];

  /** Custom forms hold regions and regions hold operations, so one of the two is handed in. */
  readonly customForm: CustomFormParser;

  constructor(text: string, options: ParseOptions, customForm: CustomFormParser) {
    super(text);
    this.customForm = customForm;
    this.options = options;
  }

  type(): Type {
    return parseType(this);
  }

  attribute(): Attribute {
    return this.nested(() => parseAttribute(this));
  }

  attributeOf<Kind extends Attribute['kind']>(kind: Kind): AttributeOf<Kind> {
    const start = this.at;
    const attribute = this.attribute();
    if (attribute.kind !== kind) this.fail('invalid kind of attribute specified', start);
    return attribute as AttributeOf<Kind>;
  }

  /** Reads `#name = attribute` or `!name = type`. */
  defineAlias(): void {
    const start = this.at;
    const isType = this.next === '!';
    const name = this.prefixedName().slice(1);
    const sort = isType ? 'type' : 'attribute';
    if ((isType ? this.typeAliases : this.attributeAliases).has(name)) {
      this.fail(`redefinition of ${sort} alias id '${name}'`, start);
    }
    this.expect('=', ` in ${sort} alias definition`);
    const valueStart = this.at;
    if (isType) this.typeAliases.set(name, this.type());
    else if (this.attribute()) this.attributeAliases.set(name, [valueStart, this.previousEnd - valueStart]);
  }

  /** Reads the alias's text again, which puts it under the limit on nesting. */
  expandAttributeAlias(name: string, offset: number): Attribute {
    const [start, length] = this.attributeAliases.get(name) ?? this.fail(`undefined symbol alias id '${name}'`, offset);
    this.countExpansion(length, offset);
    const end = this.previousEnd;
    this.moveTo(start);
    const attribute = this.attribute();
    this.moveTo(end);
    return attribute;
  }

  /** Aliases are not printed, so text that is kept must do without them. It loses its locations too. */
  withoutAliases(text: string): string {
    const offset = this.previousEnd;
    return text.replace(/"[^"]*"| ?\bloc\(#\w+\)|[#!][\w$-]+(?![\w$.<-])/g, (token) => {
      const name = token.slice(1);
      if (token.endsWith(')')) return '';
      if (token[0] === '#' && this.attributeAliases.has(name))
        return attributeText(this.expandAttributeAlias(name, offset));
      const type = token[0] === '!' ? this.typeAliases.get(name) : undefined;
      this.countExpansion(type?.textLength ?? 0, offset);
      return type ? typeText(type) : token;
    });
  }

  checkDialect(name: string, offset: number, sort: 'operation' | 'type' | 'attribute'): void {
    if (this.isLegacy || this.options.allowUnregisteredDialect || KNOWN_DIALECTS.includes(name.split('.')[0])) return;
    const advice = 'If this is intended, please use --allow-unregistered-dialect';
    this.fail(`${sort} being parsed with an unregistered dialect. ${advice}`, offset);
  }

  /** Locations are not kept: diagnostics point into the text itself. */
  skipLocation(): void {
    if (this.match(/loc(?=\()/y)) this.balanced();
  }

  use(): Use {
    const offset = this.at;
    if (this.next !== '%') this.expected('SSA operand');
    const name = this.prefixedName();
    const index = this.match(/#\d+/y);
    return { name: index && index !== '#0' ? name + index : name, offset };
  }

  /** None if no value's name comes next. */
  uses(): Use[] {
    return this.next === '%' ? this.list(() => this.use()) : [];
  }

  resolve({ name, offset }: Use, type: Type): Value {
    const known = this.values.get(name);
    if (!known) {
      if (this.values.get(name.split('#')[0])?.value.owner) this.fail('reference to invalid result number', offset);
      const value = new Value(type);
      this.values.set(name, { value, offset });
      return value;
    }
    if (same(known.value.type, type)) return known.value;
    const types = `${cite(type)} vs ${cite(known.value.type)}`;
    const prior = note(known.offset, 'prior use here');
    return this.fail(`use of value '${name}' expects different type than prior uses: ${types}`, offset, prior);
  }

  resolveAll(uses: readonly Use[], types: readonly Type[], offset: number): Value[] {
    if (uses.length !== types.length) {
      this.fail(
        `number of operands and types do not match: got ${uses.length} operands and ${types.length} types`,
        offset,
      );
    }
    return uses.map((use, index) => this.resolve(use, types[index]));
  }

  /** The type of a value that is already in scope. */
  typeOfUse({ name, offset }: Use): Type {
    return this.values.get(name)?.value.type ?? this.fail('use of undeclared SSA value name', offset);
  }

  /** Names `list[index]`. If the name was used before, the value that stood in for it takes its place. */
  define({ name, offset }: Use, list: Value[], index: number): void {
    const earlier = this.values.get(name);
    const { type, owner } = list[index];
    if (earlier?.value.owner) {
      this.fail(`redefinition of SSA value '${name}'`, offset, note(earlier.offset, 'previously defined here'));
    }
    if (earlier && !same(earlier.value.type, type)) {
      const prior = note(earlier.offset, `previously used here with type ${cite(earlier.value.type)}`);
      this.fail(`definition of SSA value '${name}' has type ${cite(type)}`, offset, prior);
    }
    if (earlier) list[index] = Object.assign(earlier.value, { owner });
    this.values.set(name, { value: list[index], offset });
    this.scope.valueNames.push(name);
  }

  blockReference(): Block {
    const offset = this.at;
    if (this.next !== '^') this.expected('block name');
    const name = this.prefixedName();
    const known = this.scope.blocks.get(name) ?? { block: new Block(), offset };
    this.scope.blocks.set(name, known);
    return known.block;
  }

  /** Reads a region's contents, whose names end with it. */
  inRegion(region: Region, read: (region: Region) => void): void {
    this.scopes.push({ valueNames: [], blocks: new Map() });
    this.nested(() => read(region));
    for (const { block, offset } of this.scope.blocks.values()) {
      if (!block.region) this.fail('reference to an undefined block', offset);
    }
    for (const name of this.scope.valueNames) this.values.delete(name);
    this.scopes.pop();
  }

  /** After the outermost region only names that were never defined are left. */
  checkAllDefined(): void {
    for (const { offset } of this.values.values()) this.fail('use of undeclared SSA value name', offset);
  }

  private countExpansion(length: number, offset: number): void {
    this.expanded += length;
    const most = mostAliasExpansion(this.text);
    if (this.expanded > most) this.fail(`aliases expand to over ${most} characters`, offset);
  }

  private get scope(): RegionScope {
    return this.scopes[this.scopes.length - 1];
  }
}
