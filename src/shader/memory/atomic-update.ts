// What an atomic instruction leaves in memory, for where it cannot be used as it is.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, Op } from '../../spirv/enums.generated.ts';

type Update = (builder: Builder, old: Value, value: Value) => Value;

const binary =
  (op: Opcode): Update =>
  (builder, old, value) =>
    builder.binary(op, old, value);

const glsl =
  (instruction: GlslStd): Update =>
  (builder, old, value) =>
    builder.emit(Opcode.GlslStd, old.type, [old, value], instruction);

const UPDATES: Partial<Record<Op, Update>> = {
  [Op.AtomicLoad]: (_, old) => old,
  [Op.AtomicIIncrement]: (builder, old) => builder.add(old, 1),
  [Op.AtomicIDecrement]: (builder, old) => builder.sub(old, 1),
  [Op.AtomicIAdd]: binary(Opcode.Add),
  [Op.AtomicISub]: binary(Opcode.Sub),
  [Op.AtomicAnd]: binary(Opcode.And),
  [Op.AtomicOr]: binary(Opcode.Or),
  [Op.AtomicXor]: binary(Opcode.Xor),
  [Op.AtomicFAddEXT]: binary(Opcode.FAdd),
  [Op.AtomicSMin]: glsl(GlslStd.SMin),
  [Op.AtomicUMin]: glsl(GlslStd.UMin),
  [Op.AtomicSMax]: glsl(GlslStd.SMax),
  [Op.AtomicUMax]: glsl(GlslStd.UMax),
  [Op.AtomicFMinEXT]: glsl(GlslStd.NMin),
  [Op.AtomicFMaxEXT]: glsl(GlslStd.NMax),
};

export function updatedValue(builder: Builder, { subop, operands }: Instruction, old: Value): Value {
  if (subop === Op.AtomicCompareExchange) {
    return builder.select(builder.compare(Predicate.Eq, old, operands[5]), operands[4], old);
  }
  // A store and an exchange leave their operand.
  return UPDATES[subop as Op]?.(builder, old, operands[3]) ?? operands[3];
}
