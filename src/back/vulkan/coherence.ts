// Which accesses other work-items must be able to see. The Vulkan memory model is told at each access, and GLSL's
// by the Coherent decoration on what is accessed. Without either, no barrier or atomic orders an access.
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Flag } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ShaderSpace } from '../../shader/shader-module.ts';
import { ImageOperands, MemorySemantics, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { VulkanFunctionEmitter as Emitter } from './emit-function.ts';

/** The memory semantics that order accesses to the address space. */
export function orderingOf(space: number): MemorySemantics {
  if (space === AddressSpace.Local) return MemorySemantics.WorkgroupMemory;
  return space === AddressSpace.Global || space === ShaderSpace.StorageBuffer ? MemorySemantics.UniformMemory : 0;
}

/** Whether the kernel may hand over what this load or store touches, or polls it. */
export function isShared({ orderedStorage }: Emitter, { flags }: Instruction, pointer: Value): boolean {
  const ordering = orderingOf(addressSpaceOf(pointer.type));
  return ordering !== 0 && (flags & Flag.Volatile || orderedStorage & ordering) !== 0;
}

/** `derived` is an element's pointer or a loaded image. */
function sourceOf(derived: Value): GlobalVariable | undefined {
  const source = derived.kind === 'instruction' ? derived.operands[0] : derived;
  return source.kind === 'variable' ? source : undefined;
}

function markSourceCoherent({ owner }: Emitter, derived: Value): void {
  const variable = sourceOf(derived);
  if (variable) owner.markCoherent(variable);
}

/** The pointer that a load or store goes through. */
export function accessedPointer(emitter: Emitter, access: Instruction, pointer: Value): Id {
  const { owner, body } = emitter;
  const id = emitter.id(pointer);
  const space = addressSpaceOf(pointer.type);
  // Local memory is coherent by itself.
  if (owner.program.hasMemoryModel || space === AddressSpace.Local || !isShared(emitter, access, pointer)) return id;
  if (space !== AddressSpace.Global) {
    markSourceCoherent(emitter, pointer);
    return id;
  }
  // An address has no variable, so the decoration goes on the one member of a struct at that address.
  const { elementType, operands } = pointer as Instruction;
  const holder = body.value(Op.ConvertUToPtr, owner.coherentPointerTo(elementType as Type), emitter.id(operands[0]));
  return body.value(Op.AccessChain, owner.pointerTo(elementType as Type, space), holder, owner.registry.u32(0));
}

/** Prepares a read or write of a storage image for its emission. */
export function shareTexel(emitter: Emitter, { subop, operands }: Instruction): void {
  const { owner } = emitter;
  const { module, program } = owner;
  const variable = sourceOf(operands[0]);
  if (variable) owner.storageImages.noteAccess(owner.variableId(variable), subop);
  if (!(emitter.orderedStorage & MemorySemantics.ImageMemory)) return;
  if (!program.hasMemoryModel) {
    markSourceCoherent(emitter, operands[0]);
    return;
  }
  const at = subop === Op.ImageWrite ? 3 : 2;
  const mask = operands[at];
  operands[at] = module.constants.i32((mask?.kind === 'int' ? mask.signed : 0) | ImageOperands.NonPrivateTexel);
}
