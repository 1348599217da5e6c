// Arithmetic, comparisons and numeric casts. `i1` is a boolean in SPIR-V, with instructions of its own.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool, scalarOf, type Type } from '../../ir/type.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { FunctionEmitter } from './function-emitter.ts';

type OpTable = Readonly<Record<number, Op>>;

/** The SPIR-V opcode of each binary operation and cast on numbers. */
export const NUMERIC_OPS: OpTable = {
  [Opcode.Add]: Op.IAdd,
  [Opcode.Sub]: Op.ISub,
  [Opcode.Mul]: Op.IMul,
  [Opcode.UDiv]: Op.UDiv,
  [Opcode.SDiv]: Op.SDiv,
  [Opcode.URem]: Op.UMod,
  [Opcode.SRem]: Op.SRem,
  [Opcode.Shl]: Op.ShiftLeftLogical,
  [Opcode.LShr]: Op.ShiftRightLogical,
  [Opcode.AShr]: Op.ShiftRightArithmetic,
  [Opcode.And]: Op.BitwiseAnd,
  [Opcode.Or]: Op.BitwiseOr,
  [Opcode.Xor]: Op.BitwiseXor,
  [Opcode.FAdd]: Op.FAdd,
  [Opcode.FSub]: Op.FSub,
  [Opcode.FMul]: Op.FMul,
  [Opcode.FDiv]: Op.FDiv,
  [Opcode.FRem]: Op.FRem,
  [Opcode.Trunc]: Op.UConvert,
  [Opcode.ZExt]: Op.UConvert,
  [Opcode.SExt]: Op.SConvert,
  [Opcode.FPTrunc]: Op.FConvert,
  [Opcode.FPExt]: Op.FConvert,
  [Opcode.FPToUI]: Op.ConvertFToU,
  [Opcode.FPToSI]: Op.ConvertFToS,
  [Opcode.UIToFP]: Op.ConvertUToF,
  [Opcode.SIToFP]: Op.ConvertSToF,
  [Opcode.PtrToInt]: Op.ConvertPtrToU,
  [Opcode.IntToPtr]: Op.ConvertUToPtr,
  [Opcode.BitCast]: Op.Bitcast,
};

const LOGICAL_OPS: OpTable = {
  [Opcode.And]: Op.LogicalAnd,
  [Opcode.Or]: Op.LogicalOr,
  [Opcode.Xor]: Op.LogicalNotEqual,
};

export const COMPARISONS: OpTable = {
  [Predicate.FOeq]: Op.FOrdEqual,
  [Predicate.FOgt]: Op.FOrdGreaterThan,
  [Predicate.FOge]: Op.FOrdGreaterThanEqual,
  [Predicate.FOlt]: Op.FOrdLessThan,
  [Predicate.FOle]: Op.FOrdLessThanEqual,
  [Predicate.FOne]: Op.FOrdNotEqual,
  [Predicate.FOrd]: Op.Ordered,
  [Predicate.FUno]: Op.Unordered,
  [Predicate.FUeq]: Op.FUnordEqual,
  [Predicate.FUgt]: Op.FUnordGreaterThan,
  [Predicate.FUge]: Op.FUnordGreaterThanEqual,
  [Predicate.FUlt]: Op.FUnordLessThan,
  [Predicate.FUle]: Op.FUnordLessThanEqual,
  [Predicate.FUne]: Op.FUnordNotEqual,
  [Predicate.Eq]: Op.IEqual,
  [Predicate.Ne]: Op.INotEqual,
  [Predicate.Ugt]: Op.UGreaterThan,
  [Predicate.Uge]: Op.UGreaterThanEqual,
  [Predicate.Ult]: Op.ULessThan,
  [Predicate.Ule]: Op.ULessThanEqual,
  [Predicate.Sgt]: Op.SGreaterThan,
  [Predicate.Sge]: Op.SGreaterThanEqual,
  [Predicate.Slt]: Op.SLessThan,
  [Predicate.Sle]: Op.SLessThanEqual,
};

function isLogical(type: Type): boolean {
  return isBool(scalarOf(type));
}

