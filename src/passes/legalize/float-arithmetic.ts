// Arithmetic on bfloat, and on half where the target lacks it, is done in float and rounded back. Float has more than
// twice their precision, so the two roundings give what one would.

import type { Builder } from '../../ir/builder.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isCanonical, isConversion, isFloatBinary, Opcode } from '../../ir/opcode.ts';
import { isAggregate, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OpenClStd } from '../../spirv/enums.generated.ts';
import { type Legality, Work } from './legality.ts';
import { rebuild } from './retype.ts';
import { FLOAT_PRECISION, integerToFloat } from './wide-operations.ts';

/** Their results depend on the format's encoding, or are written through a pointer. */
function dependsOnFormat({ op, subop, operands }: Instruction): boolean {
  const isEncoded = op === Opcode.OpenClStd && (subop === OpenClStd.nextafter || subop === OpenClStd.bitselect);
  return isEncoded || operands.some(({ type }) => type.kind === 'pointer');
}

/** The work that makes a float type unfit for the instruction. */
function unfitFor(instruction: Instruction): number {
  const { op } = instruction;
  if (isFloatBinary(op) || op === Opcode.FCmp || op === Opcode.FNeg) return Work.FloatArithmetic;
  if (isConversion(op)) return Work.FloatArithmetic | Work.Floats;
  if (!isCanonical(op) || dependsOnFormat(instruction)) return 0;
  return op === Opcode.Spirv ? Work.FloatArithmetic | Work.Floats : Work.FloatArithmetic;
}

function isUnfit(type: Type, work: number, legality: Legality): boolean {
  return !isAggregate(type) && (legality.workOf(type) & work) === work;
}

export function needsPromotion(instruction: Instruction, legality: Legality): boolean {
  const work = unfitFor(instruction);
  return work !== 0 && [instruction, ...instruction.operands].some(({ type }) => isUnfit(type, work, legality));
}

/** A constant stays one, so that a back end knows a zero for what it is. */
function widen(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (value.kind === 'null') return builder.constants.zero(type);
  if (value.kind === 'float') return builder.constants.of(type, decodeFloat(value.type, value.bits));
  if (value.kind !== 'composite') return builder.cast(Opcode.FPExt, value, type);
  return builder.compose(
    type,
    value.elements.map((lane) => widen(builder, lane, scalarOf(type))),
  );
}

export function promote(instruction: Instruction, builder: Builder, legality: Legality): Value {
  const { op, type, operands } = instruction;
  const { types } = builder;
  if (op === Opcode.FNeg) {
    return builder.bitcast(builder.xor(builder.bitcast(operands[0], types.shapedLike(type, types.i16)), 0x8000), type);
  }
  if ((op === Opcode.UIToFP || op === Opcode.SIToFP) && scalarBits(operands[0].type) > FLOAT_PRECISION) {
    return integerToFloat(builder, operands[0], op === Opcode.SIToFP, type);
  }
  const work = unfitFor(instruction);
  const promoted = (small: Type): Type => (isUnfit(small, work, legality) ? types.shapedLike(small, types.f32) : small);
  const widened = operands.map((operand) => widen(builder, operand, promoted(operand.type)));
  return builder.cast(Opcode.FPTrunc, rebuild(builder, instruction, promoted(type), widened), type);
}
