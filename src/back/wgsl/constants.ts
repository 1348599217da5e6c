// Constants as expressions.
import type { Constant, ConstantFloat } from '../../ir/constant.ts';
import { decodeFloat, encodeFloat } from '../../ir/float-bits.ts';
import { unsupported } from '../../ir/problem.ts';
import { memberCount } from '../../ir/type.ts';
import { tabulated } from '../../support/arrays.ts';
import { call, construct, type Expression, literal, unsigned } from './expression.ts';
import { floatFromBits } from './helpers.ts';
import type { ModuleWriter } from './module-writer.ts';

const LARGEST_FLOAT = 2 ** 128 - 2 ** 104;
const SMALLEST_FLOAT = 2 ** -126;

/** A composite up to this size is handled member by member. */
export const FEW_MEMBERS = 16;

/** The shortest decimal that is this float, and is not over the largest one. */
function decimalOf(value: number): string {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) !== value || Math.abs(rounded) > LARGEST_FLOAT) continue;
    const text = String(rounded);
    return /[.e]/.test(text) ? text : `${text}.0`;
  }
}

/** WGSL has no literal for an infinity or a NaN, and its compilers may take a negative zero or a subnormal for zero. */
function isPlain(value: number): boolean {
  return Object.is(value, 0) || (Math.abs(value) >= SMALLEST_FLOAT && Number.isFinite(value));
}

export function hasLiteral(constant: Constant): boolean {
  if (constant.kind === 'composite') return constant.elements.every(hasLiteral);
  return constant.kind !== 'float' || isPlain(decodeFloat(constant.type, constant.bits));
}

function floatExpression(owner: ModuleWriter, { type, bits }: ConstantFloat): Expression {
  const value = decodeFloat(type, bits);
  const isHalf = owner.typeName(type) === 'f16';
  if (isPlain(value)) return literal(decimalOf(value) + (isHalf ? 'h' : 'f'));
  const float = call(
    floatFromBits(owner),
    unsigned(Number(isHalf ? encodeFloat(owner.module.types.f32, value) : bits)),
  );
  return isHalf ? call('f16', float) : float;
}

export function signedLiteral(value: number): Expression {
  return literal(value === -(2 ** 31) ? `i32(${value})` : `${value}i`);
}

/** An undefined value is zero. */
export function constantExpression(owner: ModuleWriter, constant: Constant): Expression {
  const { constants } = owner.module;
  if (constant.kind === 'float') return floatExpression(owner, constant);
  if (constant.kind === 'function') return unsupported('WGSL has no function pointers');
  const type = owner.typeName(constant.type);
  if (constant.kind === 'int') {
    if (type === 'bool') return literal(String(constant.signed !== 0));
    const alternative = { type: 'i32', expression: signedLiteral(constant.signed) };
    return { ...unsigned(Number(constant.value)), alternative };
  }
  if (constant.type.kind === 'int' || constant.type.kind === 'float') {
    return constantExpression(owner, constants.zero(constant.type));
  }
  const count = memberCount(constant.type);
  if (constant.kind !== 'composite' && count > FEW_MEMBERS) return { ...call(type), isConstant: true };
  return construct(
    type,
    tabulated(count, (index) => constantExpression(owner, constants.member(constant, index) as Constant)),
  );
}
