// Constants and specialization constants.
import { attributeText } from '../ir/attribute-text.ts';
import { type Attribute, elementsOf, textOf, typeOfValue } from '../ir/attributes.ts';
import type { OpFamily } from '../ir/definition.ts';
import type { Operation, SymbolTables } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import {
  countOf,
  isComposite,
  isNumber,
  isScalar,
  makeType,
  partCount,
  partType,
  product,
  same,
  scalarOf,
  shapeOf,
  type Type,
} from '../ir/types.ts';
import { parentIsOneOf } from './control-flow.ts';

/** A dense attribute may also fill nested arrays. */
function checkDense(value: Type, type: Type): string | false {
  if (type.kind !== 'array')
    return `result or element type (${cite(type)}) does not match value type (${cite(value)}), must be the same or spirv.array`;
  let count = 1;
  let element: Type = type;
  for (; element.kind === 'array'; element = element.element) count *= countOf(element.length);
  if (!isNumber(element)) return 'only support nested array result type';
  if (!same(element, scalarOf(value))) {
    return `result element type (${cite(element)}) does not match value element type (${cite(scalarOf(value))})`;
  }
  const given = product(shapeOf(value) ?? []);
  return count !== given && `result number of elements (${count}) does not match value number of elements (${given})`;
}

function checkValue(value: Attribute | undefined, type: Type): string | false {
  if (type.kind === 'cooperativeMatrix' && (value?.kind !== 'dense' || value.elements.length !== 1)) {
    return `expected a splat dense attribute for cooperative matrix constant, but found ${value && attributeText(value)}`;
  }
  if (value?.kind === 'number') {
    return !same(value.type, type) && `result type (${cite(type)}) does not match value type (${cite(value.type)})`;
  }
  if (value?.kind === 'dense') return !same(value.type, type) && checkDense(value.type, type);
  if (value?.kind !== 'array') return `cannot have attribute: ${value && attributeText(value)}`;
  if (type.kind !== 'array') return 'must have spirv.array result type for array value';
  return value.elements.reduce<string | false>(
    (problem, element) => problem || checkValue(element, type.element),
    false,
  );
}

/** An array attribute counts as an array of its first element's type. */
export function replicatedType(value: Attribute | undefined): Type | undefined {
  const element = value?.kind === 'array' ? replicatedType(value.elements[0]) : undefined;
  return element ? makeType({ kind: 'array', element, length: elementsOf(value).length }) : typeOfValue(value);
}

/** The value may have the type of a part at any depth. */
function verifyReplicated(op: Operation): string | false {
  const value = replicatedType(op.attributes.get('value'));
  if (!value) return 'unknown value attribute type';
  const parts: Type[] = [];
  for (let type = op.result.type; isComposite(type) && partCount(type) !== 0; parts.push(type))
    type = partType(type, 0);
  const message = `expected value attribute type ${parts.map(cite).join(' or ')}, but got: ${cite(value)}`;
  return !parts.some((part) => same(part, value)) && message;
}

/** The type of a specialization constant; nothing for any other operation. */
export function specConstantType(op: Operation | undefined): Type | undefined {
  if (op?.name === 'spirv.SpecConstant') return typeOfValue(op.attributes.get('default_value'));
  return op?.name.includes('SpecConstantComposite') ? op.typeOf('type') : undefined;
}

function verifySpecConstant(op: Operation): string | false {
  if ((op.number('spec_id') ?? 0) < 0) return 'SpecId cannot be negative';
  const value = op.attribute('default_value', 'number');
  if (!value) return 'default value can only be a bool, integer, or float scalar';
  return !isScalar(value.type) && 'default value bitwidth disallowed';
}

