// The work-group and sub-group functions whose arguments are not just the instruction's operands.

import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Builtin } from '../builtins/table.ts';
import type { BuiltinCall } from './call.ts';

/** Two or three local ids become a vector. */
export function lowerBroadcast(call: BuiltinCall, { signed: op, constants: [scope] }: Builtin): Value {
  const { builder } = call;
  const first = call.arg(1, 'integer');
  const ids = call.args.slice(1);
  const id = ids.length === 1 ? first : builder.compose(builder.types.vector(first.type, ids.length), ids);
  return call.core(op, call.type, [scope, call.arg(0), id]);
}

export function lowerAsyncCopy(call: BuiltinCall, { signed: op, constants: [scope] }: Builtin): Value {
  const count = call.arg(2, 'integer');
  const stride = call.args.length === 4 ? [call.builder.constants.of(count.type, 1)] : [];
  return call.core(op, call.type, [scope, ...call.args.slice(0, 3), ...stride, ...call.args.slice(3)]);
}

/** One name serves buffers and images. */
export function lowerBlockAccess(call: BuiltinCall, { signed: op }: Builtin): Value {
  const onImage = op === Op.SubgroupBlockReadINTEL ? Op.SubgroupImageBlockReadINTEL : Op.SubgroupImageBlockWriteINTEL;
  return call.core(call.arg(0).type.kind === 'target' ? onImage : op, call.type, call.args);
}
