// PTX's integer arithmetic.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { saturate } from '../../../passes/intrinsics/integer.ts';
import { openClStd } from '../../../passes/intrinsics/intrinsic.ts';
import { Capability, Op, OpenClStd, PackedVectorFormat } from '../../../spirv/enums.generated.ts';
import { extendLowBits, field } from './bits.ts';
import type { InstructionTable, Machine, Operation, Semantics } from './operation.ts';

const INTEGER = /^[su](16|32|64)$/;
const INTEGER_OR_PAIR = /^[su](16|32|64|16x2)$/;
const WORD = /^[su]32$/;

function carryOf(op: Operation): NonNullable<Machine['carry']> {
  return op.machine.carry ?? op.refuse('only inline assembly has a carry flag');
}

/** A sum or difference. A name that ends in `c` takes the carry in, and `.cc` gives it out. */
function accumulate(op: Operation, left: Value, right: Value, opcode: Opcode.Add | Opcode.Sub): Value {
  const { builder } = op;
  const isSum = opcode === Opcode.Add;
  if (op.types[0].name === 's32' && op.has('sat')) return op.intrinsic(isSum ? 'sadd.sat' : 'ssub.sat', [left, right]);
  const terms = op.name.endsWith('c') ? [right, builder.resize(carryOf(op).read(), left.type)] : [right];
  const givesCarry = left.type.kind === 'int' && op.has('cc');
  let result = left;
  let carry: Value = builder.constants.bool(false);
  for (const term of terms) {
    const before = result;
    result = builder.binary(opcode, before, term);
    if (givesCarry) carry = builder.or(carry, builder.compare(Predicate.Ult, isSum ? result : before, term));
  }
  if (givesCarry) carryOf(op).write(carry);
  return result;
}

function additive(opcode: Opcode.Add | Opcode.Sub): Semantics {
  return (op) => {
    const [left, right] = op.values(2, op.type(INTEGER_OR_PAIR).ir);
    return accumulate(op, left, right, opcode);
  };
}

function product(op: Operation): Value {
  const { builder } = op;
  const part = op.required('lo', 'hi', 'wide');
  const { ir, isSigned } = op.type(part === 'wide' ? /^[su](16|32)$/ : INTEGER);
  const factors = op.values(2, ir);
  if (part === 'hi') return openClStd(builder, isSigned ? OpenClStd.s_mul_hi : OpenClStd.u_mul_hi, factors);
  const type = part === 'wide' ? builder.types.int(2 * scalarBits(ir)) : ir;
  const [left, right] = factors.map((factor) => builder.resize(factor, type, isSigned));
  return builder.mul(left, right);
}

/** Of the 48-bit product of the operands' low 24 bits, the low or the high 32. */
function product24(op: Operation): Value {
  const { builder } = op;
  const { ir, isSigned } = op.type(WORD);
  const factors = op.values(2, ir).map((factor) => extendLowBits(op, factor, builder.constants.i32(24), isSigned));
  const low = builder.mul(factors[0], factors[1]);
  if (op.required('lo', 'hi') === 'lo') return low;
  const high = openClStd(builder, isSigned ? OpenClStd.s_mul_hi : OpenClStd.u_mul_hi, factors);
  return builder.or(builder.shl(high, 16), builder.lshr(low, 16));
}

function withAddend(multiply: (op: Operation) => Value): Semantics {
  return (op) => {
    const result = multiply(op);
    return accumulate(op, result, op.value(2, result.type), Opcode.Add);
  };
}

function sumOfDifference(op: Operation): Value {
  const { ir, isSigned } = op.type(INTEGER);
  const distance = openClStd(op.builder, isSigned ? OpenClStd.s_abs_diff : OpenClStd.u_abs_diff, op.values(2, ir));
  return op.builder.add(distance, op.value(2, ir));
}

