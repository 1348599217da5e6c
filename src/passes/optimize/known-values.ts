// Finds an existing value or a constant that an instruction is sure to give. It makes no new instructions.
import { type Constant, isConstant, isNumber, isUndefined, isZero, unsignedOf } from '../../ir/constant.ts';
import { foldBinary, foldCast, foldCompare } from '../../ir/fold.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { isBinary, isCast, Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, memberCount, scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { tabulated } from '../../support/arrays.ts';
import { foldLoad } from './constant-loads.ts';

/** How many inserts an extract looks through, and how large a constant is rebuilt for an insert. */
const MAX_STEPS = 64;

/** Whether the outer cast undoes the inner one, given that it leads back to the same type. */
function undoes({ layout }: Module, outer: Instruction, inner: Instruction): boolean {
  const { op } = outer;
  if (op === Opcode.BitCast || op === Opcode.AddrSpaceCast) return inner.op === op;
  if (op === Opcode.Trunc) return inner.op === Opcode.ZExt || inner.op === Opcode.SExt;
  const isRoundTrip =
    (op === Opcode.IntToPtr && inner.op === Opcode.PtrToInt) ||
    (op === Opcode.PtrToInt && inner.op === Opcode.IntToPtr);
  return isRoundTrip && layout.bitsOf(inner.type) >= layout.bitsOf(outer.type);
}

function knownCast(module: Module, cast: Instruction): Value | undefined {
  const value = cast.operands[0];
  if (value.kind !== 'instruction') return foldCast(module.constants, cast.op, value, cast.type);
  if (value.type === cast.type) return value;
  return isCast(value.op) && value.operands[0].type === cast.type && undoes(module, cast, value)
    ? value.operands[0]
    : undefined;
}

/** Unoptimized code widens a condition and then tests it. */
function knownComparison({ constants }: Module, { subop, type, operands }: Instruction): Value | undefined {
  const left = operands[0];
  const right = operands[1];
  const isWidened = left.kind === 'instruction' && (left.op === Opcode.ZExt || left.op === Opcode.SExt);
  if (isWidened && subop === Predicate.Ne && isZero(right) && left.operands[0].type === type) return left.operands[0];
  return foldCompare(constants, subop, left, right);
}

function knownLane({ constants }: Module, vector: Value, index: number): Value | undefined {
  let source = vector;
  let lane = index;
  for (let step = 0; step < MAX_STEPS && source.kind === 'instruction'; step++) {
    const { op, operands, indices }: Instruction = source;
    if (op === Opcode.InsertElement && operands[2].kind === 'int') {
      if (unsignedOf(operands[2]) === lane) return operands[1];
      source = operands[0];
    } else if (op === Opcode.ShuffleVector && indices[lane] >= 0) {
      const width = laneCount(operands[0].type);
      source = operands[indices[lane] < width ? 0 : 1];
      lane = indices[lane] % width;
    } else return undefined;
  }
  return constants.member(source, lane);
}

function knownMember({ constants }: Module, { operands, indices }: Instruction): Value | undefined {
  let source: Value | undefined = operands[0];
  let path = indices;
  for (let step = 0; step < MAX_STEPS && source && path.length > 0; step++) {
    if (source.kind !== 'instruction') {
      source = constants.member(source, path[0]);
      path = path.slice(1);
    } else if (source.op !== Opcode.InsertValue) return undefined;
    else {
      const inserted: readonly number[] = source.indices;
      const isElsewhere: boolean = inserted.some((index, level) => level < path.length && index !== path[level]);
      if (!isElsewhere && inserted.length > path.length) return undefined;
      source = source.operands[isElsewhere ? 0 : 1];
      if (!isElsewhere) path = path.slice(inserted.length);
    }
  }
  return path.length === 0 ? source : undefined;
}

function knownInsert({ constants }: Module, { type, operands }: Instruction): Value | undefined {
  const [vector, element, index] = operands;
  const isFoldable = isConstant(vector) && vector.kind !== 'expression' && isNumber(element) && index.kind === 'int';
  if (!isFoldable || memberCount(type) > MAX_STEPS) return undefined;
  const lanes = tabulated(memberCount(type), (lane) =>
    lane === Number(index.value) ? element : (constants.member(vector, lane) as Constant),
  );
  return constants.composite(type, lanes);
}

function knownSelect({ operands }: Instruction): Value | undefined {
  if (operands[0].kind === 'int') return operands[operands[0].value ? 1 : 2];
  return operands[1] === operands[2] ? operands[1] : undefined;
}

/** A variable's first element keeps its step, which is how shader back ends are given every element. */
function knownAddress({ type, operands, elementType }: Instruction): Value | undefined {
  const [base] = operands;
  if (type !== base.type || !operands.every((index, at) => at === 0 || isZero(index))) return undefined;
  const isAlloca = base.kind === 'instruction' && base.op === Opcode.Alloca;
  const held = base.kind === 'variable' ? base.valueType : isAlloca ? base.elementType : undefined;
  return operands.length === 2 && held?.kind === 'array' && held.element === elementType ? undefined : base;
}

/** Requires operands that are up to date. Not for phis. */
export function knownValue(module: Module, instruction: Instruction): Value | undefined {
  const { op, type, operands } = instruction;
  // A decoration may change the meaning: saturation does.
  if (instruction.decorations) return undefined;
  if (isBinary(op)) return foldBinary(module.constants, op, operands[0], operands[1]);
  if (isCast(op)) return knownCast(module, instruction);
  switch (op) {
    case Opcode.ICmp:
      return knownComparison(module, instruction);
    case Opcode.Select:
      return knownSelect(instruction);
    case Opcode.Freeze:
      if (isUndefined(operands[0]) && scalarBits(type) > 0) return module.constants.zero(type);
      return isNumber(operands[0]) ? operands[0] : undefined;
    case Opcode.ExtractElement:
      return operands[1].kind === 'int' ? knownLane(module, operands[0], unsignedOf(operands[1])) : undefined;
    case Opcode.InsertElement:
      return isNumber(operands[1]) ? knownInsert(module, instruction) : undefined;
    case Opcode.ExtractValue:
      return knownMember(module, instruction);
    case Opcode.GetElementPtr:
      return knownAddress(instruction);
    case Opcode.Load:
      return foldLoad(module, instruction);
    default:
      return undefined;
  }
}
