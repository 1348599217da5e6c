// What is known about a kind of operation. The tables in ../dialect give one row for each family.
import { type Field, fieldsOf } from './attributes.ts';
import type { Operation, SymbolTables, Value } from './operation.ts';
import type { Type } from './types.ts';

export type Trait =
  | 'terminator'
  /** Its regions use no value from outside. */
  | 'isolated'
  | 'symbol'
  /** One block without a terminator, whose symbols have different names. */
  | 'symbolTable'
  | 'function'
  | 'inFunction'
  | 'inModule'
  /** Its operands may be used before they are defined. */
  | 'graph'
  | 'constant'
  /** May be wrapped in spirv.SpecConstantOperation. */
  | 'specializable';

/** Gives the reason why an operation is wrong, if it is. */
export type Check = (op: Operation, symbols: SymbolTables) => string | undefined | false;

/** The types of operands and results by name, as far as the custom syntax has given them. */
export type KnownTypes = Map<string, Type>;

/** A relation between an operation's types, which lets its syntax leave some out. */
export interface Rule {
  readonly check?: Check;
  /** Adds the types that follow from those known, or gives the reason why it cannot. */
  readonly infer?: (types: KnownTypes, op: Operation) => string | undefined;
}

export interface OpFamily {
  /** Separated by spaces, without the dialect's prefix. */
  readonly names: string;
  /**
   * `name:sort … -> name:sort`, in the order of the SPIR-V instruction. A capitalized sort is an attribute's, any other
   * is a type constraint on an operand or result. `?` marks an optional one and `*` any number.
   */
  readonly signature: string;
  /** The custom form, in the notation of ../text/syntax.ts. */
  readonly syntax: string;
  readonly traits?: readonly Trait[];
  readonly rules?: readonly Rule[];
  readonly successors?: number | 'several';
  readonly hasRegion?: boolean;
  readonly verify?: Check;
  /** Runs after the operations inside have been verified. */
  readonly verifyRegion?: Check;
}

export function isAttributeField({ sort }: Field): boolean {
  return sort < 'a';
}

/** Where a field's values lie among `count`. At most one field of a list has a quantifier. */
function rangeOf(fields: readonly Field[], index: number, count: number): [start: number, end: number] {
  const flexible = fields.findIndex((field) => field.quantifier !== '');
  const extra = count - fields.length;
  const start = flexible >= 0 && index > flexible ? index + extra : index;
  return [start, start + (index === flexible ? extra + 1 : 1)];
}

export class OpDefinition {
  readonly family: OpFamily;
  readonly traits: ReadonlySet<Trait>;
  /** Operands and attributes. */
  readonly inputs: readonly Field[];
  readonly operands: readonly Field[];
  readonly attributes: readonly Field[];
  readonly results: readonly Field[];

  constructor(family: OpFamily) {
    const [inputs, results = ''] = family.signature.split('->');
    this.family = family;
    this.traits = new Set(family.traits);
    this.inputs = fieldsOf(inputs);
    this.operands = this.inputs.filter((field) => !isAttributeField(field));
    this.attributes = this.inputs.filter(isAttributeField);
    this.results = fieldsOf(results);
  }

  valueField(name: string): Field | undefined {
    return this.operands.find((field) => field.name === name) ?? this.results.find((field) => field.name === name);
  }

  attributeField(name: string): Field | undefined {
    return this.attributes.find((field) => field.name === name);
  }

  valuesOf(op: Operation, name: string): Value[] {
    const operand = this.operands.findIndex((field) => field.name === name);
    if (operand >= 0) return op.operands.slice(...rangeOf(this.operands, operand, op.operands.length));
    const result = this.results.findIndex((field) => field.name === name);
    return result < 0 ? [] : op.results.slice(...rangeOf(this.results, result, op.results.length));
  }
}