function numberId({ owner }: FunctionEmitter, type: Type, value: number): Id {
  return owner.constantId(owner.module.constants.of(type, value));
}

export function emitBinary(emitter: FunctionEmitter, instruction: Instruction): void {
  const { op, type, operands } = instruction;
  const spirvOp = (isLogical(type) ? LOGICAL_OPS : NUMERIC_OPS)[op] ?? unsupported('SPIR-V has no arithmetic on i1');
  const right = operands[1];
  if (spirvOp === Op.LogicalNotEqual && right.kind === 'int' && right.signed !== 0) {
    emitter.define(instruction, Op.LogicalNot, emitter.id(operands[0]));
  } else emitter.define(instruction, spirvOp, emitter.id(operands[0]), emitter.id(right));
}

export function emitIntegerCompare(emitter: FunctionEmitter, instruction: Instruction): void {
  const { subop, operands } = instruction;
  let op = COMPARISONS[subop];
  if (isLogical(operands[0].type)) {
    if (subop > Predicate.Ne) unsupported('SPIR-V has no ordering of i1');
    op = subop === Predicate.Eq ? Op.LogicalEqual : Op.LogicalNotEqual;
  }
  emitter.define(instruction, op, emitter.id(operands[0]), emitter.id(operands[1]));
}

export function emitFloatCompare(emitter: FunctionEmitter, instruction: Instruction): void {
  const { subop, type, operands } = instruction;
  if (subop === Predicate.FFalse || subop === Predicate.FTrue) {
    emitter.bind(instruction, numberId(emitter, type, subop === Predicate.FTrue ? 1 : 0));
    return;
  }
  const op = COMPARISONS[subop];
  const left = emitter.id(operands[0]);
  const right = emitter.id(operands[1]);
  if ((op !== Op.Ordered && op !== Op.Unordered) || emitter.owner.needs.canUseOp(op)) {
    emitter.define(instruction, op, left, right);
    return;
  }
  // Shaders lack these two.
  const { body } = emitter;
  const bool = emitter.typeOf(instruction);
  const either = body.value(Op.LogicalOr, bool, body.value(Op.IsNan, bool, left), body.value(Op.IsNan, bool, right));
  emitter.bind(instruction, op === Op.Unordered ? either : body.value(Op.LogicalNot, bool, either));
}

export function emitCast(emitter: FunctionEmitter, instruction: Instruction): void {
  const { op, type } = instruction;
  const source = instruction.operands[0];
  if (source.type === type) emitter.bind(instruction, emitter.idAs(source, emitter.typeOf(instruction)));
  else if (op !== Opcode.BitCast && isLogical(source.type)) {
    const one = numberId(emitter, type, op === Opcode.SExt || op === Opcode.SIToFP ? -1 : 1);
    emitter.define(instruction, Op.Select, emitter.id(source), one, numberId(emitter, type, 0));
  } else if (op !== Opcode.BitCast && isLogical(type)) emitCastToBool(emitter, instruction);
  else {
    const spirvOp = NUMERIC_OPS[op] ?? unsupported('the target has no casts between address spaces');
    emitter.define(instruction, spirvOp, emitter.id(source));
  }
}

function emitCastToBool(emitter: FunctionEmitter, instruction: Instruction): void {
  const source = instruction.operands[0];
  const id = emitter.id(source);
  if (instruction.op === Opcode.FPToSI) {
    emitter.define(instruction, Op.FOrdLessThanEqual, id, numberId(emitter, source.type, -1));
  } else if (instruction.op === Opcode.FPToUI) {
    emitter.define(instruction, Op.FOrdGreaterThanEqual, id, numberId(emitter, source.type, 1));
  } else {
    if (instruction.op !== Opcode.Trunc) unsupported('SPIR-V has no cast from a pointer to i1');
    const lowBit = emitter.body.value(Op.BitwiseAnd, emitter.typeOf(source), id, numberId(emitter, source.type, 1));
    emitter.define(instruction, Op.INotEqual, lowBit, numberId(emitter, source.type, 0));
  }
}
