// The instructions that several work-items must reach together.
import type { Instruction } from '../ir/instruction.ts';
import { Opcode } from '../ir/opcode.ts';
import { BuiltIn, Op, OpClass, Scope } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../spirv/grammar.ts';

/** The group whose work-items carry the instruction out together; undefined for one that needs no other work-item. */
export function executionScopeOf({ op, subop, operands: [scope] }: Instruction): Scope | undefined {
  if (op === Opcode.Warp) return Scope.Subgroup;
  const entry = op === Opcode.Spirv ? INSTRUCTIONS.get(subop) : undefined;
  if (!entry) return undefined;
  if (entry.name.startsWith('OpSubgroup') || entry.class === OpClass.NonUniform) return Scope.Subgroup;
  if (subop !== Op.ControlBarrier && !entry.name.startsWith('OpGroup')) return undefined;
  return scope?.kind === 'int' && scope.signed === Scope.Subgroup ? Scope.Subgroup : Scope.Workgroup;
}

export function isSubGroupVariable({ op, subop }: Instruction): boolean {
  const within = (first: BuiltIn, last: BuiltIn): boolean => op === Opcode.BuiltIn && subop >= first && subop <= last;
  return (
    within(BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId) ||
    within(BuiltIn.SubgroupEqMask, BuiltIn.SubgroupLtMask)
  );
}

/** Whether what the instruction does depends on how work-items are cut into sub-groups. */
export function concernsSubGroup(instruction: Instruction): boolean {
  return executionScopeOf(instruction) === Scope.Subgroup || isSubGroupVariable(instruction);
}

/** Whether it makes a cooperative matrix, which is spread over the lanes of a sub-group. */
export function makesMatrix({ type }: Instruction): boolean {
  return type.kind === 'target' && type.name === 'spirv.CooperativeMatrixKHR';
}

/** Whether it is a barrier, or a function, that the whole work-group must come to. */
export function concernsWorkGroup(instruction: Instruction): boolean {
  return executionScopeOf(instruction) === Scope.Workgroup;
}
