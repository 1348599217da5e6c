// Gives atomics and barriers only the scopes and orders that the target has. Requires atomics as SPIR-V instructions.
// A missing one becomes the next stronger, and an atomic that can have no order is put between fences.

import { isAtomic } from '../../../analysis/accesses.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { CORE_INSTRUCTIONS } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { type Rewrite, rewriteFunction } from '../../../ir/rewrite.ts';
import type { Value } from '../../../ir/value.ts';
import type { Pass } from '../../../pipeline/pass.ts';
import { Capability, MemorySemantics, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';
import { OPENCL_SYNCHRONIZATION } from '../../../target/features.ts';

const { Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent } = MemorySemantics;
const ORDERS = Acquire | Release | AcquireRelease | SequentiallyConsistent;
const ALL_MEMORY = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;

class SynchronizationRules {
  private readonly environment: TargetEnvironment;
  /** Later versions all have fences that acquire and release. */
  private readonly isVersion1: boolean;

  constructor(environment: TargetEnvironment) {
    this.environment = environment;
    this.isVersion1 = !environment.hasFeature('fence_order_acq_rel');
  }

  adapt(instruction: Instruction, builder: Builder): Value | null | undefined {
    const { subop, operands } = instruction;
    if (isAtomic(instruction)) return this.adaptAtomic(instruction, builder);
    if (subop !== Op.ControlBarrier && subop !== Op.MemoryBarrier) return undefined;
    const at = operands.length - 2;
    operands[at] = builder.constants.i32(this.fenceScope(this.scopeOf(operands[at])));
    const semantics = operands[at + 1];
    // The flags of a barrier may be known only at run time. It needs no order beyond acquiring and releasing.
    const order = this.fenceOrder(subop === Op.ControlBarrier ? AcquireRelease : this.orderOf(semantics, 'fence'));
    operands[at + 1] = builder.or(builder.and(semantics, ~ORDERS), order);
    return undefined;
  }

  private adaptAtomic(atomic: Instruction, builder: Builder): Value | null | undefined {
    const { subop, operands, type } = atomic;
    const scope = this.scopeOf(operands[1]);
    const order = this.orderOf(operands[2], 'atomic');
    operands[1] = builder.constants.i32(this.atomicScope(scope));
    if (order === Relaxed) return undefined;
    const isDirect = this.has(order === SequentiallyConsistent ? 'atomic_order_seq_cst' : 'atomic_order_acq_rel');
    const reachesScope = scope >= Scope.Workgroup || this.has('atomic_scope_device');
    if (isDirect && reachesScope) return undefined;
    const isComparison = subop === Op.AtomicCompareExchange || subop === Op.AtomicCompareExchangeWeak;
    operands.fill(builder.constants.i32(Relaxed), 2, isComparison ? 4 : 3);
    const fence = [this.fenceScope(scope), this.fenceOrder(order) | ALL_MEMORY];
    if (order !== Acquire) builder.spirv(Op.MemoryBarrier, builder.types.void, fence);
    const relaxed = builder.append(atomic.copy(type, operands));
    if (order !== Release) builder.spirv(Op.MemoryBarrier, builder.types.void, fence);
    return type.kind === 'void' ? null : relaxed;
  }

  /** What is known only at run time counts as the strongest that the target has. */
  private orderOf(semantics: Value, of: 'atomic' | 'fence'): number {
    if (semantics.kind === 'int') return semantics.signed & ORDERS;
    return this.has(`${of}_order_seq_cst`) ? SequentiallyConsistent : AcquireRelease;
  }

  private scopeOf(scope: Value): Scope {
    if (scope.kind === 'int') return scope.signed;
    return this.has('fence_scope_device') || this.has('atomic_scope_device') ? Scope.CrossDevice : Scope.Workgroup;
  }

  /** A device that shares no memory with others loses nothing at its own scope, which OpenCL 1's atomics have. */
  private atomicScope(scope: Scope): Scope {
    if (this.isVersion1) return Scope.Device;
    if (scope === Scope.CrossDevice && !this.has('atomic_scope_all_devices')) return Scope.Device;
    return scope === Scope.Invocation ? Scope.Workgroup : this.withinGroup(scope);
  }

  /** OpenCL 1.2 has one fence, which commits memory as `mem_fence` does. */
  private fenceScope(scope: Scope): Scope {
    if (this.isVersion1 || (scope === Scope.Invocation && !this.has('fence_scope_work_item'))) return Scope.Workgroup;
    if (scope > Scope.Device) return this.withinGroup(scope);
    if (scope === Scope.CrossDevice && this.has('fence_scope_all_devices')) return scope;
    return this.has('fence_scope_device') ? Scope.Device : this.refuse('ordering across work-groups', 'scope_device');
  }

  private fenceOrder(order: number): number {
    if (this.isVersion1) return SequentiallyConsistent;
    const isMissing = order === SequentiallyConsistent && !this.has('fence_order_seq_cst');
    return isMissing ? this.refuse('sequential consistency', 'order_seq_cst') : order;
  }

  private withinGroup(scope: Scope): Scope {
    return scope === Scope.Subgroup && !this.environment.allowsCapability(Capability.Groups) ? Scope.Workgroup : scope;
  }

  private has(feature: string): boolean {
    return this.environment.hasFeature(feature);
  }

  private refuse(what: string, feature: string): never {
    return unsupported(`${what} needs the feature fence_${feature}, ${this.environment.explainMissing({})}`);
  }
}

export const limitSynchronization: Pass = {
  name: 'limit-synchronization',
  requires: ['lower-intrinsics'],
  guarantees: 'Atomics and barriers have only the scopes and orders that the target has.',
  start({ module, environment }) {
    if (OPENCL_SYNCHRONIZATION.every((feature) => environment.hasFeature(feature))) return undefined;
    const rules = new SynchronizationRules(environment);
    const adapt: Rewrite = (instruction, builder) => rules.adapt(instruction, builder);
    return (fn) => rewriteFunction(module, fn, adapt, CORE_INSTRUCTIONS);
  },
};
