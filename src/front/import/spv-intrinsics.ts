// The `llvm.spv.…` intrinsics that clang makes of `__builtin_spirv_…` in a kernel. A shader's are the Vulkan back end's.

import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import { BuiltIn, MemorySemantics, Op, Scope, StorageClass } from '../../spirv/enums.generated.ts';
import { storageSemantics } from '../builtins/memory-model.ts';
import type { Lowering } from './call.ts';
import { lowerBuiltInCall } from './work-items.ts';

/** With the result for a dimension past the third. */
const VARIABLES: ReadonlyMap<string, readonly [BuiltIn, number]> = new Map([
  ['thread.id', [BuiltIn.GlobalInvocationId, 0]],
  ['group.id', [BuiltIn.WorkgroupId, 0]],
  ['thread.id.in.group', [BuiltIn.LocalInvocationId, 0]],
  ['flattened.thread.id.in.group', [BuiltIn.LocalInvocationIndex, 0]],
  ['global.offset', [BuiltIn.GlobalOffset, 0]],
  ['global.size', [BuiltIn.GlobalSize, 1]],
  ['workgroup.size', [BuiltIn.WorkgroupSize, 1]],
  ['num.workgroups', [BuiltIn.NumWorkgroups, 1]],
  ['subgroup.size', [BuiltIn.SubgroupSize, 0]],
  ['subgroup.max.size', [BuiltIn.SubgroupMaxSize, 0]],
  ['num.subgroups', [BuiltIn.NumSubgroups, 0]],
  ['subgroup.id', [BuiltIn.SubgroupId, 0]],
  ['subgroup.local.invocation.id', [BuiltIn.SubgroupLocalInvocationId, 0]],
]);

const STORAGE_CLASSES: Readonly<Record<number, StorageClass>> = {
  [AddressSpace.Private]: StorageClass.Function,
  [AddressSpace.Global]: StorageClass.CrossWorkgroup,
  [AddressSpace.Local]: StorageClass.Workgroup,
};

const GROUP_SEMANTICS = MemorySemantics.SequentiallyConsistent | storageSemantics(AddressSpace.Local);

const OPERATIONS: ReadonlyMap<string, Lowering> = new Map<string, Lowering>([
  [
    'group.memory.barrier.with.group.sync',
    (call) => call.core(Op.ControlBarrier, call.type, [Scope.Workgroup, Scope.Workgroup, GROUP_SEMANTICS]),
  ],
  [
    'generic.cast.to.ptr.explicit',
    (call) => {
      const storage = STORAGE_CLASSES[addressSpaceOf(call.type)] ?? call.refuse('its result has the wrong type');
      return call.core(Op.GenericCastToPtrExplicit, call.type, [call.arg(0, 'pointer'), storage]);
    },
  ],
]);

export function spvIntrinsicLowering(symbol: string): Lowering | undefined {
  const name = /^llvm\.spv\.(.*?)(\.[ip]\d+)*$/.exec(symbol)?.[1] ?? '';
  const variable = VARIABLES.get(name);
  if (!variable) return OPERATIONS.get(name);
  return (call) => lowerBuiltInCall(call, variable[0], call.args[0] && call.arg(0, 'integer'), variable[1]);
}
