// The rules for the operands and the result of the operations that may be instructions or constant expressions.
import { isBinary, isCast, isIntegerBinary, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf, isAggregate, isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import { memberAtPath } from '../../ir/typing.ts';
import type { Value } from '../../ir/value.ts';
import type { TypeChecker } from './types.ts';

/** What an instruction and a constant expression have in common. */
export interface Operation {
  readonly op: Opcode;
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly elementType: Type | undefined;
  readonly indices: readonly number[];
}

export function demand(holds: boolean, message: string): void {
  if (!holds) unsupported(message);
}

function sameShape(a: Type, b: Type): boolean {
  return (a.kind === 'vector') === (b.kind === 'vector') && laneCount(a) === laneCount(b);
}

const KIND_WORDS = { int: 'an integer', float: 'a float', pointer: 'a pointer' };
type ScalarKind = keyof typeof KIND_WORDS;

type CastRule = readonly [from: ScalarKind, to: ScalarKind, growth?: number];

/** The kinds that a cast joins, and the sign of its change in width if that is fixed. */
const CASTS: Partial<Record<Opcode, CastRule>> = {
  [Opcode.Trunc]: ['int', 'int', -1],
  [Opcode.ZExt]: ['int', 'int', 1],
  [Opcode.SExt]: ['int', 'int', 1],
  [Opcode.FPTrunc]: ['float', 'float', -1],
  [Opcode.FPExt]: ['float', 'float', 1],
  [Opcode.FPToUI]: ['float', 'int'],
  [Opcode.FPToSI]: ['float', 'int'],
  [Opcode.UIToFP]: ['int', 'float'],
  [Opcode.SIToFP]: ['int', 'float'],
  [Opcode.PtrToInt]: ['pointer', 'int'],
  [Opcode.IntToPtr]: ['int', 'pointer'],
};

function checkBitCast(from: Type, to: Type): void {
  if (addressSpaceOf(from) >= 0 || addressSpaceOf(to) >= 0) {
    const isSame = addressSpaceOf(from) === addressSpaceOf(to) && laneCount(from) === laneCount(to);
    demand(isSame, 'a bit cast cannot change a pointer; use addrspacecast, ptrtoint or inttoptr');
  } else if (from !== to || isAggregate(from)) {
    const bits = scalarBits(from) * laneCount(from);
    demand(bits > 0 && bits === scalarBits(to) * laneCount(to), 'a bit cast needs numbers or vectors of the same size');
  }
}

function checkCast({ op, type: to, operands }: Operation): void {
  const from = operands[0].type;
  if (op === Opcode.BitCast) {
    checkBitCast(from, to);
    return;
  }
  demand(sameShape(from, to), 'a cast must keep the number of lanes');
  if (op === Opcode.AddrSpaceCast) {
    demand(addressSpaceOf(from) >= 0 && addressSpaceOf(to) >= 0, 'addrspacecast needs pointers');
    demand(from !== to, 'addrspacecast must change the address space');
    return;
  }
  const rule = CASTS[op] as CastRule;
  if (scalarOf(from).kind !== rule[0] || scalarOf(to).kind !== rule[1]) {
    unsupported(`this cast goes from ${KIND_WORDS[rule[0]]} to ${KIND_WORDS[rule[1]]}`);
  }
  if (rule.length > 2 && Math.sign(scalarBits(to) - scalarBits(from)) !== rule[2]) {
    unsupported(`the result of this cast must be ${rule[2] === 1 ? 'wider' : 'narrower'} than its operand`);
  }
}

function checkArithmetic({ op, type, operands }: Operation): void {
  const isFloat = !isIntegerBinary(op);
  demand(operands[0].type === type && operands[operands.length - 1].type === type, 'the operands must have one type');
  if (scalarOf(type).kind !== (isFloat ? 'float' : 'int')) {
    unsupported(`this operation needs ${isFloat ? 'floats' : 'integers'}, or vectors of them`);
  }
}

function checkComparison({ op, type, operands }: Operation): void {
  const compared = operands[0].type;
  const { kind } = scalarOf(compared);
  demand(operands[1].type === compared, 'the operands must have one type');
  if (op === Opcode.FCmp) demand(kind === 'float', 'fcmp needs floats, or vectors of them');
  else demand(kind === 'int' || kind === 'pointer', 'icmp needs integers or pointers, or vectors of them');
  demand(isBool(scalarOf(type)) && sameShape(type, compared), 'a comparison gives an i1 for each lane');
}

function checkSelect({ type, operands }: Operation): void {
  const condition = operands[0].type;
  const fits = isBool(scalarOf(condition)) && (condition.kind !== 'vector' || sameShape(condition, type));
  demand(fits, 'the condition must be an i1, or one for each lane');
  demand(type.kind !== 'token', 'only a call can give a token');
  demand(operands[1].type === type && operands[2].type === type, 'both choices must have one type');
}

function checkLaneAccess({ op, type, operands }: Operation): void {
  const vector = operands[0].type;
  const lane = op === Opcode.ExtractElement ? type : operands[1].type;
  demand(vector.kind === 'vector', 'the first operand must be a vector');
  demand(lane === scalarOf(vector), "the element must have the type of the vector's lanes");
  demand(operands[operands.length - 1].type.kind === 'int', 'the index must be an integer');
}

function checkShuffle({ type, operands, indices }: Operation): void {
  const source = operands[0].type;
  demand(source.kind === 'vector' && operands[1].type === source, 'the operands must be vectors of one type');
  demand(scalarOf(type) === scalarOf(source) && laneCount(type) === indices.length, 'the result must fit the mask');
  for (let lane = 0; lane < indices.length; lane++) {
    demand(indices[lane] < 2 * laneCount(source), 'the mask names a lane that neither vector has');
  }
}

/** In a vector `getelementptr` it is the same in every lane. */
function structIndex(index: Value): number {
  if (index.kind === 'int') return index.signed;
  if (index.kind === 'null') return 0;
  const isSplat = index.kind === 'composite' && index.elements.every((lane) => lane === index.elements[0]);
  return isSplat ? structIndex(index.elements[0]) : unsupported('an index into a struct must be a constant');
}

function checkAddress({ type, operands, elementType }: Operation, types: TypeChecker): void {
  let indexed = elementType as Type;
  types.demandSize(indexed);
  demand(addressSpaceOf(type) >= 0 && scalarOf(operands[0].type) === scalarOf(type), 'the base must be a pointer');
  for (let position = 0; position < operands.length; position++) {
    const index = operands[position];
    demand(
      index.type.kind !== 'vector' || sameShape(index.type, type),
      'the vectors must have the same number of lanes',
    );
    demand(position === 0 || scalarOf(index.type).kind === 'int', 'an index must be an integer');
    if (position < 2) continue;
    if (indexed.kind === 'struct') {
      indexed = indexed.members[structIndex(index)] ?? unsupported(`the struct has no member ${structIndex(index)}`);
    } else if (indexed.kind === 'array' || indexed.kind === 'vector') indexed = indexed.element;
    else unsupported('there are more indices than the type has levels');
  }
}

function checkMemberAccess({ op, type, operands, indices }: Operation): void {
  const member = op === Opcode.ExtractValue ? type : operands[1].type;
  demand(member === memberAtPath(operands[0].type, indices), "the value must have the member's type");
}

/** Throws Unsupported. */
type Rule = (operation: Operation, types: TypeChecker) => void;

const RULES: Partial<Record<Opcode, Rule>> = {
  [Opcode.FNeg]: checkArithmetic,
  [Opcode.ICmp]: checkComparison,
  [Opcode.FCmp]: checkComparison,
  [Opcode.Select]: checkSelect,
  [Opcode.ExtractElement]: checkLaneAccess,
  [Opcode.InsertElement]: checkLaneAccess,
  [Opcode.ShuffleVector]: checkShuffle,
  [Opcode.ExtractValue]: checkMemberAccess,
  [Opcode.InsertValue]: checkMemberAccess,
  [Opcode.GetElementPtr]: checkAddress,
};

/** Undefined for an operation that no constant expression can be. */
export function operationRule(op: Opcode): Rule | undefined {
  return isBinary(op) ? checkArithmetic : isCast(op) ? checkCast : RULES[op];
}
