// `__spirv_…` calls that are not the grammar's instruction of that name, by what follows the prefix.
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { Op, OpenClStd } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from './call.ts';

function sigmoid(call: BuiltinCall): Value {
  const { builder } = call;
  const value = call.arg(0, 'float');
  const one = builder.constants.of(value.type, 1);
  const decay = call.extended(OpenClStd.exp, value.type, [builder.emit(Opcode.FNeg, value.type, [value])]);
  return builder.binary(Opcode.FDiv, one, builder.binary(Opcode.FAdd, one, decay));
}

/** Volute's pointers are typed, so an instruction for untyped ones becomes its typed twin. */
function typed(op: Op): Lowering {
  return (call) => call.core(op, call.type, call.args);
}

function prefetchBytes(call: BuiltinCall): Value {
  const prefetch = call.extended(OpenClStd.prefetch, call.type, [call.arg(0, 'pointer'), call.arg(1, 'integer')]);
  prefetch.elementType = call.builder.types.i8;
  return prefetch;
}

/** The fourth argument is the size of an element. */
function copyElements(call: BuiltinCall): Value {
  const { types } = call.builder;
  const size = call.arg(3);
  if (size.kind !== 'int' || ![1, 2, 4, 8, 16, 32, 64, 128].includes(size.signed))
    call.refuse('the size of an element must be that of an OpenCL type');
  const copy = call.builder.spirv(Op.GroupAsyncCopy, call.type, [...call.args.slice(0, 3), ...call.args.slice(4, 7)]);
  copy.elementType = size.signed <= 8 ? types.int(size.signed * 8) : types.vector(types.i64, size.signed / 8);
  return copy;
}

export const VENDOR_FUNCTIONS: ReadonlyMap<string, Lowering> = new Map<string, Lowering>([
  ['FSigmoidINTEL', sigmoid],
  // The emitter adds the message's type.
  ['AbortKHR', (call) => call.builder.spirv(Op.AbortKHR, call.type, [call.arg(Math.max(call.args.length - 1, 0))])],
  ['UntypedAccessChainKHR', typed(Op.AccessChain)],
  ['UntypedInBoundsAccessChainKHR', typed(Op.InBoundsAccessChain)],
  ['UntypedPtrAccessChainKHR', typed(Op.PtrAccessChain)],
  ['UntypedInBoundsPtrAccessChainKHR', typed(Op.InBoundsPtrAccessChain)],
  ['UntypedPrefetchKHR', prefetchBytes],
  ['UntypedGroupAsyncCopyKHR', copyElements],
]);
