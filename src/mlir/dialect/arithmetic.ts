import type { OpFamily, Rule, Trait } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { typeText } from '../ir/type-text.ts';
import { bitWidth, lanesOf, same, type Type } from '../ir/types.ts';
import { boolResult, ONE_OPERAND_TYPE, ONE_SHAPE, ONE_TYPE, sameElementType, sameType } from './rules.ts';

const SPECIALIZABLE: readonly Trait[] = ['specializable'];

function binary(
  names: string,
  sort: string,
  traits?: readonly Trait[],
  rule: Rule = sameType('operand1', 'operand2', 'result'),
): OpFamily {
  const signature = `operand1:${sort} operand2:${sort} -> result:${sort}`;
  return { names, signature, syntax: '%* {} : !result', traits, rules: [rule] };
}

export function unary(names: string, sort: string, traits?: readonly Trait[]): OpFamily {
  return {
    names,
    signature: `operand:${sort} -> result:${sort}`,
    syntax: '%operand : !operand {}',
    traits,
    rules: [ONE_TYPE],
  };
}

function negation(names: string, sort: string, traits?: readonly Trait[]): OpFamily {
  return { ...unary(names, sort, traits), syntax: '%* {} : !result', rules: [sameType('operand', 'result')] };
}

function comparison(names: string, sort: string, traits?: readonly Trait[]): OpFamily {
  const signature = `operand1:${sort} operand2:${sort} -> result:bools`;
  const rules = [ONE_OPERAND_TYPE, ONE_SHAPE, boolResult('operand1')];
  return { names, signature, syntax: '%operand1, %operand2 : !operand1 {}', traits, rules };
}

function predicate(names: string, sort: string, traits?: readonly Trait[]): OpFamily {
  const rules = [ONE_SHAPE, boolResult('operand')];
  return { ...unary(names, sort, traits), signature: `operand:${sort} -> result:bools`, rules };
}

function isPair(type: Type | undefined): type is Type & { kind: 'struct' } {
  return type?.kind === 'struct' && type.members.length === 2;
}

/** The result is a struct of two members, each of the operands' type. */
const PAIR_RESULT: Rule = {
  check(op: Operation): string | false {
    const { type } = op.result;
    if (!isPair(type)) return 'expected result struct type containing two members';
    const differs = [...op.operands, ...type.members].some((part) => !same(part.type, op.operands[0].type));
    return differs && 'expected all operand types and struct member types are the same';
  },
  infer(types: Map<string, Type>): string | undefined {
    const type = types.get('result');
    if (!isPair(type)) return 'expected spirv.struct type with two members';
    types.set('operand1', type.members[0].type).set('operand2', type.members[0].type);
    return undefined;
  },
};

function verifyIntegerDot(op: Operation): string | false {
  const factor = op.operands[0].type;
  const hasFormat = op.attributes.has('format');
  if (factor.kind === 'integer') {
    if (!hasFormat) return 'requires Packed Vector Format attribute for integer vector operands';
    const format = 'with specified Packed Vector Format (PackedVectorFormat4x8Bit)';
    if (factor.width !== 32) return `${format} requires integer vector operands to be 32-bits wide`;
  } else if (hasFormat) return `with invalid format attribute for vector operands of type '${typeText(factor)}'`;
  const [needed, given] = [bitWidth(factor), bitWidth(op.result.type)];
  return (
    needed > given &&
    `result type has insufficient bit-width (${given} bits) for the specified vector operand type (${needed} bits)`
  );
}

function verifySelect(op: Operation): string | false {
  const [condition, result] = [op.operands[0].type, op.result.type];
  if (condition.kind !== 'vector') return false;
  if (result.kind !== 'vector') return 'result expected to be of vector type when condition is of vector type';
  const message = 'result should have the same number of elements as the condition when condition is of vector type';
  return lanesOf(result) !== lanesOf(condition) && message;
}

