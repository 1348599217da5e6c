// The functions on two half-words or four bytes, such as `__nv_vaddss4`, as PTX's video instructions.
import type { Value } from '../../ir/value.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { resultOf } from './ptx/calls.ts';
import { perform } from './ptx/instructions.ts';

/** What follows `v`: the operation, `s` or `u` for the sign, `s` if it saturates, and the number of lanes. */
const NAME = /^v(absdiff|abs|neg|add|sub|avg|hadd|min|max|sad|(?:set|cmp)(?:eq|ne|[gl][et]))([su]?)(s?)([24])$/;

const INSTRUCTIONS: Readonly<Record<string, string>> = { abs: 'absdiff', sad: 'absdiff', neg: 'sub', avg: 'avrg' };

/** The bits that both have, and half of the others. */
function halvingAdd({ builder }: BuiltinCall, [left, right]: Value[], lanes: number): Value {
  const lowBits = lanes === 2 ? 0x7fff7fff : 0x7f7f7f7f;
  return builder.add(builder.and(left, right), builder.and(builder.lshr(builder.xor(left, right), 1), lowBits));
}

export function simdLowering(name: string): Lowering | undefined {
  const [, operation, sign, saturates, lanes] = NAME.exec(name) ?? [];
  if (!operation) return undefined;
  const isUnary = operation === 'abs' || operation === 'neg';
  const type = sign === 's' || isUnary ? 's32' : 'u32';
  const [, test, relation] = /^(set|cmp)(..)$/.exec(operation) ?? [];
  const modifier = saturates ? '.sat' : operation === 'sad' ? '.add' : '';
  const mnemonic = test
    ? `vset${lanes}.${type}.${type}.${relation}`
    : `v${INSTRUCTIONS[operation] ?? operation}${lanes}.${type}.${type}.${type}${modifier}`;
  return (call) => {
    const { builder } = call;
    const zero = builder.constants.i32(0);
    const word = (index: number): Value => builder.resize(call.arg(index, 'integer'), zero.type);
    const operands = isUnary ? [zero, word(0)] : [word(0), word(1)];
    if (operation === 'hadd') return halvingAdd(call, operands, Number(lanes));
    const [result] = perform(call, mnemonic, [...operands, zero]);
    return resultOf(call, [test === 'cmp' ? builder.mul(result, 2 ** (32 / Number(lanes)) - 1) : result]);
  };
}
