// PTX's read-only registers, such as `%tid.x` and `%clock`.
import type { Builder } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constant.ts';
import { GlobalVariable } from '../../../ir/module.ts';
import { AtomicOperation, Opcode, Ordering } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { WARP_SIZE } from '../../../ir/warp.ts';
import { BuiltIn, Capability, Op, Scope } from '../../../spirv/enums.generated.ts';
import { readBuiltIn } from '../../import/work-items.ts';
import { readWarpRegister } from '../warps.ts';
import type { Machine } from './operation.ts';

/** Each block is a cluster of its own. */
const BY_AXIS: ReadonlyMap<string, BuiltIn> = new Map([
  ['tid', BuiltIn.LocalInvocationId],
  // So that `blockIdx * blockDim + threadIdx` holds in a short last block too.
  ['ntid', BuiltIn.EnqueuedWorkgroupSize],
  ['ctaid', BuiltIn.WorkgroupId],
  ['nctaid', BuiltIn.NumWorkgroups],
  ['clusterid', BuiltIn.WorkgroupId],
  ['nclusterid', BuiltIn.NumWorkgroups],
]);

/** `%envreg` is zero as after any launch but a cooperative one. */
const CONSTANTS: readonly (readonly [name: RegExp, value: number])[] = [
  [/^warpsize$/, WARP_SIZE],
  [/^(cluster_ctaid\.[xyz]|cluster_ctarank|is_explicit_cluster|envreg\d+)$/, 0],
  [/^(cluster_nctaid\.[xyz]|cluster_nctarank)$/, 1],
];

/** What a block has set aside for the toolkit's cooperative groups. */
const RESERVED_SHARED_WORDS = 72;

function ownVariable({ module }: Builder, name: string, space: AddressSpace, initializer: Constant): GlobalVariable {
  const known = module.variables.find((variable) => variable.name === name);
  if (known) return known;
  const variable = new GlobalVariable(name, module.types.pointer(space), initializer.type);
  variable.linkage = 'internal';
  variable.initializer = initializer;
  variable.align = 8;
  module.variables.push(variable);
  return variable;
}

function reservedShared(builder: Builder): Value {
  const { types, constants } = builder;
  const contents = constants.undef(types.array(types.i32, RESERVED_SHARED_WORDS));
  return builder.cast(
    Opcode.PtrToInt,
    ownVariable(builder, '__volute_reserved', AddressSpace.Local, contents),
    types.i32,
  );
}

/** For a device without a clock: a count of all reads so far, which lets a loop that waits for a time end. */
function countRead(builder: Builder): Value {
  const { types, constants } = builder;
  const ticks = ownVariable(builder, '__volute_ticks', AddressSpace.Global, constants.i32(0));
  const count = builder.emit(Opcode.AtomicRmw, types.i32, [ticks, constants.i32(1)], AtomicOperation.Add);
  count.align = 4;
  count.atomic = { ordering: Ordering.Monotonic, failureOrdering: Ordering.Monotonic, scope: 'device' };
  return builder.resize(builder.add(count, 1), types.i64);
}

function readClock({ builder, environment }: Machine): Value {
  const { i32, i64 } = builder.types;
  const hasClock =
    environment.allowsCapability(Capability.ShaderClockKHR) && environment.allowsExtension('SPV_KHR_shader_clock');
  if (!hasClock) return countRead(builder);
  return builder.bitcast(builder.spirv(Op.ReadClockKHR, builder.types.vector(i32, 2), [Scope.Subgroup]), i64);
}

/** `name` is without its `%`. */
export function readSpecialRegister(machine: Machine, name: string): Value {
  const { builder } = machine;
  const { i32 } = builder.types;
  const [, stem, axis] = /^(\w+)\.([xyz])$/.exec(name) ?? [];
  const builtIn = BY_AXIS.get(stem);
  if (builtIn !== undefined)
    return builder.resize(builder.extract(readBuiltIn(builder, builtIn), 'xyz'.indexOf(axis)), i32);
  if (name === 'reserved_smem_offset_1') return reservedShared(builder);
  if (name === 'clock64') return readClock(machine);
  if (name === 'clock' || name === 'clock_hi') {
    return builder.resize(builder.lshr(readClock(machine), name === 'clock' ? 0 : 32), i32);
  }
  const constant = CONSTANTS.find(([pattern]) => pattern.test(name));
  if (constant) return builder.constants.i32(constant[1]);
  return readWarpRegister(builder, name) ?? unsupported(`the PTX register '%${name}' is not supported`);
}
