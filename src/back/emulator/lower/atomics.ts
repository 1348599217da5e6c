// Only one work-item runs at a time, so an atomic operation is a volatile load and a store. With checks, the host hears
// of it first, and of each fence.
import type { Builder, Operand } from '../../../ir/builder.ts';
import type { Atomicity, Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { AtomicOperation, Flag, Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { rewriteFunction } from '../../../ir/rewrite.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { UPDATES } from '../../../passes/intrinsics/atomic-operations.ts';
import { scopeAndSemanticsOf } from '../../../passes/intrinsics/atomics.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { callHost, checkedPointer } from '../host-calls.ts';
import { AtomicEffect } from '../machine.ts';

const ATOMIC = opcodeSet(Opcode.Load, Opcode.Store, Opcode.Fence, Opcode.CmpXchg, Opcode.AtomicRmw, Opcode.Spirv);

interface Context {
  readonly builder: Builder;
  readonly checks: boolean;
  /** Whether anything uses the instruction's result. */
  readonly isUsed: boolean;
}

/** SPIR-V's instructions that LLVM has an operation for, with the operand if it is implied. */
const OPERATIONS = new Map<Op, readonly [AtomicOperation, number?]>([
  ...Object.entries(UPDATES).flatMap(([operation, { instruction }]): [Op, [AtomicOperation]][] =>
    instruction ? [[instruction, [Number(operation)]]] : [],
  ),
  [Op.AtomicIIncrement, [AtomicOperation.Add, 1]],
  [Op.AtomicIDecrement, [AtomicOperation.Sub, 1]],
]);

class AtomicLowering {
  readonly #builder: Builder;
  readonly #ordering: readonly Operand[];
  readonly #checks: boolean;
  readonly #isUsed: boolean;

  /** `ordering` is the scope and the memory semantics. */
  constructor({ builder, checks, isUsed }: Context, ordering: readonly Operand[]) {
    this.#builder = builder;
    this.#ordering = ordering;
    this.#checks = checks;
    this.#isUsed = isUsed;
  }

  fence(): null {
    if (this.#checks) callHost(this.#builder, 'fence', this.#builder.types.void, this.#ordering);
    return null;
  }

  load(pointer: Value, type: Type): Value {
    return this.#read(this.#checked(pointer, type, AtomicEffect.Reads), type);
  }

  store(pointer: Value, value: Value): null {
    this.#builder.store(value, this.#checked(pointer, value.type, AtomicEffect.Writes));
    return null;
  }

  /** These two give what memory held. */
  update(pointer: Value, operation: AtomicOperation, operand: Value): Value {
    return this.#change(pointer, operand.type, (old) => UPDATES[operation].compute(this.#builder, old, operand));
  }

  compareExchange(pointer: Value, expected: Value, desired: Value): Value {
    const builder = this.#builder;
    excuseGuesses(expected);
    return this.#change(pointer, desired.type, (old) =>
      builder.select(builder.compare(Predicate.Eq, old, expected), desired, old),
    );
  }

  #change(pointer: Value, type: Type, next: (old: Value) => Value): Value {
    const checked = this.#checked(pointer, type, AtomicEffect.Writes | (this.#isUsed ? AtomicEffect.Reads : 0));
    const old = this.#read(checked, type);
    this.#builder.store(next(old), checked);
    return old;
  }

  #read(pointer: Value, type: Type): Value {
    return Object.assign(this.#builder.load(type, pointer), { flags: Flag.Volatile });
  }

  #checked(pointer: Value, type: Type, effect: number): Value {
    if (!this.#checks) return pointer;
    const builder = this.#builder;
    const size = builder.module.layout.storeSizeOf(type);
    const address = callHost(builder, 'atomic', builder.types.i32, [pointer, size, effect, ...this.#ordering]);
    return checkedPointer(builder, pointer, address);
  }
}

/** A compare-exchange loop starts from a plain read, which may be stale without harm. As a volatile one it is no race. */
function excuseGuesses(expected: Value): void {
  const sources = new Set([expected]);
  for (const source of sources) {
    if (source.kind !== 'instruction') continue;
    if (source.op === Opcode.Load) source.flags |= Flag.Volatile;
    if (source.op === Opcode.Phi || source.op === Opcode.BitCast)
      for (const value of source.operands) sources.add(value);
  }
}

function lowerLlvmAtomic(instruction: Instruction, context: Context): Value | null {
  const { op, subop, type, operands } = instruction;
  const { builder } = context;
  const lowering = new AtomicLowering(context, scopeAndSemanticsOf(instruction.atomic as Atomicity, builder));
  if (op === Opcode.Fence) return lowering.fence();
  if (op === Opcode.Load) return lowering.load(operands[0], type);
  if (op === Opcode.Store) return lowering.store(operands[1], operands[0]);
  if (op === Opcode.AtomicRmw) return lowering.update(operands[0], subop, operands[1]);
  const old = lowering.compareExchange(operands[0], operands[1], operands[2]);
  return builder.compose(type, [old, builder.compare(Predicate.Eq, old, operands[1])]);
}

function lowerSpirvAtomic(instruction: Instruction, context: Context): Value | null | undefined {
  const { subop, type, operands } = instruction;
  const { builder } = context;
  const { constants } = builder;
  if (subop === Op.MemoryBarrier) return new AtomicLowering(context, operands).fence();
  const [pointer, scope, semantics, value] = operands;
  const lowering = new AtomicLowering(context, [scope, semantics]);
  switch (subop) {
    case Op.AtomicLoad:
      return lowering.load(pointer, type);
    case Op.AtomicStore:
      return lowering.store(pointer, value);
    case Op.AtomicFlagClear:
      return lowering.store(pointer, constants.i32(0));
    case Op.AtomicFlagTestAndSet:
      return builder.compare(Predicate.Ne, lowering.update(pointer, AtomicOperation.Xchg, constants.i32(1)), 0);
    case Op.AtomicCompareExchange:
    case Op.AtomicCompareExchangeWeak:
      return lowering.compareExchange(pointer, operands[5], operands[4]);
    default: {
      const [operation, implied] = OPERATIONS.get(subop) ?? [];
      if (operation === undefined) return undefined;
      return lowering.update(pointer, operation, implied ? constants.of(type, implied) : value);
    }
  }
}

export function lowerAtomics(module: Module, fn: IrFunction, checks: boolean): void {
  const used = new Set(fn.blocks.flatMap(({ instructions }) => instructions.flatMap(({ operands }) => operands)));
  rewriteFunction(
    module,
    fn,
    (instruction, builder) => {
      const context = { builder, checks, isUsed: used.has(instruction) };
      if (instruction.op === Opcode.Spirv) return lowerSpirvAtomic(instruction, context);
      return instruction.atomic && lowerLlvmAtomic(instruction, context);
    },
    ATOMIC,
  );
}
