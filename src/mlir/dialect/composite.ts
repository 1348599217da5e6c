import { attributeText } from '../ir/attribute-text.ts';
import { elementsOf, numberOf, numbersOf } from '../ir/attributes.ts';
import type { KnownTypes, OpFamily, Rule } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { isComposite, isScalar, lanesOf, partCount, partType, same, scalarOf, type Type } from '../ir/types.ts';
import { derived, elementOf, sameElementType, sameType } from './rules.ts';

/** The part that the `indices` attribute selects, or why there is none. */
function indexedType(op: Operation, composite: Type): Type | string {
  const indices = op.attribute('indices', 'array');
  if (!indices) return "expected a 32-bit integer array attribute for 'indices'";
  if (indices.elements.length === 0) return 'expected at least one index for spirv.CompositeExtract';
  let type = composite;
  for (const element of indices.elements) {
    const index = numberOf(element);
    if (index === undefined) return `expected an 32-bit integer for index, but found '${attributeText(element)}'`;
    if (!isComposite(type)) return `cannot extract from non-composite type ${cite(type)} with index ${index}`;
    if (index < 0 || index >= (partCount(type) ?? Infinity)) return `index ${index} out of bounds for ${cite(type)}`;
    type = partType(type, index);
  }
  return type;
}

function inferExtracted(types: KnownTypes, op: Operation): string | undefined {
  const part = indexedType(op, types.get('composite') as Type);
  if (typeof part === 'string') return part;
  types.set('component', part);
  return undefined;
}

function verifyExtract(op: Operation): string | false {
  const part = indexedType(op, op.operands[0].type);
  if (typeof part === 'string') return part;
  return (
    !same(part, op.result.type) && `invalid result type: expected ${cite(part)} but provided ${cite(op.result.type)}`
  );
}

function verifyInsert(op: Operation): string | false {
  const [object, composite] = op.operands.map(({ type }) => type);
  const part = indexedType(op, composite);
  if (typeof part === 'string') return part;
  if (!same(part, object)) return `object operand type should be ${cite(part)}, but found ${cite(object)}`;
  const message = 'result type should be the same as the composite type, but found';
  return !same(composite, op.result.type) && `${message} ${cite(composite)} vs ${cite(op.result.type)}`;
}

/** A vector may also be made of shorter vectors and scalars. */
function verifyConcatenation(parts: readonly Type[], result: Type): string | false {
  if (result.kind !== 'vector') {
    return 'expected to return a vector or cooperative matrix when the number of constituents is less than what the result needs';
  }
  for (const part of parts) {
    if (part.kind !== 'vector' && !isScalar(part)) {
      return `operand type mismatch: expected operand to have a scalar or vector type, but provided ${cite(part)}`;
    }
    if (!same(scalarOf(part), result.element)) {
      return `operand element type mismatch: expected to be ${cite(result.element)}, but provided ${cite(scalarOf(part))}`;
    }
  }
  const lanes = parts.reduce((sum, part) => sum + lanesOf(part), 0);
  return (
    lanes !== lanesOf(result) && `has incorrect number of operands: expected ${lanesOf(result)}, but provided ${lanes}`
  );
}

function verifyConstruct(op: Operation): string | false {
  const result = op.result.type;
  const parts = op.operands.map(({ type }) => type);
  const isSplat = result.kind === 'cooperativeMatrix';
  if (isSplat && parts.length !== 1)
    return `has incorrect number of operands: expected 1, but provided ${parts.length}`;
  if (!isSplat && parts.length !== partCount(result)) return verifyConcatenation(parts, result);
  const wrong = parts.findIndex((part, index) => !same(part, partType(result, index)));
  return (
    wrong >= 0 &&
    `operand type mismatch: expected operand type ${cite(partType(result, wrong))}, but provided ${cite(parts[wrong])}`
  );
}

function verifyShuffle(op: Operation): string | false {
  const components = op.attributes.get('components');
  const [count, lanes] = [elementsOf(components).length, lanesOf(op.result.type)];
  if (count !== lanes)
    return `result type element count (${lanes}) mismatch with the number of component selectors (${count})`;
  const total = lanesOf(op.operands[0].type) + lanesOf(op.operands[1].type);
  const wrong = numbersOf(components).find((selector) => selector !== -1 && selector >>> 0 >= total);
  return (
    wrong !== undefined &&
    `component selector ${wrong >>> 0} out of range: expected to be in [0, ${total}) or 0xffffffff`
  );
}

function verifyVectorTimesScalar(op: Operation): string | false {
  const [vector, scalar] = op.operands.map(({ type }) => type);
  if (!same(vector, op.result.type)) return 'vector operand and result type mismatch';
  return !same(scalar, scalarOf(vector)) && 'scalar operand and result element type match';
}

export function compositeFamilies(): OpFamily[] {
  const lane = (name: string): Rule =>
    derived(name, 'vector', `type of '${name}' matches element type of 'vector'`, elementOf('vector'));
  return [
    {
      names: 'CompositeConstruct',
      signature: 'constituents:value* -> result:composite',
      syntax: '%* {} : (!*) -> !result',
      verify: verifyConstruct,
    },
    {
      names: 'CompositeExtract',
      signature: 'composite:composite indices:I32s -> component:value',
      syntax: '%composite#indices : !composite',
      traits: ['specializable'],
      rules: [{ infer: inferExtracted }],
      verify: verifyExtract,
    },
    {
      names: 'CompositeInsert',
      signature: 'object:value composite:composite indices:I32s -> result:composite',
      syntax: '%*#indices : !object into !composite',
      traits: ['specializable'],
      rules: [{ infer: sameType('composite', 'result').infer }],
      verify: verifyInsert,
    },
    {
      names: 'VectorExtractDynamic',
      signature: 'vector:vector index:int -> result:scalar',
      syntax: '%vector[%index] {} : !vector, !index',
      rules: [lane('result')],
    },
    {
      names: 'VectorInsertDynamic',
      signature: 'vector:vector component:scalar index:int -> result:vector',
      syntax: '%component, %vector[%index] {} : !vector, !index',
      rules: [lane('component'), sameType('vector', 'result')],
    },
    {
      names: 'VectorShuffle',
      signature: 'vector1:vector vector2:vector components:I32s -> result:vector',
      syntax: '{} #components %vector1, %vector2 : !vector1, !vector2 -> !result',
      rules: [sameElementType('vector1', 'vector2', 'result')],
      verify: verifyShuffle,
    },
    {
      names: 'VectorTimesScalar',
      signature: 'vector:shortVector scalar:float -> result:shortVector',
      syntax: '%* {} : (!*) -> !result',
      verify: verifyVectorTimesScalar,
    },
  ];
}
