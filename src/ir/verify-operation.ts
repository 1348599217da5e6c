// The rules for the operands and the result of each operation, as an instruction or as a constant expression.
import type { Instruction } from './instruction.ts';
import { AtomicOperation, isBinary, isCast, Opcode, Ordering } from './opcode.ts';
import { unsupported } from './problem.ts';
import {
  addressSpaceOf,
  type FunctionType,
  isAggregate,
  isBool,
  laneCount,
  scalarBits,
  scalarOf,
  type Type,
} from './type.ts';
import { memberAtPath } from './typing.ts';
import type { Value } from './value.ts';
import type { TypeChecker } from './verify-types.ts';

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

/** From `Opcode.Trunc` on: the kinds that a cast joins, and the sign of its change in width if that is fixed. */
const CASTS: readonly [from: ScalarKind, to: ScalarKind, growth?: number][] = [
  ['int', 'int', -1],
  ['int', 'int', 1],
  ['int', 'int', 1],
  ['float', 'float', -1],
  ['float', 'float', 1],
  ['float', 'int'],
  ['float', 'int'],
  ['int', 'float'],
  ['int', 'float'],
  ['pointer', 'int'],
  ['int', 'pointer'],
];

function checkBitCast(from: Type, to: Type): void {
  if (addressSpaceOf(from) >= 0 || addressSpaceOf(to) >= 0) {
    const isSame = addressSpaceOf(from) === addressSpaceOf(to) && laneCount(from) === laneCount(to);
    demand(isSame, 'a bit cast cannot change a pointer; use addrspacecast, ptrtoint or inttoptr');
  } else if (from !== to || isAggregate(from)) {
    const bits = scalarBits(from) * laneCount(from);
    demand(bits > 0 && bits === scalarBits(to) * laneCount(to), 'a bit cast needs numbers or vectors of the same size');
  }
}

function checkCast(op: Opcode, from: Type, to: Type): void {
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
  const rule = CASTS[op - Opcode.Trunc];
  if (scalarOf(from).kind !== rule[0] || scalarOf(to).kind !== rule[1]) {
    unsupported(`this cast goes from ${KIND_WORDS[rule[0]]} to ${KIND_WORDS[rule[1]]}`);
  }
  if (rule.length > 2 && Math.sign(scalarBits(to) - scalarBits(from)) !== rule[2]) {
    unsupported(`the result of this cast must be ${rule[2] === 1 ? 'wider' : 'narrower'} than its operand`);
  }
}

function checkArithmetic({ op, type, operands }: Operation): void {
  const isFloat = op >= Opcode.FAdd;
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
  for (const lane of indices) demand(lane < 2 * laneCount(source), 'the mask names a lane that neither vector has');
}

