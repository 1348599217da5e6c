// Calls that stand for one PTX instruction, as most of NVVM's intrinsics and many of libdevice's functions do.
import type { Value } from '../../../ir/value.ts';
import type { BuiltinCall, Lowering } from '../../import/call.ts';
import { perform } from './instructions.ts';
import { reinterpret } from './types.ts';

/** The instruction's operands, where they are not simply the call's arguments. An array is a vector. */
export type Arrangement = (call: BuiltinCall) => readonly (Value | readonly Value[])[];

/** A pattern for a function's name, and the instruction: as for `String.replace`, or made from the pattern's groups. */
export type Spelling = readonly [
  name: RegExp,
  mnemonic: string | ((...groups: string[]) => string),
  operands?: Arrangement,
];

/** Several results make a struct. */
export function resultOf(call: BuiltinCall, results: readonly Value[]): Value {
  const { builder, type } = call;
  if (type.kind === 'void') return builder.constants.poison(type);
  const types = type.kind === 'struct' ? type.members : [type];
  if (types.length > results.length) call.refuse('its result has the wrong type');
  const members = types.map((member, index) => reinterpret(builder, results[index], member));
  return builder.compose(type, members);
}

export function asInstruction(mnemonic: string, operands: Arrangement = (call) => call.args): Lowering {
  return (call) => resultOf(call, perform(call, mnemonic, operands(call)));
}

/** The first spelling that matches wins. */
export function respelled(name: string, spellings: readonly Spelling[]): Lowering | undefined {
  for (const [pattern, mnemonic, operands] of spellings) {
    const match = pattern.exec(name);
    if (!match) continue;
    const spelled = typeof mnemonic === 'string' ? name.replace(pattern, mnemonic) : mnemonic(...match.slice(1));
    return asInstruction(spelled, operands);
  }
  return undefined;
}
