// Relations between types that many operations share.
import type { Check, KnownTypes, Rule } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { I1, makeType, same, scalarOf, shapeOf, type Type } from '../ir/types.ts';
import { TYPE_CONSTRAINTS } from './constraints.ts';

/** A condition that MLIR reports as `failed to verify that …`. */
export function holds(summary: string, test: (op: Operation) => boolean): Rule {
  return { check: (op) => !test(op) && `failed to verify that ${summary}` };
}

/** The first complaint of several checks. */
export function allOf(...checks: Check[]): Check {
  return (op, symbols) => {
    for (const check of checks) {
      const problem = check(op, symbols);
      if (problem) return problem;
    }
    return undefined;
  };
}

function allTypes(op: Operation): Type[] {
  return [...op.operands, ...op.results].map((value) => value.type);
}

function areSame(types: readonly Type[]): boolean {
  return types.every((type) => same(type, types[0]));
}

function spread(types: KnownTypes, names: readonly string[]): undefined {
  const known = names.map((name) => types.get(name)).find((type) => type);
  if (known) for (const name of names) if (!types.has(name)) types.set(name, known);
}

function namesOf(fields: readonly { name: string }[] = []): string[] {
  return fields.map(({ name }) => name);
}

export function sameType(...names: string[]): Rule {
  return {
    ...holds(`all of {${names.join(', ')}} have same type`, (op) => areSame(names.map((name) => op.typeOf(name)))),
    infer: (types) => spread(types, names),
  };
}

export function sameElementType(...names: string[]): Rule {
  const summary = `all of {${names.join(', ')}} have same element type`;
  return holds(summary, (op) => areSame(names.map((name) => scalarOf(op.typeOf(name)))));
}

export const ONE_TYPE: Rule = {
  check: (op) => !areSame(allTypes(op)) && 'requires the same type for all operands and results',
  infer: (types, { definition }) => spread(types, [...namesOf(definition?.operands), ...namesOf(definition?.results)]),
};

export const ONE_OPERAND_TYPE: Rule = {
  check: (op) => !areSame(op.operands.map((value) => value.type)) && 'requires all operands to have the same type',
  infer: (types, { definition }) => spread(types, namesOf(definition?.operands)),
};

export const ONE_SHAPE: Rule = {
  check: (op) =>
    new Set(allTypes(op).map((type) => String(shapeOf(type)))).size > 1 &&
    'requires the same shape for all operands and results',
};

/** `target`'s type follows from `source`'s; `derive` gives nothing for a source of the wrong sort. */
export function derived(
  target: string,
  source: string,
  summary: string,
  derive: (type: Type) => Type | undefined,
): Rule {
  return {
    ...holds(summary, (op) => derive(op.typeOf(source))?.key === op.typeOf(target).key),
    infer(types: KnownTypes, op: Operation): string | undefined {
      const type = types.get(source);
      if (!type || types.has(target)) return undefined;
      const [description, accepts] = TYPE_CONSTRAINTS[op.definition?.valueField(source)?.sort ?? 'any'];
      const result = accepts(type) && derive(type);
      if (!result) return `'${source}' must be ${description}, but got ${cite(type)}`;
      types.set(target, result);
      return undefined;
    },
  };
}

/** The type inside a pointer, a vector or a sampled image. */
export function elementOf(kind: 'pointer' | 'vector' | 'sampledImage'): (type: Type) => Type | undefined {
  return (type) => (type.kind === kind ? type.element : undefined);
}

export function boolResult(source: string): Rule {
  return derived('result', source, 'type of result to correspond to the `i1` equivalent of the operand', (type) =>
    type.kind === 'vector' ? makeType({ kind: 'vector', shape: type.shape, element: I1 }) : I1,
  );
}
