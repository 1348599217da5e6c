// The operation tree: operations hold regions, regions hold blocks, blocks hold operations.
import { type Attribute, type AttributeOf, type Attributes, numberOf, textOf } from './attributes.ts';
import type { OpDefinition, Trait } from './definition.ts';
import { fail, type Report } from './failure.ts';
import { NONE, type Type, type TypeOf } from './types.ts';

export class Value {
  type: Type;
  /** Missing while the value has been used but not yet defined. */
  owner: Operation | Block | undefined;

  constructor(type: Type, owner?: Operation | Block) {
    this.type = type;
    this.owner = owner;
  }

  get definer(): Operation | undefined {
    return this.owner instanceof Operation ? this.owner : undefined;
  }

  get block(): Block | undefined {
    return this.owner instanceof Operation ? this.owner.block : this.owner;
  }
}

export interface Successor {
  block: Block;
  /** What the block's arguments receive. */
  operands: Value[];
}

export class Block {
  readonly arguments: Value[] = [];
  operations: Operation[] = [];
  region: Region | undefined = undefined;

  addArgument(type: Type): Value {
    const value = new Value(type, this);
    this.arguments.push(value);
    return value;
  }

  append(op: Operation): Operation {
    op.block = this;
    this.operations.push(op);
    return op;
  }

  replaceOperations(operations: readonly Operation[]): void {
    this.operations = [];
    for (const op of operations) this.append(op);
  }

  get successors(): readonly Successor[] {
    return this.operations.at(-1)?.successors ?? [];
  }
}

export class Region {
  readonly blocks: Block[] = [];
  owner: Operation | undefined = undefined;

  append(block: Block = new Block()): Block {
    block.region = this;
    this.blocks.push(block);
    return block;
  }
}

export class Operation {
  name: string;
  /** Missing for an operation that is known only in generic form. */
  definition: OpDefinition | undefined;
  /** Where the input has it. */
  readonly offset: number;
  /** Without those passed to successors. */
  operands: Value[] = [];
  readonly results: Value[] = [];
  readonly attributes: Attributes = new Map();
  readonly successors: Successor[] = [];
  readonly regions: Region[] = [];
  /** The `<{…}>` of an operation without a definition. */
  properties: Attribute | undefined = undefined;
  /** All of the text of host code that was not parsed. */
  keptText: string | undefined = undefined;
  block: Block | undefined = undefined;

  constructor(name: string, definition: OpDefinition | undefined, offset: number) {
    this.name = name;
    this.definition = definition;
    this.offset = offset;
  }

  get parent(): Operation | undefined {
    return this.block?.region?.owner;
  }

  get result(): Value {
    return this.results[0];
  }

  /** The blocks of the first region. */
  get blocks(): Block[] {
    return this.regions[0]?.blocks ?? [];
  }

  /** The operations of the first block. */
  get body(): readonly Operation[] {
    return this.blocks[0]?.operations ?? [];
  }

  get symbolName(): string {
    return this.text('sym_name') ?? '';
  }

  addResult(type: Type): Value {
    const value = new Value(type, this);
    this.results.push(value);
    return value;
  }

  /** Becomes the definition of a value that exists already, so that its uses need no change. */
  takeResult(value: Value): Operation {
    value.owner = this;
    this.results[0] = value;
    return this;
  }

  addRegion(region: Region = new Region()): Region {
    region.owner = this;
    this.regions.push(region);
    return region;
  }

  is(trait: Trait): boolean {
    return this.definition?.traits.has(trait) === true;
  }

  /** The nearest operation around this one that passes the test. */
  enclosing(test: (op: Operation) => boolean): Operation | undefined {
    let op = this.parent;
    while (op && !test(op)) op = op.parent;
    return op;
  }

  attribute<Kind extends Attribute['kind']>(name: string, kind: Kind): AttributeOf<Kind> | undefined {
    const attribute = this.attributes.get(name);
    return attribute?.kind === kind ? (attribute as AttributeOf<Kind>) : undefined;
  }

  /** An integer or enumerant attribute. */
  number(name: string): number | undefined {
    return numberOf(this.attributes.get(name));
  }

  /** A string or symbol attribute. */
  text(name: string): string | undefined {
    return textOf(this.attributes.get(name));
  }

  /** The operands or results that the signature calls by this name. */
  values(name: string): Value[] {
    return this.definition?.valuesOf(this, name) ?? [];
  }

  /** The type of a named operand, result or type attribute, whose kind the signature has already checked. */
  typeOf<Kind extends Type['kind'] = Type['kind']>(name: string): TypeOf<Kind> {
    return (this.values(name)[0]?.type ?? this.attribute(name, 'type')?.type ?? NONE) as TypeOf<Kind>;
  }

  /** Operands, with those passed to successors. */
  allOperands(): readonly Value[] {
    return this.successors.length === 0
      ? this.operands
      : this.operands.concat(this.successors.flatMap((edge) => edge.operands));
  }

  mapOperands(replace: (value: Value) => Value): void {
    this.operands = this.operands.map(replace);
    for (const successor of this.successors) successor.operands = successor.operands.map(replace);
  }

  fail(message: string, ...further: Report[]): never {
    return fail(this.offset, `'${this.name}' op ${message}`, ...further);
  }
}

/** Visits each operation after those inside it. Regions are nested no deeper than `LIMITS.nesting`. */
export function walk(root: Operation, visit: (op: Operation) => void): void {
  for (const region of root.regions) {
    for (const block of region.blocks) for (const op of block.operations) walk(op, visit);
  }
  visit(root);
}

export function findAll(root: Operation, test: (op: Operation) => boolean): Operation[] {
  const found: Operation[] = [];
  walk(root, (op) => test(op) && found.push(op));
  return found;
}

export function usedValues(root: Operation): Set<Value> {
  const used = new Set<Value>();
  walk(root, (op) => {
    for (const value of op.allOperands()) used.add(value);
  });
  return used;
}

/** Puts what `replace` gives in the place of each operation that passes the test. Tells whether there was any. */
export function rewrite(
  root: Operation,
  test: (op: Operation) => boolean,
  replace: (op: Operation) => Operation[],
): boolean {
  const found = new Set(findAll(root, test));
  for (const block of new Set(Array.from(found, (op) => op.block))) {
    block?.replaceOperations(block.operations.flatMap((op) => (found.has(op) ? replace(op) : op)));
  }
  return found.size > 0;
}

/** Finds symbols by name. It does not see a symbol that is added after its table was first asked. */
export class SymbolTables {
  private readonly tables = new Map<Operation, Map<string, Operation>>();

  /** In the nearest symbol table around `user`. */
  find(user: Operation, name: string | undefined): Operation | undefined {
    const scope = user.enclosing((op) => op.is('symbolTable'));
    if (!scope || name === undefined) return undefined;
    let table = this.tables.get(scope);
    if (!table) {
      const symbols = scope.body.filter((op) => op.attributes.has('sym_name'));
      table = new Map(symbols.toReversed().map((op) => [op.symbolName, op]));
      this.tables.set(scope, table);
    }
    return table.get(name);
  }
}