/** In a vector `getelementptr` it is the same in every lane. */
function structIndex(index: Value): number {
  if (index.kind === 'int') return Number(index.value);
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

/** Throws Unsupported. Says whether the operation is one that a constant expression can be. */
export function checkOperation(operation: Operation, types: TypeChecker): boolean {
  const { op, type, operands } = operation;
  if (isBinary(op) || op === Opcode.FNeg) checkArithmetic(operation);
  else if (isCast(op)) checkCast(op, operands[0].type, type);
  else if (op === Opcode.ICmp || op === Opcode.FCmp) checkComparison(operation);
  else if (op === Opcode.ExtractElement || op === Opcode.InsertElement) checkLaneAccess(operation);
  else if (op === Opcode.GetElementPtr) checkAddress(operation, types);
  else if (op === Opcode.Select) checkSelect(operation);
  else if (op === Opcode.ShuffleVector) checkShuffle(operation);
  else if (op === Opcode.ExtractValue || op === Opcode.InsertValue) {
    const member = op === Opcode.ExtractValue ? type : operands[1].type;
    demand(member === memberAtPath(operands[0].type, operation.indices), "the value must have the member's type");
  } else return false;
  return true;
}

function checkOrdering({ op, atomic }: Instruction): void {
  if (!atomic) return;
  const { ordering, failureOrdering } = atomic;
  const weakest =
    op === Opcode.Fence ? Ordering.Acquire : op >= Opcode.CmpXchg ? Ordering.Monotonic : Ordering.Unordered;
  const releases = (order: Ordering): boolean => order === Ordering.Release || order === Ordering.AcqRel;
  demand(ordering >= weakest && failureOrdering >= weakest, 'the ordering is too weak for this operation');
  if (op === Opcode.Load) demand(!releases(ordering), 'a load cannot release');
  if (op === Opcode.Store)
    demand(ordering !== Ordering.Acquire && ordering !== Ordering.AcqRel, 'a store cannot acquire');
  if (op === Opcode.CmpXchg) demand(!releases(failureOrdering), 'a failed cmpxchg cannot release');
}

function isFloatOperation(operation: AtomicOperation): boolean {
  return (
    operation >= AtomicOperation.FAdd && (operation <= AtomicOperation.FMin || operation >= AtomicOperation.FMaximum)
  );
}

function checkAtomicType({ op, subop, operands }: Instruction, accessed: Type): void {
  const { kind } = scalarOf(accessed);
  const bits = scalarBits(accessed) * laneCount(accessed);
  const isSized = kind === 'pointer' || (bits >= 8 && (bits & (bits - 1)) === 0);
  demand(isSized, 'an atomic value must be a pointer, or a number whose size is a power of two bytes');
  if (op === Opcode.CmpXchg) {
    demand(accessed.kind === 'int' || accessed.kind === 'pointer', 'cmpxchg needs integers or pointers');
    demand(operands[2].type === accessed, 'the expected and the new value must have one type');
  } else if (op === Opcode.AtomicRmw && isFloatOperation(subop))
    demand(kind === 'float', 'this operation needs a float');
  else if (op === Opcode.AtomicRmw && subop !== AtomicOperation.Xchg) {
    demand(accessed.kind === 'int', 'this operation needs an integer');
  }
}

function checkAccess(access: Instruction, types: TypeChecker): void {
  const { op, operands } = access;
  const isStore = op === Opcode.Store;
  const accessed = op === Opcode.Load ? access.type : operands[isStore ? 0 : 1].type;
  demand(operands[isStore ? 1 : 0].type.kind === 'pointer', 'the address must be a pointer');
  types.demandSize(accessed);
  if (access.atomic) checkAtomicType(access, accessed);
  checkOrdering(access);
}

function checkCall({ operands, elementType }: Instruction): void {
  const { parameters, variadic } = elementType as FunctionType;
  const count = operands.length - 1;
  const callee = operands[count];
  demand(callee.type.kind === 'pointer', 'the callee must be a pointer');
  if (count < parameters.length || (count > parameters.length && !variadic)) {
    unsupported(`the call has ${count} arguments, but its type has ${parameters.length} parameters`);
  }
  for (let index = 0; index < parameters.length; index++) {
    if (operands[index].type !== parameters[index])
      unsupported(`argument ${index + 1} does not have its parameter's type`);
  }
  if ((callee.kind === 'function' || callee.kind === 'asm') && callee.functionType !== elementType) {
    unsupported('the types of the arguments and the result are not those that the callee is declared with');
  }
}

function checkSwitch({ operands }: Instruction): void {
  const { type } = operands[0];
  const cases = operands.slice(1);
  demand(type.kind === 'int', 'the selector must be an integer');
  for (const value of cases)
    demand(value.kind === 'int' && value.type === type, "a case must be a number of the selector's type");
  demand(new Set(cases).size === cases.length, 'two cases have the same value');
}

/** All but what involves other instructions or blocks. Throws Unsupported. */
export function checkInstruction(instruction: Instruction, result: Type, types: TypeChecker): void {
  if (checkOperation(instruction, types)) return;
  const { op, type, operands } = instruction;
  if (op === Opcode.Call || op === Opcode.Invoke || op === Opcode.CallBr) checkCall(instruction);
  else if (op === Opcode.CondBr) demand(isBool(operands[0].type), 'the condition must be an i1');
  else if (op === Opcode.Load || op === Opcode.Store || op === Opcode.CmpXchg || op === Opcode.AtomicRmw) {
    checkAccess(instruction, types);
  } else if (op === Opcode.Phi || op === Opcode.Freeze) {
    for (const operand of operands) demand(operand.type === type, "each operand must have the result's type");
  } else if (op === Opcode.Ret) {
    const matches = operands.length === 0 ? result.kind === 'void' : operands[0].type === result;
    demand(matches, "the value does not have the function's result type");
  } else if (op === Opcode.Alloca) {
    types.demandSize(instruction.elementType as Type);
    demand(operands[0].type.kind === 'int', 'the count must be an integer');
  } else if (op === Opcode.Switch) checkSwitch(instruction);
  else if (op === Opcode.Fence) checkOrdering(instruction);
}
