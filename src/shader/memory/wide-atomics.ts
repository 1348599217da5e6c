// 64-bit atomics for a target without them, from 32-bit ones on the two words. Requires an inlined kernel.

import { accessedType, isAtomic } from '../../analysis/accesses.ts';
import { NamedSpaces } from '../../front/import/generic-pointers.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse, buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { CORE_INSTRUCTIONS, Opcode, Predicate } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, scalarBits, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, Capability, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import { ATOMIC_LOCKS_BYTES } from '../../target/reflection.ts';
import { WorkItem } from '../builtins/work-items.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { AddressFormat } from './address-format.ts';
import { updatedValue } from './atomic-update.ts';
import { joinPieces, splitIntoPieces } from './pieces.ts';
import { Space } from './spaces.ts';

const SUMS: readonly number[] = [Op.AtomicIAdd, Op.AtomicISub, Op.AtomicIIncrement, Op.AtomicIDecrement];
const LOCKED_MEMORY = MemorySemantics.CrossWorkgroupMemory | MemorySemantics.WorkgroupMemory;

function isWideAtomic(instruction: Instruction): boolean {
  if (!isAtomic(instruction)) return false;
  const type = accessedType(instruction);
  return scalarOf(type).kind === 'int' && scalarBits(type) === 64;
}

/** Whether nobody can see a value while its carry is on the way. */
function areBlindSums(fn: IrFunction, atomics: ReadonlySet<Value>): boolean {
  const sees = (instruction: Instruction): boolean =>
    (atomics.has(instruction) && !SUMS.includes(instruction.subop)) ||
    instruction.operands.some((operand) => atomics.has(operand));
  return !someInstruction(fn, sees);
}

function mayTouchLocalMemory(fn: IrFunction, atomics: ReadonlySet<Instruction>): boolean {
  const spaces = new NamedSpaces(fn);
  return [...atomics].some(({ operands: [pointer] }) => spaces.of(pointer) !== AddressSpace.Global);
}

function addByWords(atomic: Instruction, builder: Builder): null {
  const { i32, i64 } = builder.types;
  const [pointer, scope, semantics] = atomic.operands;
  const [low, high] = splitIntoPieces(builder, updatedValue(builder, atomic, builder.constants.zero(i64)), i32);
  const old = builder.spirv(Op.AtomicIAdd, i32, [pointer, scope, semantics, low]);
  const carry = builder.resize(builder.compare(Predicate.Ult, builder.add(old, low), old), i32);
  builder.spirv(Op.AtomicIAdd, i32, [builder.offsetPointer(pointer, 4), scope, semantics, builder.add(high, carry)]);
  return null;
}

/** Every work-group has the same local addresses, so there the group's number spreads them over the locks. */
function lockFor(pointer: Value, builder: Builder, kernel: Kernel): Value {
  const { types } = builder;
  const format = new AddressFormat(builder.module);
  const address = builder.cast(Opcode.PtrToInt, pointer, format.type);
  const [group] = new WorkItem(builder, kernel).read(BuiltIn.WorkgroupId);
  const spread = builder.select(format.hasTag(builder, address, Space.Local), builder.mul(group, 37), 0);
  const slot = builder.add(builder.lshr(builder.resize(address, types.i32), 3), spread);
  const locks = kernel.implicitValue('atomic-locks', types.pointer(AddressSpace.Global));
  return builder.gep(types.i32, locks, [builder.and(slot, ATOMIC_LOCKS_BYTES / 4 - 1)]);
}

/**
 * Bit 0 of a lock says that it is taken. The lanes of a sub-group may run in step, so the owner must finish inside
 * the loop in which the others wait: the loop ends on what unlocking returns, which no driver can foresee.
 */
function updateLocked(atomic: Instruction, builder: Builder, kernel: Kernel): Value {
  const { types, constants } = builder;
  const { i32, i64 } = types;
  const [pointer] = atomic.operands;
  const lock = lockFor(pointer, builder, kernel);
  const words = [pointer, builder.offsetPointer(pointer, 4)];
  const onWord = (op: Op, word: Value, semantics: number, ...operands: (Value | number)[]): Value =>
    builder.spirv(op, i32, [word, Scope.Device, semantics, ...operands]);
  const isClear = (state: Value): Value => builder.compare(Predicate.Eq, builder.and(state, 1), 0);
  const update = (): Value[] => {
    const halves = words.map((word) => onWord(Op.AtomicLoad, word, 0));
    const old = joinPieces(builder, halves, i64);
    const next = splitIntoPieces(builder, updatedValue(builder, atomic, old), i32);
    const [low, high] = words.map((word, index) => onWord(Op.AtomicExchange, word, 0, next[index]));
    // WebGPU's atomics order nothing, so the unlocking value is made to depend on both writes.
    const unlocked = builder.and(builder.xor(low, high), 2);
    return [old, onWord(Op.AtomicExchange, lock, MemorySemantics.Release | LOCKED_MEMORY, unlocked)];
  };
  const [old] = buildLoop(builder, [constants.zero(i64)], ([none]) => {
    const isOurs = isClear(onWord(Op.AtomicOr, lock, MemorySemantics.Acquire | LOCKED_MEMORY, 1));
    const [value, state] = buildIfElse(builder, isOurs, update, () => [none, constants.i32(0)]);
    return { next: [value], again: isClear(state) };
  });
  return old;
}

export function splitWideAtomics({ module, environment }: ShaderModule, kernel: Kernel): void {
  const { fn, isShader } = kernel;
  const hasBufferAtomics = environment.allowsCapability(Capability.Int64Atomics);
  if (isShader || (hasBufferAtomics && environment.hasFeature('shaderSharedInt64Atomics'))) return;
  const atomics = new Set<Instruction>();
  forEachInstruction(fn, (atomic) => isWideAtomic(atomic) && atomics.add(atomic), CORE_INSTRUCTIONS);
  // One cell must not be updated in both ways, so a local one takes all the kernel's others with it.
  if (atomics.size === 0 || (hasBufferAtomics && !mayTouchLocalMemory(fn, atomics))) return;
  const needsLocks = !areBlindSums(fn, atomics);
  const split = (atomic: Instruction, builder: Builder): Value | null | undefined => {
    if (!atomics.has(atomic)) return undefined;
    if (!needsLocks) return addByWords(atomic, builder);
    const old = updateLocked(atomic, builder, kernel);
    return atomic.type.kind === 'void' ? null : old;
  };
  rewriteFunction(module, fn, split, CORE_INSTRUCTIONS);
}
