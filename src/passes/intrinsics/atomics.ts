// Atomic instructions become SPIR-V's, with scopes and semantics as OpenCL's builtins give them. What the target
// lacks is done by compare-exchange on the word that holds the value.
import type { Builder } from '../../ir/builder.ts';
import type { Atomicity, Instruction } from '../../ir/instruction.ts';
import { AtomicOperation, Opcode, Ordering, Predicate } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { type AtomicAccess, AtomicCell } from './atomic-cell.ts';
import { hasAtomic, UPDATES } from './atomic-operations.ts';

/** The names that front ends give scopes. Any other is taken as the widest, which is always safe. */
const SCOPES = new Map([
  ['singlethread', Scope.Invocation],
  ['work_item', Scope.Invocation],
  ['subgroup', Scope.Subgroup],
  ['sub_group', Scope.Subgroup],
  ['wavefront', Scope.Subgroup],
  ['workgroup', Scope.Workgroup],
  ['work_group', Scope.Workgroup],
  ['block', Scope.Workgroup],
  ['cluster', Scope.Device],
  ['device', Scope.Device],
  ['agent', Scope.Device],
]);

const ORDERINGS: Partial<Record<Ordering, MemorySemantics>> = {
  [Ordering.Acquire]: MemorySemantics.Acquire,
  [Ordering.Release]: MemorySemantics.Release,
  [Ordering.AcqRel]: MemorySemantics.AcquireRelease,
  [Ordering.SeqCst]: MemorySemantics.SequentiallyConsistent,
};

/** The instructions from builtins that take floats, and so may need the same treatment. */
const FLOAT_UPDATES = new Map([
  [Op.AtomicExchange, AtomicOperation.Xchg],
  [Op.AtomicFAddEXT, AtomicOperation.FAdd],
  [Op.AtomicFMinEXT, AtomicOperation.FMin],
  [Op.AtomicFMaxEXT, AtomicOperation.FMax],
]);

/** LLVM orders all memory, whichever the operation itself touches. */
function semanticsOf(builder: Builder, ordering: Ordering): Value {
  const order = ORDERINGS[ordering];
  const memory = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;
  return builder.constants.i32(order === undefined ? MemorySemantics.Relaxed : order | memory);
}

/** SPIR-V lets a failure be no stronger than a success. */
function successOrdering({ ordering, failureOrdering }: Atomicity): Ordering {
  if (ordering === Ordering.Release && failureOrdering === Ordering.Acquire) return Ordering.AcqRel;
  return Math.max(ordering, failureOrdering);
}

class AtomicLowering {
  private readonly builder: Builder;
  private readonly environment: TargetEnvironment;
  private readonly access: AtomicAccess;
  /** Drivers have no atomics on private memory; no other work-item can see it, so plain accesses serve. */
  private readonly isPrivate: boolean;

  constructor(builder: Builder, environment: TargetEnvironment, access: AtomicAccess) {
    this.builder = builder;
    this.environment = environment;
    this.access = access;
    this.isPrivate = addressSpaceOf(access.pointer.type) === AddressSpace.Private;
  }

  load(): Value {
    const { pointer, type, align } = this.access;
    return (
      this.native(Op.AtomicLoad, []) ?? (this.isPrivate ? this.builder.load(type, pointer, align) : this.cell().load())
    );
  }

  store(value: Value): null {
    if (this.native(Op.AtomicStore, [value])) return null;
    if (this.isPrivate) this.builder.store(value, this.access.pointer, this.access.align);
    else this.cell().store(value);
    return null;
  }

  update(operation: AtomicOperation, operand: Value): Value {
    const { builder } = this;
    if (
      operation === AtomicOperation.FSub &&
      hasAtomic(this.environment, Op.AtomicFAddEXT, operand.type, this.access.pointer)
    ) {
      return this.update(AtomicOperation.FAdd, builder.emit(Opcode.FNeg, operand.type, [operand]));
    }
    const { compute, instruction } = UPDATES[operation];
    const native = instruction && this.native(instruction, [operand]);
    if (native) return native;
    const next = (old: Value): Value => compute(builder, old, operand);
    if (this.isPrivate) return this.updatePrivate(next);
    return operation === AtomicOperation.Xchg ? this.cell().exchange(operand) : this.cell().update(next);
  }

