// Scopes and memory semantics as Vulkan takes them. It has nothing beyond the device, and its memory model wants
// availability and visibility asked for. What is sequentially consistent has been made so by now.
import { isAtomic } from '../../analysis/accesses.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { CORE_INSTRUCTIONS, Opcode, Predicate } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';

const ACQUIRES = MemorySemantics.Acquire | MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
const RELEASES = MemorySemantics.Release | MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
const BUFFERS = MemorySemantics.CrossWorkgroupMemory | MemorySemantics.UniformMemory;
const KEPT_STORAGE = MemorySemantics.WorkgroupMemory | MemorySemantics.ImageMemory;

/** The flag instructions are Kernel-only; a flag is a word. */
export function lowerAtomicFlag({ subop, operands }: Instruction, builder: Builder): Value | null {
  const { types } = builder;
  if (subop === Op.AtomicFlagTestAndSet) {
    return builder.compare(Predicate.Ne, builder.spirv(Op.AtomicExchange, types.i32, [...operands, 1]), 0);
  }
  builder.spirv(Op.AtomicExchange, types.i32, [...operands, 0]);
  return null;
}

/** Semantics that are known only at run time count as the strongest. */
function bitsOf(semantics: Value): number {
  return semantics.kind === 'int' ? semantics.signed : MemorySemantics.AcquireRelease | BUFFERS | KEPT_STORAGE;
}

function semanticsFor(bits: number, op: Op, hasMemoryModel: boolean): number {
  const acquires = (bits & ACQUIRES) !== 0 && op !== Op.AtomicStore;
  const releases = (bits & RELEASES) !== 0 && op !== Op.AtomicLoad;
  if (!acquires && !releases) return MemorySemantics.Relaxed;
  const named = (bits & KEPT_STORAGE) | (bits & BUFFERS ? MemorySemantics.UniformMemory : 0);
  const storage = named || MemorySemantics.UniformMemory | MemorySemantics.WorkgroupMemory;
  const one = acquires ? MemorySemantics.Acquire : MemorySemantics.Release;
  const order = acquires && releases ? MemorySemantics.AcquireRelease : one;
  const flush = (acquires ? MemorySemantics.MakeVisible : 0) | (releases ? MemorySemantics.MakeAvailable : 0);
  return storage | order | (hasMemoryModel ? flush : 0);
}

function scopeFor(scope: Value, hasMemoryModel: boolean): Scope {
  const stated = scope.kind === 'int' ? scope.signed : Scope.Device;
  if (stated === Scope.Workgroup || stated === Scope.Subgroup) return stated;
  if (stated === Scope.Invocation) return Scope.Workgroup;
  return hasMemoryModel ? Scope.QueueFamily : Scope.Device;
}

export function adaptSynchronization({ module, hasMemoryModel }: ShaderModule, kernel: Kernel): void {
  const { constants } = module;
  const adapt = (instruction: Instruction): void => {
    const { op, subop, operands } = instruction;
    const isFence = op === Opcode.Spirv && subop === Op.MemoryBarrier;
    if (!isFence && !isAtomic(instruction) && !(op === Opcode.Spirv && subop === Op.ControlBarrier)) return;
    const at = isFence ? 0 : 1;
    let bits = bitsOf(operands[at + 1]);
    // Vulkan has no relaxed fence.
    if (isFence && !(bits & (ACQUIRES | RELEASES))) bits |= MemorySemantics.AcquireRelease;
    if (subop === Op.AtomicCompareExchange) {
      const onFailure = bitsOf(operands[3]) & ACQUIRES ? MemorySemantics.Acquire : 0;
      bits |= onFailure;
      operands[3] = constants.i32(semanticsFor((bits & ~ACQUIRES) | onFailure, Op.AtomicLoad, hasMemoryModel));
    }
    const semantics = semanticsFor(bits, subop, hasMemoryModel);
    operands[at] = constants.i32(scopeFor(operands[at], hasMemoryModel));
    operands[at + 1] = constants.i32(semantics);
    kernel.orderedStorage |= semantics;
  };
  forEachInstruction(kernel.fn, adapt, CORE_INSTRUCTIONS);
}