export function arithmeticFamilies(): OpFamily[] {
  return [
    binary('FAdd FSub FMul FDiv', 'floatsOrCoop'),
    binary('FMod FRem', 'floats'),
    binary('IAdd ISub IMul SDiv UDiv', 'intsOrCoop', SPECIALIZABLE),
    binary('SMod SRem UMod', 'ints', SPECIALIZABLE),
    binary('BitwiseAnd BitwiseOr BitwiseXor', 'ints', SPECIALIZABLE, ONE_TYPE),
    negation('FNegate', 'floatsOrCoop'),
    negation('SNegate', 'intsOrCoop', SPECIALIZABLE),
    unary('BitCount BitReverse', 'ints'),
    unary('Not', 'ints', SPECIALIZABLE),
    {
      names: 'IAddCarry ISubBorrow SMulExtended UMulExtended',
      signature: 'operand1:ints operand2:ints -> result:struct',
      syntax: '{} %* : !result',
      rules: [PAIR_RESULT],
    },
    {
      names: 'ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical',
      signature: 'operand1:ints operand2:ints -> result:ints',
      syntax: '%* {} : !operand1, !operand2',
      traits: SPECIALIZABLE,
      rules: [sameType('operand1', 'result'), ONE_SHAPE],
    },
    {
      names: 'BitFieldInsert',
      signature: 'base:ints insert:ints offset:int count:int -> result:ints',
      syntax: '%* {} : !base, !offset, !count',
      rules: [sameType('base', 'insert', 'result')],
    },
    {
      names: 'BitFieldSExtract BitFieldUExtract',
      signature: 'base:ints offset:int count:int -> result:ints',
      syntax: '%* {} : !base, !offset, !count',
      rules: [sameType('base', 'result')],
    },
    comparison('IEqual INotEqual', 'ints', SPECIALIZABLE),
    comparison('SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual', 'ints', SPECIALIZABLE),
    comparison('UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual', 'ints', SPECIALIZABLE),
    comparison('FOrdEqual FOrdNotEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual', 'floats'),
    comparison('FUnordEqual FUnordNotEqual FUnordGreaterThan FUnordGreaterThanEqual', 'floats'),
    comparison('FUnordLessThan FUnordLessThanEqual Ordered Unordered', 'floats'),
    comparison('LogicalAnd LogicalOr LogicalEqual LogicalNotEqual', 'bools', SPECIALIZABLE),
    predicate('IsFinite IsInf IsNan', 'floats'),
    predicate('LogicalNot', 'bools', SPECIALIZABLE),
    {
      names: 'Select',
      signature: 'condition:bools true_value:plainOrPointer false_value:plainOrPointer -> result:plainOrPointer',
      syntax: '%* {} : !condition, !result',
      traits: SPECIALIZABLE,
      rules: [sameType('true_value', 'false_value', 'result')],
      verify: verifySelect,
    },
    {
      names: 'Dot',
      signature: 'vector1:anyFloatVector vector2:anyFloatVector -> result:anyFloat',
      syntax: '%* {} : !vector1 -> !result',
      rules: [sameType('vector1', 'vector2'), sameElementType('vector1', 'result')],
    },
    {
      names: 'SDot SUDot UDot',
      signature: 'vector1:ints vector2:ints format:PackedVectorFormat? -> result:int',
      syntax: '%vector1, %vector2(?, #format?) {} : !vector1 -> !result',
      rules: [sameType('vector1', 'vector2')],
      verify: verifyIntegerDot,
    },
    {
      names: 'SDotAccSat SUDotAccSat UDotAccSat',
      signature: 'vector1:ints vector2:ints accumulator:int format:PackedVectorFormat? -> result:int',
      syntax: '%vector1, %vector2, %accumulator(?, #format?) {} : !vector1 -> !result',
      rules: [sameType('vector1', 'vector2'), sameType('accumulator', 'result')],
      verify: verifyIntegerDot,
    },
  ];
}
