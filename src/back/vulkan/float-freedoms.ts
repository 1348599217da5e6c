// Tells the driver what it may do to a float instruction. Left to itself it fuses, reassociates and cancels
// conversions, and takes the operands of GLSL.std.450 instructions for finite.

import type { Instruction } from '../../ir/instruction.ts';
import { Flag, isConversion, Opcode } from '../../ir/opcode.ts';
import { scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPFastMathMode, GlslStd } from '../../spirv/enums.generated.ts';
import type { VulkanFunctionEmitter } from './emit-function.ts';

const MODES: readonly (readonly [Flag, FPFastMathMode])[] = [
  [Flag.NoNaNs, FPFastMathMode.NotNaN],
  [Flag.NoInfs, FPFastMathMode.NotInf],
  [Flag.NoSignedZeros, FPFastMathMode.NSZ],
  [Flag.AllowReciprocal, FPFastMathMode.AllowRecip],
  [Flag.AllowContract, FPFastMathMode.AllowContract],
  [Flag.AllowReassociation, FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc | FPFastMathMode.AllowTransform],
];

function changesFormat(op: Opcode): boolean {
  return op === Opcode.FPTrunc || op === Opcode.FPExt || isConversion(op);
}

function isFusableProduct(value: Value): boolean {
  if (value.kind !== 'instruction') return false;
  if (value.op === Opcode.FNeg) return isFusableProduct(value.operands[0]);
  return value.op === Opcode.FMul && (value.flags & Flag.AllowContract) !== 0;
}

/**
 * Without NoContraction a driver may also reassociate, which undoes a compensated sum. So leave to fuse is passed on
 * only where there is something to fuse.
 */
function needsNoContraction({ op, subop, flags, operands }: Instruction): boolean {
  if (flags & Flag.AllowReassociation) return false;
  const mayFuse = (flags & Flag.AllowContract) !== 0;
  if (op === Opcode.GlslStd) return subop === GlslStd.Fma && !mayFuse;
  if (op === Opcode.FAdd || op === Opcode.FSub) return !(mayFuse && operands.some(isFusableProduct));
  if (op === Opcode.FDiv) return !(flags & Flag.AllowReciprocal);
  return op !== Opcode.FMul || !mayFuse;
}

/** For arithmetic, a conversion or a GLSL.std.450 instruction that has just been written. */
export function limitFloatFreedoms(emitter: VulkanFunctionEmitter, instruction: Instruction): void {
  const { builder, hasFastMathDefault } = emitter.owner;
  const { op, type, flags } = instruction;
  if (!hasFastMathDefault) {
    if (needsNoContraction(instruction)) builder.decorate(emitter.id(instruction), Decoration.NoContraction);
    return;
  }
  if (!(flags & Flag.Fast) || changesFormat(op) || scalarOf(type).kind !== 'float') return;
  const mode = MODES.reduce((sum, [flag, bits]) => (flags & flag ? sum | bits : sum), 0);
  if (mode) builder.decorate(emitter.id(instruction), Decoration.FPFastMathMode, mode);
}