function verifySpecComposite(op: Operation, symbols: SymbolTables): string | false {
  const type = op.typeOf('type');
  if (!isComposite(type)) return `result type must be a composite type, but provided ${cite(type)}`;
  if (type.kind === 'cooperativeMatrix') return `unsupported composite type  ${cite(type)}`;
  const parts = elementsOf(op.attributes.get('constituents'));
  if (parts.length !== partCount(type))
    return `has incorrect number of operands: expected ${partCount(type) ?? 'a fixed number'}, but provided ${parts.length}`;
  for (const [index, part] of parts.entries()) {
    const given = specConstantType(symbols.find(op, textOf(part)));
    if (!given) return `constituent ${attributeText(part)} is not a spec constant`;
    if (!same(given, partType(type, index)))
      return `has incorrect types of operands: expected ${cite(partType(type, index))}, but provided ${cite(given)}`;
  }
  return false;
}

function verifySpecReplicated(op: Operation, symbols: SymbolTables): string | false {
  const type = op.typeOf('type');
  if (!isComposite(type) || partCount(type) === 0)
    return `result type must be a composite type, but provided ${cite(type)}`;
  const constituent = symbols.find(op, op.text('constituent'));
  if (!constituent) return 'splat spec constant reference defining constituent not found';
  const given = constituent.name === 'spirv.SpecConstant' && specConstantType(constituent);
  if (!given) return 'constituent is not a spec constant';
  return (
    !same(given, partType(type, 0)) &&
    `constituent has incorrect type: expected ${cite(partType(type, 0))}, but provided ${cite(given)}`
  );
}

function verifyReference(op: Operation, symbols: SymbolTables): string | false {
  const type = specConstantType(symbols.find(op, op.text('spec_const')));
  if (!type) return 'expected spirv.SpecConstant or spirv.SpecConstantComposite symbol';
  return !same(type, op.result.type) && "result type mismatch with the referenced specialization constant's type";
}

function verifyWrapped(op: Operation): string | false {
  if (op.blocks.length !== 1 || op.body.length !== 2) return 'expected exactly 2 nested ops';
  const [inner, last] = op.body;
  if (last.name !== 'spirv.mlir.yield') return `expects regions to end with 'spirv.mlir.yield', found '${last.name}'`;
  if (!inner.is('specializable')) return 'invalid enclosed op';
  return (
    !inner.operands.every(({ definer }) => definer?.is('constant')) &&
    'invalid operand, must be defined by a constant operation'
  );
}

export function constantFamilies(): OpFamily[] {
  const traits = ['inModule', 'symbol'] as const;
  return [
    {
      names: 'Constant',
      signature: 'value:Any -> result:value',
      syntax: '&constant',
      traits: ['constant'],
      verify: (op) => checkValue(op.attributes.get('value'), op.result.type),
    },
    {
      names: 'EXT.ConstantCompositeReplicate',
      signature: 'value:Any -> result:composite',
      syntax: '[#value] : !result {}',
      verify: verifyReplicated,
    },
    { names: 'Undef', signature: '-> result:value', syntax: '{} : !result' },
    {
      names: 'SpecConstant',
      signature: 'sym_name:String default_value:Typed',
      syntax: '@sym_name(? spec_id(#spec_id)?) = #default_value',
      traits,
      verify: verifySpecConstant,
    },
    {
      names: 'SpecConstantComposite',
      signature: 'type:Type sym_name:String constituents:Symbols',
      syntax: '@sym_name (*constituents) : #type',
      traits,
      verify: verifySpecComposite,
    },
    {
      names: 'EXT.SpecConstantCompositeReplicate',
      signature: 'type:Type sym_name:String constituent:Symbol',
      syntax: '@sym_name (#constituent) : #type',
      traits,
      verify: verifySpecReplicated,
    },
    {
      names: 'mlir.referenceof',
      signature: 'spec_const:Symbol -> result:value',
      syntax: '#spec_const {} : !result',
      traits: ['constant'],
      verify: verifyReference,
    },
    {
      names: 'SpecConstantOperation',
      signature: '-> result:any',
      syntax: 'wraps &wrapped',
      traits: ['inFunction', 'constant'],
      hasRegion: true,
      verifyRegion: verifyWrapped,
    },
    {
      names: 'mlir.yield',
      signature: 'operand:any',
      syntax: '{} %operand : !operand',
      traits: ['terminator'],
      verify: parentIsOneOf('spirv.SpecConstantOperation'),
    },
  ];
}
