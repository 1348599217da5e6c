// Replaces the canonical instructions that need the kernel's surroundings, and that Vulkan lacks, by ones that it
// has. Requires an inlined kernel with its arguments described. Pure functions are left to the math library.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, opcodeSet, Predicate } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, OpenClStd } from '../../spirv/enums.generated.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { comparePointers, lowerCheckedCast, lowerPointerCast, lowerPointerSemantics } from './generic-pointers.ts';
import { Images } from './images.ts';
import { lowerPrintf } from './printf.ts';
import { Prologue } from './prologue.ts';
import { orderSequentially } from './sequential-consistency.ts';
import { lowerSubGroupFunction } from './sub-groups.ts';
import { lowerAtomicFlag } from './synchronization.ts';
import { buildBarrier, isWorkGroupFunction, lowerAsyncCopy, WorkGroupFunctions } from './work-groups.ts';
import { lowerWorkItem } from './work-items.ts';

const BUILTINS = opcodeSet(Opcode.BuiltIn, Opcode.OpenClStd, Opcode.Spirv);

const drop: Rewrite = () => null;

const REWRITES: Partial<Record<Op, Rewrite>> = {
  [Op.AtomicFlagTestAndSet]: lowerAtomicFlag,
  [Op.AtomicFlagClear]: lowerAtomicFlag,
  [Op.AtomicCompareExchangeWeak]: ({ type, operands }, builder) =>
    builder.spirv(Op.AtomicCompareExchange, type, operands),
  [Op.GenericCastToPtrExplicit]: lowerCheckedCast,
  [Op.GenericCastToPtr]: lowerPointerCast,
  [Op.PtrCastToGeneric]: lowerPointerCast,
  [Op.GenericPtrMemSemantics]: lowerPointerSemantics,
  [Op.PtrEqual]: comparePointers(Predicate.Eq),
  [Op.PtrNotEqual]: comparePointers(Predicate.Ne),
  [Op.LifetimeStart]: drop,
  [Op.LifetimeStop]: drop,
  [Op.GroupWaitEvents]: (_, builder) => {
    buildBarrier(builder, MemorySemantics.WorkgroupMemory | MemorySemantics.UniformMemory);
    return null;
  },
};

export function lowerBuiltins(program: ShaderModule, kernel: Kernel): void {
  const prologue = new Prologue(program.module, kernel.fn);
  const images = new Images(program, kernel, prologue);
  const workGroup = new WorkGroupFunctions(program, kernel);
  const workItems: { read: Instruction; value: Value }[] = [];
  const lower: Rewrite = (instruction, builder) => {
    const { op, subop } = instruction;
    if (op === Opcode.BuiltIn) {
      const known = workItems.find(({ read }) => read.subop === subop && read.type === instruction.type);
      if (known) return known.value;
      const value = lowerWorkItem(instruction, prologue.builder, kernel, program);
      workItems.push({ read: instruction, value });
      return value;
    }
    if (op === Opcode.OpenClStd && subop === OpenClStd.printf)
      return lowerPrintf(instruction, builder, kernel, program);
    if (op === Opcode.OpenClStd && subop === OpenClStd.prefetch) return null;
    if (op !== Opcode.Spirv) return undefined;
    const ordered = kernel.isShader ? undefined : orderSequentially(instruction, builder);
    if (ordered !== undefined) return ordered;
    if (subop in REWRITES) return REWRITES[subop as Op]?.(instruction, builder);
    if (subop === Op.GroupAsyncCopy) return lowerAsyncCopy(instruction, builder, kernel);
    if (isWorkGroupFunction(instruction)) return workGroup.lower(instruction, builder);
    const lowered = lowerSubGroupFunction(instruction, builder);
    return lowered !== undefined || kernel.isShader ? lowered : images.lower(instruction, builder);
  };
  rewriteFunction(program.module, kernel.fn, lower, BUILTINS);
  prologue.finish();
}
