// Constants that take instructions in LLVM: samplers, matrices, and spec constants that stay open.
import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import type { FunctionLifter } from './body.ts';
import { liftAsCall } from './builtin-calls.ts';
import { constituentsOf, specValueOf } from './constant-parts.ts';
import { callMangled, plain } from './signatures.ts';

function specConstant(step: FunctionLifter): Value {
  const { lifter, builder, id, type } = step;
  const specId = lifter.annotations.value(id, Decoration.SpecId);
  const value = lifter.constant(id);
  if (specId === undefined || specValueOf(lifter, id, type)) return value;
  return callMangled(step, '__spirv_SpecConstant', type, [plain(builder.constants.i32(specId)), plain(value)]);
}

/** A cooperative matrix has one constituent, which fills it. */
function composite(step: FunctionLifter): Value {
  const { lifter, builder, type } = step;
  const isNull = step.op === Op.ConstantNull && type.kind === 'target';
  const members = isNull
    ? type.types.map((element) => builder.constants.zero(element))
    : constituentsOf(lifter, step.at, type).map((id) => step.valueOf(id));
  if (type.kind !== 'target') return builder.compose(type, members);
  return callMangled(
    step,
    '__spirv_CompositeConstruct',
    type,
    members.map((member) => plain(member)),
  );
}

/** For the instruction in hand, which stands outside any function. */
export function materialize(step: FunctionLifter): Value {
  const { op } = step;
  if (op >= Op.SpecConstantTrue && op <= Op.SpecConstant) return specConstant(step);
  if (op === Op.SpecConstantOp) return step.liftConstant(step.at);
  if (op === Op.ConstantNull || /ConstantComposite/.test(instructionOf(op).name)) return composite(step);
  const value = instructionOf(op).name.startsWith('OpConstant') ? liftAsCall(step) : undefined;
  return value ?? unsupported(`%${step.id} is not a value`);
}
