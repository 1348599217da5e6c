// What a kernel is told from outside: built-in values, and constants that are set when its pipeline is made.
import type { Constant } from '../../ir/constant.ts';
import { unsupported } from '../../ir/problem.ts';
import { BuiltIn, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { call, type Expression, infix, named, part, unsigned } from './expression.ts';
import type { FunctionWriter, Write } from './function-writer.ts';
import { subGroupInput, subGroupMask } from './sub-groups.ts';

const PARAMETERS: Readonly<Partial<Record<BuiltIn, string>>> = {
  [BuiltIn.GlobalInvocationId]: 'global_invocation_id',
  [BuiltIn.LocalInvocationId]: 'local_invocation_id',
  [BuiltIn.LocalInvocationIndex]: 'local_invocation_index',
  [BuiltIn.NumWorkgroups]: 'num_workgroups',
  [BuiltIn.WorkgroupId]: 'workgroup_id',
};

export function workGroupSize({ owner, kernel }: FunctionWriter): Expression[] {
  return (
    kernel?.workGroupSize?.map(unsigned) ?? owner.program.workGroupSizeSpecIds.map((id) => named(owner.abiOverride(id)))
  );
}

/** Like a constant, an override would make WGSL refuse an operation that overflows. */
function boundSize(writer: FunctionWriter): Expression {
  return writer.bind(call('vec3u', ...workGroupSize(writer)), 'workgroup_size', 'var');
}

function subGroupCount(writer: FunctionWriter): Expression {
  const size = boundSize(writer);
  const volume = ['.x', '.y', '.z']
    .map((axis) => part(size, axis))
    .reduce((product, side) => infix(product, '*', side));
  return infix(infix(infix(volume, '-', unsigned(1)), '/', subGroupInput(writer, 'subgroup_size')), '+', unsigned(1));
}

export const writeBuiltIn: Write = (writer, { subop, type }) => {
  const parameter = PARAMETERS[subop as BuiltIn];
  if (parameter) return writer.input(parameter, writer.owner.typeName(type));
  switch (subop) {
    case BuiltIn.WorkgroupSize:
      return boundSize(writer);
    case BuiltIn.SubgroupSize:
      return subGroupInput(writer, 'subgroup_size');
    case BuiltIn.SubgroupLocalInvocationId:
      return subGroupInput(writer, 'subgroup_invocation_id');
    case BuiltIn.SubgroupId:
      return infix(writer.input('local_invocation_index', 'u32'), '/', subGroupInput(writer, 'subgroup_size'));
    case BuiltIn.NumSubgroups:
      return subGroupCount(writer);
    default:
      return subGroupMask(writer, subop) ?? unsupported(`WGSL has no ${enumerants(OperandKind.BuiltIn).nameOf(subop)}`);
  }
};

const writeOverride: Write = (writer, { subop, operands, decorations, name }) => {
  const { owner } = writer;
  const id = decorations?.[0].operands[0];
  if (typeof id !== 'number') return unsupported('WGSL has no specialization constant of this type');
  const initial = (operands[0] as Constant | undefined) ?? owner.module.constants.bool(subop === Op.SpecConstantTrue);
  return writer.bind(
    named(owner.program.isAbiSpecId(id) ? owner.abiOverride(id) : owner.override(id, name, initial)),
    '',
    'var',
  );
};

export const OVERRIDE_WRITERS: Readonly<Partial<Record<Op, Write>>> = {
  [Op.SpecConstant]: writeOverride,
  [Op.SpecConstantTrue]: writeOverride,
  [Op.SpecConstantFalse]: writeOverride,
};