/** PTX leaves a division by zero open, and one that overflows wraps. Neither may trap, as it would on a CPU. */
function division(unsigned: Opcode, signed: Opcode): Semantics {
  return (op) => {
    const { builder } = op;
    const { ir, isSigned } = op.type(INTEGER);
    const [dividend, divisor] = op.values(2, ir);
    const isZero = builder.compare(Predicate.Eq, divisor, 0);
    const isLeast = (): Value => builder.compare(Predicate.Eq, dividend, 1n << BigInt(scalarBits(ir) - 1));
    const overflows = isSigned ? builder.and(builder.compare(Predicate.Eq, divisor, -1), isLeast()) : isZero;
    const safe = builder.select(builder.or(isZero, overflows), builder.constants.of(ir, 1), divisor);
    const result = builder.binary(isSigned ? signed : unsigned, dividend, safe);
    return builder.select(isZero, builder.constants.of(ir, -1), result);
  };
}

function extremum(op: Operation): Value {
  const { ir, isSigned } = op.type(INTEGER_OR_PAIR);
  const [left, right] = op.values(2, ir);
  const result = op.intrinsic((isSigned ? 's' : 'u') + op.name, [left, right]);
  return isSigned && op.has('relu') ? op.intrinsic('smax', [result, 0]) : result;
}

function hasPackedDot({ environment }: Machine): boolean {
  const capabilities = [Capability.DotProduct, Capability.DotProductInput4x8BitPacked];
  return !environment.runsKernels && capabilities.every((capability) => environment.allowsCapability(capability));
}

/** `dp4a` multiplies bytes by bytes, and `dp2a` the halves of its first operand by two bytes of its second. */
function dotProduct(lanes: number): Semantics {
  return (op) => {
    const { builder } = op;
    const [leftSigned, rightSigned] = [0, 1].map((index) => op.type(WORD, index).isSigned);
    const [left, right, addend] = op.values(3, builder.types.i32);
    if (lanes === 4 && hasPackedDot(op.machine)) {
      const opcode = leftSigned !== rightSigned ? Op.SUDot : leftSigned ? Op.SDot : Op.UDot;
      const factors = leftSigned ? [left, right] : [right, left];
      const format = PackedVectorFormat.PackedVectorFormat4x8Bit;
      return builder.add(builder.spirv(opcode, addend.type, [...factors, format]), addend);
    }
    const firstByte = lanes === 2 && op.required('lo', 'hi') === 'hi' ? 2 : 0;
    const products = Array.from({ length: lanes }, (_, lane) =>
      builder.mul(field(op, left, lane, 32 / lanes, leftSigned), field(op, right, firstByte + lane, 8, rightSigned)),
    );
    return products.reduce((sum, term) => builder.add(sum, term), addend);
  };
}

/** Limits an integer to the range of a type that may differ in both width and sign, and converts it. */
export function clampInteger(op: Operation, value: Value, fromSigned: boolean, type: Type, toSigned: boolean): Value {
  const { builder } = op;
  const [from, to] = [scalarBits(value.type), scalarBits(type)];
  const raised = fromSigned && !toSigned ? op.intrinsic('smax', [value, 0]) : value;
  if (to < from && (fromSigned || !toSigned)) return saturate(builder, raised, type, toSigned);
  const mayOverflow = !fromSigned && toSigned && to <= from;
  const lowered = mayOverflow ? op.intrinsic('umin', [raised, (1n << BigInt(to - 1)) - 1n]) : raised;
  return builder.resize(lowered, type, fromSigned);
}

const SIGNED = /^s(16|32|64)$/;

export const INTEGER_INSTRUCTIONS: InstructionTable = {
  add: additive(Opcode.Add),
  addc: additive(Opcode.Add),
  sub: additive(Opcode.Sub),
  subc: additive(Opcode.Sub),
  mul: product,
  mad: withAddend(product),
  madc: withAddend(product),
  mul24: product24,
  mad24: withAddend(product24),
  sad: sumOfDifference,
  div: division(Opcode.UDiv, Opcode.SDiv),
  rem: division(Opcode.URem, Opcode.SRem),
  abs: (op) => openClStd(op.builder, OpenClStd.s_abs, op.values(1, op.type(SIGNED).ir)),
  neg: (op) => op.builder.sub(op.builder.constants.zero(op.type(SIGNED).ir), op.value(0, op.types[0].ir)),
  min: extremum,
  max: extremum,
  dp4a: dotProduct(4),
  dp2a: dotProduct(2),
};
