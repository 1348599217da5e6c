// The record of each instruction.

import { type Atomicity, Instruction } from '../../../ir/instruction.ts';
import type { Block } from '../../../ir/module.ts';
import { AtomicOperation, CallingConvention, Flag, Opcode, Ordering, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { type FunctionType, scalarOf, type Type } from '../../../ir/type.ts';
import { resultType } from '../../../ir/typing.ts';
import type { Value } from '../../../ir/value.ts';
import { listOf } from '../../../support/arrays.ts';
import { calleeAs, castOfBytes, defaultAddressSpace, EXCEPTION_PAD, isDebugName, shuffleMask } from '../normalize.ts';
import { checkedAddressSpace } from '../type-checks.ts';
import { binaryOpcode, castOpcode, checkedPredicate, decodeFlags, FunctionCode } from './codes.ts';
import type { Operands } from './operands.ts';
import type { Reader } from './reader.ts';

const NO_INDICES: readonly number[] = [];
const CONVENTION_MASK = 0x3ff;
export const CALL_HAS_FLAGS = 1 << 17;

function withFlags(reader: Reader, instruction: Instruction): Instruction {
  if (reader.remaining > 0) instruction.flags = decodeFlags(instruction.op, reader.next());
  return instruction;
}

function derived({ types }: Reader, op: Opcode, operands: Value[], indices = NO_INDICES): Instruction {
  const instruction = new Instruction(op, resultType(types, op, operands, indices), operands);
  if (indices !== NO_INDICES) instruction.indices = indices;
  return instruction;
}

function branch({ types }: Reader, op: Opcode, operands: Value[], targets: Block[]): Instruction {
  const instruction = new Instruction(op, types.void, operands);
  instruction.targets = targets;
  return instruction;
}

function readBinary(reader: Reader, operands: Operands): Instruction {
  const left = operands.typed();
  const { type } = left;
  const right = operands.ofType(type);
  return withFlags(reader, new Instruction(binaryOpcode(reader.next(), type), type, listOf(left, right)));
}

function readCast(reader: Reader, operands: Operands): Instruction {
  const value = operands.typed();
  const type = reader.valueType();
  const op = castOpcode(reader.next());
  return withFlags(
    reader,
    new Instruction(reader.hasByteTypes ? castOfBytes(op, value.type, type) : op, type, listOf(value)),
  );
}

function readUnary(reader: Reader, operands: Operands): Instruction {
  const negation = derived(reader, Opcode.FNeg, listOf(operands.typed()));
  return reader.next() === 0 ? withFlags(reader, negation) : unsupported('unknown unary operation');
}

function readCompare(reader: Reader, operands: Operands): Instruction {
  const left = operands.typed();
  const right = operands.ofType(left.type);
  const predicate = checkedPredicate(reader.next());
  const comparison = derived(reader, predicate >= Predicate.Eq ? Opcode.ICmp : Opcode.FCmp, listOf(left, right));
  comparison.subop = predicate;
  return withFlags(reader, comparison);
}

function readSelect(reader: Reader, operands: Operands): Instruction {
  const whenTrue = operands.typed();
  const whenFalse = operands.ofType(whenTrue.type);
  return withFlags(
    reader,
    new Instruction(Opcode.Select, whenTrue.type, listOf(operands.typed(), whenTrue, whenFalse)),
  );
}

function readInsertElement(_: Reader, operands: Operands): Instruction {
  const vector = operands.typed();
  const { type } = vector;
  return new Instruction(Opcode.InsertElement, type, listOf(vector, operands.ofType(scalarOf(type)), operands.typed()));
}

function readShuffle(reader: Reader, operands: Operands): Instruction {
  const first = operands.typed();
  const vectors = listOf(first, operands.ofType(first.type));
  return derived(reader, Opcode.ShuffleVector, vectors, shuffleMask(reader.constants, operands.typed()));
}

function withPath(reader: Reader, op: Opcode, operands: Value[]): Instruction {
  const path = reader.list(() => reader.unsigned());
  return derived(reader, op, operands, path);
}

function readAddress(reader: Reader, operands: Operands): Instruction {
  const flags = decodeFlags(Opcode.GetElementPtr, reader.next());
  const elementType = reader.type();
  do operands.gather(operands.typed());
  while (reader.remaining > 0);
  const address = derived(reader, Opcode.GetElementPtr, operands.gathered());
  address.flags = flags;
  address.elementType = elementType;
  return address;
}

function readPhi(reader: Reader, operands: Operands): Instruction {
  const type = reader.valueType();
  const targets = listOf<Block>();
  while (reader.remaining > 1) {
    operands.gather(operands.incoming(type));
    targets.push(operands.block());
  }
  const phi = new Instruction(Opcode.Phi, type, operands.gathered());
  phi.targets = targets.slice();
  return withFlags(reader, phi);
}

function readBranch(reader: Reader, operands: Operands): Instruction {
  const first = operands.block();
  if (reader.remaining === 0) return branch(reader, Opcode.Br, listOf(), listOf(first));
  const targets = listOf(first, operands.block());
  return branch(reader, Opcode.CondBr, listOf(operands.ofType(reader.types.i1)), targets);
}

function readSwitch(reader: Reader, operands: Operands): Instruction {
  const type = reader.valueType();
  const instruction = branch(reader, Opcode.Switch, listOf(operands.ofType(type)), listOf(operands.block()));
  while (reader.remaining > 0) {
    instruction.operands.push(operands.absolute(type));
    instruction.targets.push(operands.block());
  }
  return instruction;
}

function readIndirectBranch(reader: Reader, operands: Operands): Instruction {
  const address = operands.ofType(reader.valueType());
  const targets = reader.list(() => operands.block());
  return branch(reader, Opcode.IndirectBr, [address], targets);
}

function readAlloca(reader: Reader, operands: Operands): Instruction {
  const { types, module } = reader;
  const elementType = reader.valueType();
  const count = operands.absolute(reader.valueType());
  // The alignment lies on both sides of three flags.
  const packed = reader.next();
  const align = reader.alignment((packed & 0x1f) | ((packed >> 3) & 0xe0));
  const space = reader.remaining > 0 ? checkedAddressSpace(reader.next()) : defaultAddressSpace(module.layout, 'A');
  const alloca = new Instruction(Opcode.Alloca, types.pointer(space), listOf(count));
  alloca.elementType = elementType;
  alloca.align = align || module.layout.alignOf(elementType);
  return alloca;
}

function readOrdering(reader: Reader): Ordering {
  const ordering = reader.next();
  return ordering >= 0 && ordering <= Ordering.SeqCst ? ordering : unsupported(`unknown ordering ${ordering}`);
}

function readAtomicity(reader: Reader, op: Opcode): Atomicity {
  const ordering = readOrdering(reader);
  const scope = reader.syncScopes[reader.next()] ?? '';
  return { ordering, failureOrdering: op === Opcode.CmpXchg ? readOrdering(reader) : ordering, scope };
}

function finishAccess(reader: Reader, access: Instruction, accessed: Type): Instruction {
  access.align = reader.alignment() || reader.module.layout.alignOf(accessed);
  access.flags = reader.next() ? Flag.Volatile : 0;
  const { code } = reader.stream;
  if (code === FunctionCode.AtomicLoad || code === FunctionCode.AtomicStore)
    access.atomic = readAtomicity(reader, access.op);
  return access;
}

function readLoad(reader: Reader, operands: Operands): Instruction {
  const pointer = operands.typed();
  const type = reader.valueType();
  return finishAccess(reader, new Instruction(Opcode.Load, type, listOf(pointer)), type);
}

function readStore(reader: Reader, operands: Operands): Instruction {
  const pointer = operands.typed();
  const value = operands.typed();
  return finishAccess(reader, new Instruction(Opcode.Store, reader.types.void, listOf(value, pointer)), value.type);
}

function finishUpdate(reader: Reader, update: Instruction): Instruction {
  update.flags = reader.next() & 1 ? Flag.Volatile : 0;
  update.atomic = readAtomicity(reader, update.op);
  if (update.op === Opcode.CmpXchg && reader.next()) update.flags |= Flag.Weak;
  update.align = reader.alignment(reader.optional()) || reader.module.layout.alignOf(update.operands[1].type);
  return update;
}

function readCmpXchg(reader: Reader, operands: Operands): Instruction {
  const pointer = operands.typed();
  const expected = operands.typed();
  return finishUpdate(reader, derived(reader, Opcode.CmpXchg, [pointer, expected, operands.ofType(expected.type)]));
}

function readAtomicRmw(reader: Reader, operands: Operands): Instruction {
  const update = derived(reader, Opcode.AtomicRmw, listOf(operands.typed(), operands.typed()));
  update.subop = reader.next();
  if (update.subop < 0 || update.subop > AtomicOperation.FMinimumNum) unsupported('unknown atomic operation');
  return finishUpdate(reader, update);
}

function readFence(reader: Reader): Instruction {
  const fence = new Instruction(Opcode.Fence, reader.types.void, listOf());
  fence.atomic = readAtomicity(reader, Opcode.Fence);
  return fence;
}

function readArguments(reader: Reader, operands: Operands, type: FunctionType, callee: Value): Value[] {
  const { parameters, variadic } = type;
  for (let index = 0; index < parameters.length; index++) operands.gather(operands.argument(parameters[index]));
  while (variadic && reader.remaining > 0) operands.gather(operands.typed());
  operands.gather(calleeAs(reader.constants, callee, type));
  return operands.gathered();
}

/** From the function type on. Undefined for a call of a debug intrinsic. */
function readCallee(reader: Reader, operands: Operands, op: Opcode, attributes: number): Instruction | undefined {
  const type = reader.type();
  if (type.kind !== 'function') unsupported('a call has no function type');
  const callee = operands.typed();
  const mayBeDebug = op === Opcode.Call && type.result.kind === 'void' && callee.kind === 'function';
  if (mayBeDebug && isDebugName(callee.name)) return void operands.metadata.debug?.readCall(callee.name);
  const call = new Instruction(op, type.result, readArguments(reader, operands, type, callee));
  call.elementType = type;
  call.attributes = reader.attributeLists[attributes];
  return call;
}

function readCall(reader: Reader, operands: Operands): Instruction | undefined {
  const attributes = reader.next();
  const marks = reader.next();
  const flags = marks & CALL_HAS_FLAGS ? decodeFlags(Opcode.Call, reader.next()) : 0;
  const call = readCallee(reader, operands, Opcode.Call, attributes);
  if (!call) return undefined;
  call.subop = (marks >> 1) & CONVENTION_MASK;
  call.flags = flags;
  return call;
}

/** From the convention alone, since naming the callee would take the numbers of all values before it. */
export function isCallOfKernel(reader: Reader): boolean {
  reader.skip(1);
  return ((reader.next() >> 1) & CONVENTION_MASK) === CallingConvention.SpirKernel;
}

function readBranchingCall(reader: Reader, operands: Operands): Instruction {
  const isInvoke = reader.stream.code === FunctionCode.Invoke;
  const attributes = reader.next();
  const marks = reader.next();
  const targets = [operands.block()];
  for (let others = isInvoke ? 1 : reader.next(); others > 0; others--) targets.push(operands.block());
  const call = readCallee(reader, operands, isInvoke ? Opcode.Invoke : Opcode.CallBr, attributes) as Instruction;
  call.subop = (isInvoke ? marks : marks >> 1) & CONVENTION_MASK;
  call.targets = targets;
  return call;
}

function readVaArg(reader: Reader, operands: Operands): Instruction {
  const list = operands.ofType(reader.valueType());
  return new Instruction(Opcode.VaArg, reader.valueType(), [list]);
}

type RecordReader = (reader: Reader, operands: Operands) => Instruction | undefined;

const READERS: Partial<Record<number, RecordReader>> = {
  [FunctionCode.Binary]: readBinary,
  [FunctionCode.Cast]: readCast,
  [FunctionCode.Unary]: readUnary,
  [FunctionCode.Freeze]: (reader, operands) => derived(reader, Opcode.Freeze, listOf(operands.typed())),
  [FunctionCode.Compare]: readCompare,
  [FunctionCode.Select]: readSelect,
  [FunctionCode.Phi]: readPhi,
  [FunctionCode.ExtractElement]: (reader, operands) =>
    derived(reader, Opcode.ExtractElement, listOf(operands.typed(), operands.typed())),
  [FunctionCode.InsertElement]: readInsertElement,
  [FunctionCode.ShuffleVector]: readShuffle,
  [FunctionCode.ExtractValue]: (reader, operands) => withPath(reader, Opcode.ExtractValue, listOf(operands.typed())),
  [FunctionCode.InsertValue]: (reader, operands) =>
    withPath(reader, Opcode.InsertValue, listOf(operands.typed(), operands.typed())),
  [FunctionCode.Ret]: (reader, operands) =>
    new Instruction(Opcode.Ret, reader.types.void, reader.remaining > 0 ? listOf(operands.typed()) : listOf()),
  [FunctionCode.Br]: readBranch,
  [FunctionCode.Switch]: readSwitch,
  [FunctionCode.Unreachable]: (reader) => new Instruction(Opcode.Unreachable, reader.types.void, listOf()),
  [FunctionCode.IndirectBr]: readIndirectBranch,
  [FunctionCode.Resume]: (reader, operands) =>
    new Instruction(Opcode.Resume, reader.types.void, listOf(operands.typed())),
  [FunctionCode.Alloca]: readAlloca,
  [FunctionCode.Load]: readLoad,
  [FunctionCode.AtomicLoad]: readLoad,
  [FunctionCode.Store]: readStore,
  [FunctionCode.AtomicStore]: readStore,
  [FunctionCode.GetElementPtr]: readAddress,
  [FunctionCode.Fence]: readFence,
  [FunctionCode.CmpXchg]: readCmpXchg,
  [FunctionCode.AtomicRmw]: readAtomicRmw,
  [FunctionCode.Call]: readCall,
  [FunctionCode.Invoke]: readBranchingCall,
  [FunctionCode.CallBr]: readBranchingCall,
  [FunctionCode.VaArg]: readVaArg,
  [FunctionCode.LandingPad]: (reader) => new Instruction(Opcode.LandingPad, reader.valueType(), []),
};

/** Undefined for a call of a debug intrinsic. An unknown record cannot be skipped: it may have an effect or a result. */
export function readInstruction(code: number, operands: Operands): Instruction | undefined {
  const read = READERS[code];
  if (read) return read(operands.reader, operands);
  const isPad = code >= FunctionCode.FirstExceptionPad && code <= FunctionCode.LastExceptionPad;
  return unsupported(isPad ? EXCEPTION_PAD : `unknown kind of instruction ${code}`);
}
