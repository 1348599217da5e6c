// What the pointer operands of canonical instructions must point to.
import { isAtomic } from '../../analysis/accesses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { scalarOf, type Type, type TypeTable } from '../../ir/type.ts';
import { Op, OpClass, OpenClStd } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';

type Rule = (types: TypeTable, instruction: Instruction, operand: number) => Type | undefined;

const result: Rule = (_, { type }) => type;
const resultLane: Rule = (_, { type }) => scalarOf(type);
const exponents: Rule = (types, { type }) => types.shapedLike(type, types.i32);
const halves: Rule = (types) => types.f16;
const bytes: Rule = (types) => types.i8;
const words: Rule = (types) => types.i32;

const OPENCL_STD_RULES: Readonly<Partial<Record<OpenClStd, Rule>>> = {
  [OpenClStd.fract]: result,
  [OpenClStd.modf]: result,
  [OpenClStd.sincos]: result,
  [OpenClStd.frexp]: exponents,
  [OpenClStd.remquo]: exponents,
  [OpenClStd.lgamma_r]: exponents,
  [OpenClStd.vloadn]: resultLane,
  [OpenClStd.vstoren]: (_, { operands }) => scalarOf(operands[0].type),
  [OpenClStd.vload_half]: halves,
  [OpenClStd.vload_halfn]: halves,
  [OpenClStd.vloada_halfn]: halves,
  [OpenClStd.vstore_half]: halves,
  [OpenClStd.vstore_half_r]: halves,
  [OpenClStd.vstore_halfn]: halves,
  [OpenClStd.vstore_halfn_r]: halves,
  [OpenClStd.vstorea_halfn]: halves,
  [OpenClStd.vstorea_halfn_r]: halves,
  [OpenClStd.printf]: bytes,
  [OpenClStd.prefetch]: (types, { elementType }) => elementType ?? types.i8,
};

/** Operands 4 and 5 are events, and 7 the block's literal. */
const enqueueKernel: Rule = (types, _, operand) => {
  if (operand === 4 || operand === 5) return types.target('spirv.DeviceEvent');
  return operand === 7 ? types.i8 : undefined;
};

const CORE_RULES: Readonly<Partial<Record<Op, Rule>>> = {
  [Op.Load]: result,
  [Op.Store]: (_, { operands }, operand) => (operand === 0 ? operands[1].type : undefined),
  [Op.AtomicStore]: (_, { operands }) => operands[3]?.type,
  [Op.AtomicFlagTestAndSet]: words,
  [Op.AtomicFlagClear]: words,
  [Op.GroupWaitEvents]: (types) => types.target('spirv.Event'),
  [Op.EnqueueMarker]: (types) => types.target('spirv.DeviceEvent'),
  [Op.EnqueueKernel]: enqueueKernel,
  [Op.GetKernelNDrangeSubGroupCount]: (types, _, operand) => (operand === 0 ? undefined : types.i8),
  [Op.GetKernelNDrangeMaxSubGroupSize]: (types, _, operand) => (operand === 0 ? undefined : types.i8),
  [Op.GetKernelWorkGroupSize]: bytes,
  [Op.GetKernelPreferredWorkGroupSizeMultiple]: bytes,
  [Op.SubgroupBlockReadINTEL]: resultLane,
  [Op.SubgroupBlockWriteINTEL]: (_, { operands }) => operands[1] && scalarOf(operands[1].type),
  [Op.SubgroupBlockPrefetchINTEL]: bytes,
  [Op.RestoreMemoryINTEL]: bytes,
  [Op.GenericPtrMemSemantics]: bytes,
};

/** Undefined where any pointee will do. */
export function requiredPointee(types: TypeTable, instruction: Instruction, operand: number): Type | undefined {
  const { op, subop } = instruction;
  const rule = op === Opcode.OpenClStd ? OPENCL_STD_RULES[subop as OpenClStd] : CORE_RULES[subop as Op];
  if (rule) return rule(types, instruction, operand);
  return isAtomic(instruction) ? instruction.type : instruction.elementType;
}

const SAME_POINTEE: readonly Op[] = [Op.CopyMemory, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff, Op.GroupAsyncCopy];

/** Whether all pointer operands, and the result if it is one, must point to one type. */
export function sharesPointee({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && (SAME_POINTEE.includes(subop) || INSTRUCTIONS.get(subop)?.class === OpClass.Conversion);
}
