// SwiftShader rounds twice when it turns an unsigned word of 2^31 or more into a float. Each half of a word converts
// exactly, so their sum is rounded once.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { Capability } from '../../spirv/enums.generated.ts';

const UNSIGNED_CONVERSIONS = opcodeSet(Opcode.UIToFP);

function convertHalves({ type, operands: [word] }: Instruction, builder: Builder): Value | undefined {
  if (scalarBits(word.type) !== 32 || scalarBits(type) !== 32) return undefined;
  const [high, low] = [builder.lshr(word, 16), builder.and(word, 0xffff)].map((half) =>
    builder.cast(Opcode.SIToFP, half, type),
  );
  return builder.binary(Opcode.FAdd, builder.binary(Opcode.FMul, high, 2 ** 16), low);
}

export const splitUnsignedConversions: Pass = {
  name: 'split-unsigned-conversions',
  requires: ['legalize-integers'],
  guarantees: 'On a CPU that promises no rounding mode, an unsigned word becomes a float by its two halves.',
  start({ module, environment }) {
    if (environment.deviceType !== 'cpu' || environment.allowsCapability(Capability.RoundingModeRTE)) return undefined;
    return (fn) => rewriteFunction(module, fn, convertHalves, UNSIGNED_CONVERSIONS);
  },
};