  compareExchange(expected: Value, value: Value, onFailure: Value): Value[] {
    const { builder } = this;
    const isExpected = (old: Value): Value => builder.compare(Predicate.Eq, old, expected);
    const native = this.native(Op.AtomicCompareExchange, [onFailure, value, expected]);
    if (!native && !this.isPrivate) return this.cell().compareExchange(expected, value, onFailure);
    const old = native ?? this.updatePrivate((found) => builder.select(isExpected(found), value, found));
    return [old, isExpected(old)];
  }

  private native(op: Op, operands: readonly Value[]): Value | undefined {
    const { builder, environment } = this;
    const { pointer, type, scope, semantics } = this.access;
    if (this.isPrivate || !hasAtomic(environment, op, type, pointer)) return undefined;
    return builder.spirv(op, op === Op.AtomicStore ? builder.types.void : type, [
      pointer,
      scope,
      semantics,
      ...operands,
    ]);
  }

  private updatePrivate(next: (old: Value) => Value): Value {
    const { pointer, type, align } = this.access;
    const old = this.builder.load(type, pointer, align);
    this.builder.store(next(old), pointer, align);
    return old;
  }

  private cell(): AtomicCell {
    return new AtomicCell(this.builder, this.access);
  }
}

export function scopeAndSemanticsOf(atomic: Atomicity, builder: Builder): [Value, Value] {
  const scope = builder.constants.i32(SCOPES.get(atomic.scope.replace(/-one-as$/, '')) ?? Scope.CrossDevice);
  return [scope, semanticsOf(builder, successOrdering(atomic))];
}

/** Requires an instruction with `atomic` set. */
export function lowerAtomic(instruction: Instruction, builder: Builder, environment: TargetEnvironment): Value | null {
  const { op, operands, align } = instruction;
  const atomic = instruction.atomic as Atomicity;
  const [scope, semantics] = scopeAndSemanticsOf(atomic, builder);
  if (op === Opcode.Fence) return builder.spirv(Op.MemoryBarrier, builder.types.void, [scope, semantics]);
  const [pointer, value] = op === Opcode.Store ? operands.toReversed() : operands;
  const type = value?.type ?? instruction.type;
  const lowering = new AtomicLowering(builder, environment, { pointer, type, align, scope, semantics });
  if (op === Opcode.Load) return lowering.load();
  if (op === Opcode.Store) return lowering.store(value);
  if (op === Opcode.AtomicRmw) return lowering.update(instruction.subop, value);
  const onFailure = semanticsOf(builder, atomic.failureOrdering);
  return builder.compose(instruction.type, lowering.compareExchange(value, operands[2], onFailure));
}

/** Whether a canonical SPIR-V instruction is an atomic one that the target lacks for its type. */
export function isMissingAtomic({ subop, type, operands }: Instruction, environment: TargetEnvironment): boolean {
  if (subop !== Op.AtomicLoad && subop !== Op.AtomicStore && !FLOAT_UPDATES.has(subop)) return false;
  const isWellFormed = operands.length === (subop === Op.AtomicLoad ? 3 : 4) && operands[0].type.kind === 'pointer';
  return isWellFormed && !hasAtomic(environment, subop, operands[3]?.type ?? type, operands[0]);
}

export function lowerMissingAtomic(
  { subop, type: result, operands: [pointer, scope, semantics, value] }: Instruction,
  builder: Builder,
  environment: TargetEnvironment,
): Value | null {
  const type = value?.type ?? result;
  const align = builder.module.layout.alignOf(type);
  const lowering = new AtomicLowering(builder, environment, { pointer, type, align, scope, semantics });
  const operation = FLOAT_UPDATES.get(subop);
  if (operation !== undefined) return lowering.update(operation, value);
  return subop === Op.AtomicLoad ? lowering.load() : lowering.store(value);
}
