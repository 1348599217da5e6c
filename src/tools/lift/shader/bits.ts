// Instructions on bits that only shaders have, or that OpenCL's drivers do not all take.
import type { Builder } from '../../../ir/builder.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op, OpenClStd } from '../../../spirv/enums.generated.ts';
import type { ShaderBody, ShaderHandler, ShaderHandlers } from './body.ts';
import { callMath } from './calls.ts';

interface Field {
  readonly offset: Value;
  /** The bits above the field once it is moved to bit 0. */
  readonly spare: Value;
  readonly isEmpty: Value;
}

/** From the last two operands. An empty field would shift by the whole width, so its result is chosen apart. */
function fieldOf(step: ShaderBody): Field {
  const { builder, type } = step;
  const [offset, count] = step.values(step.count - 2).map((value) => {
    if (value.type.kind !== 'int' || scalarOf(type).kind !== 'int') unsupported('its operands have the wrong types');
    return builder.splat(builder.resize(value, scalarOf(type)), type);
  });
  const spare = builder.sub(builder.constants.of(type, scalarBits(type)), count);
  return { offset, spare, isEmpty: builder.compare(Predicate.Eq, count, 0) };
}

function extractField(shift: Opcode): (step: ShaderBody) => Value {
  return (step) => {
    const { builder } = step;
    const { offset, spare, isEmpty } = fieldOf(step);
    const field = builder.binary(shift, builder.shl(step.value(0), builder.sub(spare, offset)), spare);
    return builder.select(isEmpty, builder.constants.zero(step.type), field);
  };
}

function insertField(step: ShaderBody): Value {
  const { builder, type } = step;
  const [base, { offset, spare, isEmpty }] = [step.value(0), fieldOf(step)];
  const mask = builder.shl(builder.lshr(builder.constants.of(type, -1), spare), offset);
  const merged = builder.or(
    builder.and(base, builder.not(mask)),
    builder.and(builder.shl(step.value(1), offset), mask),
  );
  return builder.select(isEmpty, base, merged);
}

export function throughHalf(builder: Builder, value: Value): Value {
  return builder.emit(Opcode.FPTrunc, builder.types.shapedLike(value.type, builder.types.f16), [value]);
}

const SMALLEST_NORMAL_HALF = 2 ** -14;

function quantize(step: ShaderBody): Value {
  const { builder, type } = step;
  const rounded = builder.emit(Opcode.FPExt, type, [throughHalf(builder, step.value(0))]);
  const isSubnormal = builder.compare(Predicate.FOlt, callMath(step, OpenClStd.fabs, [rounded]), SMALLEST_NORMAL_HALF);
  return builder.select(isSubnormal, builder.binary(Opcode.FMul, rounded, 0), rounded);
}

/** The result may have another width than the operand. */
function countBits(step: ShaderBody): Value {
  return step.builder.resize(callMath(step, OpenClStd.popcount, [step.value(0)]), step.type);
}

/** For an instruction that gives the low word of its result, and what does not fit in that. */
function widened(op: Opcode, rest: (step: ShaderBody, operands: Value[], low: Value) => Value): ShaderHandler {
  return (step) => {
    const { builder } = step;
    const operands = step.values(0);
    const low = builder.binary(op, operands[0], operands[1]);
    return builder.compose(step.type, [low, builder.resize(rest(step, operands, low), low.type)]);
  };
}

export const BITS: ShaderHandlers = [
  [Op.BitFieldUExtract, extractField(Opcode.LShr)],
  [Op.BitFieldSExtract, extractField(Opcode.AShr)],
  [Op.BitFieldInsert, insertField],
  [Op.IAddCarry, widened(Opcode.Add, ({ builder }, [left], sum) => builder.compare(Predicate.Ult, sum, left))],
  [Op.ISubBorrow, widened(Opcode.Sub, ({ builder }, [left, right]) => builder.compare(Predicate.Ult, left, right))],
  [Op.UMulExtended, widened(Opcode.Mul, (step, operands) => callMath(step, OpenClStd.u_mul_hi, operands))],
  [Op.SMulExtended, widened(Opcode.Mul, (step, operands) => callMath(step, OpenClStd.s_mul_hi, operands))],
  [Op.BitCount, countBits],
  [Op.QuantizeToF16, quantize],
];
