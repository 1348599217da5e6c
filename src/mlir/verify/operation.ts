// Checks one operation against its definition, without looking inside its regions.
import { attributeConstraint, TYPE_CONSTRAINTS } from '../dialect/constraints.ts';
import { elementsOf, type Field } from '../ir/attributes.ts';
import type { OpDefinition } from '../ir/definition.ts';
import type { Operation, SymbolTables, Value } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { same } from '../ir/types.ts';

type Side = 'operand' | 'result';

function checkCount(side: Side, fields: readonly Field[], count: number): string | false {
  const fixed = fields.filter(({ quantifier }) => quantifier === '').length;
  if (fixed < fields.length) {
    if (count < fixed) return `expected ${fixed} or more ${side}s, but found ${count}`;
    const isOptional = fields.some(({ quantifier }) => quantifier === '?');
    return (
      isOptional &&
      count > fixed + 1 &&
      `${side} group starting at #${fixed} requires 0 or 1 element, but found ${count - fixed}`
    );
  }
  if (count === fixed) return false;
  if (fixed > 1) return `expected ${fixed} ${side}s, but found ${count}`;
  return fixed === 0
    ? `requires zero ${side}s`
    : side === 'result'
      ? 'requires one result'
      : 'requires a single operand';
}

function checkShape(op: Operation, { family, operands, results }: OpDefinition): string | false {
  if (op.regions.length !== (family.hasRegion ? 1 : 0))
    return family.hasRegion ? 'requires one region' : 'requires zero regions';
  const { successors = 0 } = family;
  const found = op.successors.length;
  if (successors === 'several' ? found === 0 : found !== successors) {
    const wanted =
      successors === 'several' ? 'at least 1 successors' : `${successors} successor${successors === 1 ? '' : 's'}`;
    return `requires ${wanted} but found ${found}`;
  }
  return checkCount('result', results, op.results.length) || checkCount('operand', operands, op.operands.length);
}

function checkAttributes(op: Operation, fields: readonly Field[]): string | false {
  for (const { name, sort, quantifier } of fields) {
    const attribute = op.attributes.get(name);
    if (!attribute && !quantifier) return `requires attribute '${name}'`;
    const [description, accepts] = attributeConstraint(sort);
    if (attribute && !accepts(attribute)) return `attribute '${name}' failed to satisfy constraint: ${description}`;
  }
  return false;
}

function checkTypes(op: Operation, side: Side, fields: readonly Field[], all: readonly Value[]): string | false {
  for (const { name, sort, quantifier } of fields) {
    const [description, accepts] = TYPE_CONSTRAINTS[sort];
    const wrong = op.values(name).find(({ type }) => !accepts(type));
    const wanted = quantifier === '*' ? `variadic of ${description}` : description;
    if (wrong) return `${side} #${all.indexOf(wrong)} must be ${wanted}, but got ${cite(wrong.type)}`;
  }
  return false;
}

/** Whether the operation's own operands, results and attributes are right; the reason if not. */
export function checkSignature(op: Operation, definition: OpDefinition, symbols: SymbolTables): string | false {
  let problem =
    checkShape(op, definition) ||
    checkAttributes(op, definition.attributes) ||
    checkTypes(op, 'operand', definition.operands, op.operands) ||
    checkTypes(op, 'result', definition.results, op.results);
  for (const rule of definition.family.rules ?? []) problem ||= rule.check?.(op, symbols) ?? false;
  return problem;
}

function checkFunction(op: Operation): string | false {
  const { inputs, results } = op.typeOf<'function'>('function_type');
  for (const [name, side, types] of [
    ['arg_attrs', 'argument', inputs],
    ['res_attrs', 'result', results],
  ] as const) {
    const count = op.attributes.has(name) ? elementsOf(op.attributes.get(name)).length : types.length;
    if (count !== types.length) {
      return `expects ${side} attribute array to have the same number of elements as the number of function ${side}s, got ${count}, but expected ${types.length}`;
    }
  }
  const values = op.blocks[0]?.arguments;
  if (!values) return false;
  // A gpu.func's memory attributions follow its arguments.
  if (op.name === 'gpu.func' ? values.length < inputs.length : values.length !== inputs.length) {
    return `entry block must have ${inputs.length} arguments to match function signature`;
  }
  const wrong = inputs.findIndex((type, index) => !same(type, values[index].type));
  const expected =
    wrong >= 0 && `must match the type of the corresponding argument in function signature(${cite(inputs[wrong])})`;
  return expected && `type of entry block argument #${wrong}(${cite(values[wrong].type)}) ${expected}`;
}

/** Whether the operation stands where it may, and has the regions that its traits ask for. */
export function checkTraits(op: Operation): string | false {
  const misplaced = (sort: string): string => `failed to verify that op must appear in a ${sort}-like op's block`;
  if (op.is('inModule') && !op.parent?.is('symbolTable')) return misplaced('module');
  if (
    op.is('inFunction') &&
    !op.enclosing((outer) => outer.is('function') || outer.is('symbolTable'))?.is('function')
  ) {
    return misplaced('function');
  }
  if (op.is('terminator') && op.block?.operations.at(-1) !== op)
    return 'must be the last operation in the parent block';
  if (op.is('symbol') && op.parent?.definition && !op.parent.is('symbolTable'))
    return "symbol's parent must have the SymbolTable trait";
  if (op.is('symbolTable')) {
    if (op.blocks.length > 1) return 'expects region #0 to have 0 or 1 blocks';
    if (op.blocks.length === 0) return "Operations with a 'SymbolTable' must have exactly one block";
    if (op.blocks[0].arguments.length > 0) return 'region should have no arguments';
  }
  return op.is('function') && checkFunction(op);
}
