// Vulkan has no order stronger than acquire-release, under which a load may pass an earlier store. An update that
// acquires and releases synchronizes with the one before it, so accesses that are all such updates are sequentially
// consistent. Loads and stores become updates, and fences all update one word.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { GlobalVariable, type Module } from '../../ir/module.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';

const FENCE_WORD = 'volute.fences';

/** Semantics that are known only at run time count as the strongest. */
function isSequential(semantics: Value | undefined): boolean {
  return semantics?.kind !== 'int' || (semantics.signed & MemorySemantics.SequentiallyConsistent) !== 0;
}

function fenceWord(module: Module, space: AddressSpace): GlobalVariable {
  const { types, constants } = module;
  const name = `${FENCE_WORD}.${space}`;
  const known = module.variables.findLast((variable) => variable.name === name);
  if (known) return known;
  const word = new GlobalVariable(name, types.pointer(space), types.i32);
  word.linkage = 'internal';
  word.initializer = space === AddressSpace.Local ? constants.undef(types.i32) : constants.i32(0);
  module.variables.push(word);
  return word;
}

/** The fence itself then follows. */
function joinFenceOrder(fence: Instruction, builder: Builder): undefined {
  const [scope] = fence.operands;
  if (scope.kind === 'int' && scope.signed === Scope.Invocation) return;
  const isWithinGroup = scope.kind === 'int' && scope.signed >= Scope.Workgroup;
  const word = fenceWord(builder.module, isWithinGroup ? AddressSpace.Local : AddressSpace.Global);
  builder.append(fence.copy(fence.type, fence.operands.slice()));
  builder.spirv(Op.AtomicIAdd, builder.types.i32, [word, scope, MemorySemantics.Relaxed, 1]);
}

/** A rewrite of SPIR-V instructions, which leaves alone what is not sequentially consistent. */
export function orderSequentially(instruction: Instruction, builder: Builder): Value | null | undefined {
  const { subop, type, operands } = instruction;
  const readByUpdate = (semantics: Value): Value =>
    builder.spirv(Op.AtomicOr, type, [operands[0], operands[1], semantics, builder.constants.zero(type)]);
  switch (subop) {
    case Op.MemoryBarrier:
      return isSequential(operands[1]) ? joinFenceOrder(instruction, builder) : undefined;
    case Op.AtomicLoad:
      return isSequential(operands[2]) ? readByUpdate(operands[2]) : undefined;
    case Op.AtomicStore:
      if (!isSequential(operands[2])) return undefined;
      builder.spirv(Op.AtomicExchange, operands[3].type, operands);
      return null;
    case Op.AtomicCompareExchange:
    case Op.AtomicCompareExchangeWeak:
      // One that fails is only a load.
      if (isSequential(operands[3])) readByUpdate(operands[3]);
      return undefined;
    default:
      return undefined;
  }
}
