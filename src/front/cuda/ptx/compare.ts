// PTX's comparisons and selections.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { laneCount } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { FLOAT, flushIfAsked } from './float-modes.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { type PtxType, sizeInBits } from './types.ts';

const COMPARABLE = /^([bsu](16|32|64)|b?f16(x2)?|f32|f64)$/;

const UNSIGNED_ORDER = { lt: Predicate.Ult, le: Predicate.Ule, gt: Predicate.Ugt, ge: Predicate.Uge };
const SIGNED_ORDER = { lt: Predicate.Slt, le: Predicate.Sle, gt: Predicate.Sgt, ge: Predicate.Sge };

const FOR_EITHER_SIGN = {
  eq: Predicate.Eq,
  ne: Predicate.Ne,
  lo: Predicate.Ult,
  ls: Predicate.Ule,
  hi: Predicate.Ugt,
  hs: Predicate.Uge,
};

const FLOAT_PREDICATES = {
  eq: Predicate.FOeq,
  ne: Predicate.FOne,
  lt: Predicate.FOlt,
  le: Predicate.FOle,
  gt: Predicate.FOgt,
  ge: Predicate.FOge,
  equ: Predicate.FUeq,
  neu: Predicate.FUne,
  ltu: Predicate.FUlt,
  leu: Predicate.FUle,
  gtu: Predicate.FUgt,
  geu: Predicate.FUge,
  num: Predicate.FOrd,
  nan: Predicate.FUno,
};

/** The masks of `llvm.is.fpclass`. PTX counts zero as normal. */
const CLASSES = { finite: 0x1f8, infinite: 0x204, number: 0x3fc, notanumber: 0x3, normal: 0x168, subnormal: 0x90 };

export function integerPredicate(op: Operation, isSigned: boolean): Predicate {
  return op.lookUp({ ...FOR_EITHER_SIGN, ...(isSigned ? SIGNED_ORDER : UNSIGNED_ORDER) });
}

function comparison(op: Operation, { ir, isFloat, isSigned }: PtxType): Value {
  const [left, right] = op.values(2, ir).map((value) => (isFloat ? flushIfAsked(op, value) : value));
  return op.builder.compare(isFloat ? op.lookUp(FLOAT_PREDICATES) : integerPredicate(op, isSigned), left, right);
}

/** `.and`, `.or` and `.xor` bring in a third operand. */
function combined(op: Operation, test: Value): Value {
  const { builder } = op;
  const logic = op.choice('and', 'or', 'xor');
  if (!logic) return test;
  const opcode = { and: Opcode.And, or: Opcode.Or, xor: Opcode.Xor }[logic];
  return builder.binary(opcode, test, builder.splat(op.value(2, builder.types.i1), test.type));
}

/** The second destination gets the opposite test, or that of a pair's upper half. */
function setPredicates(op: Operation): Value[] {
  const test = comparison(op, op.type(COMPARABLE));
  const tests = test.type.kind === 'vector' ? op.builder.members(test) : [test, op.builder.not(test)];
  return tests.map((each) => combined(op, each));
}

/** True is 1 in a float, and all ones in an integer or in each half of it. */
function setRegister(op: Operation): Value {
  const { builder } = op;
  const { ir, isFloat } = op.type(COMPARABLE);
  const test = combined(op, comparison(op, op.type(COMPARABLE, 1)));
  if (isFloat && laneCount(ir) !== laneCount(test.type)) op.refuse('its two types do not go together');
  if (isFloat) return builder.select(test, builder.constants.of(ir, 1), 0);
  const lane = builder.types.int(sizeInBits(builder, ir) / laneCount(test.type));
  return builder.resize(test, builder.types.shapedLike(test.type, lane), true);
}

function selectBySign(op: Operation): Value {
  const [first, second] = op.values(2, op.type(COMPARABLE).ir);
  const { ir, isFloat } = op.type(/^[sf]32$/, 1);
  const sign = isFloat ? flushIfAsked(op, op.value(2, ir)) : op.value(2, ir);
  return op.builder.select(op.builder.compare(isFloat ? Predicate.FOge : Predicate.Sge, sign, 0), first, second);
}

function selectByPredicate(op: Operation): Value {
  const [first, second] = op.values(2, op.type(COMPARABLE).ir);
  return op.builder.select(op.value(2, op.builder.types.i1), first, second);
}

function testClass(op: Operation): Value {
  const { constants, types } = op.builder;
  const value = op.value(0, op.type(FLOAT).ir);
  return op.intrinsic('is.fpclass', [value, constants.i32(op.lookUp(CLASSES))], types.shapedLike(value.type, types.i1));
}

export const COMPARISONS: InstructionTable = {
  set: setRegister,
  setp: setPredicates,
  selp: selectByPredicate,
  slct: selectBySign,
  testp: testClass,
};
