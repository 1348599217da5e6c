// The `llvm.nvvm.…` intrinsics that other GPUs have a counterpart for.
import { AtomicOperation, Opcode, Ordering } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, GroupOperation, Op, OpenClStd, Scope } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from '../import/call.ts';
import { lowerBuiltInCall } from '../import/work-items.ts';
import { binary, extended, libdeviceLowering, reciprocalOf, saturate } from './libdevice.ts';
import { lowerVprintf } from './printf.ts';
import { ALL_MEMORY, WARP_SIZE, warpLowering } from './warps.ts';

const REGISTERS: Readonly<Record<string, BuiltIn>> = {
  tid: BuiltIn.LocalInvocationId,
  ntid: BuiltIn.WorkgroupSize,
  ctaid: BuiltIn.WorkgroupId,
  nctaid: BuiltIn.NumWorkgroups,
};

/** Any barrier that the whole block takes part in, whichever its number. */
function barrier({ builder }: BuiltinCall): Value {
  return builder.spirv(Op.ControlBarrier, builder.types.void, [Scope.Workgroup, Scope.Workgroup, ALL_MEMORY]);
}

/** `__syncthreads_and` and its kin; the predicate comes last. */
function reducingBarrier(op: Op): Lowering {
  return (call) => {
    barrier(call);
    const predicate = call.toBool(call.arg(Math.max(call.args.length - 1, 0), 'integer'));
    if (op !== Op.GroupIAdd) return call.core(op, call.type, [Scope.Workgroup, predicate]);
    return call.core(op, call.type, [Scope.Workgroup, GroupOperation.Reduce, call.fromBool(predicate, call.type)]);
  };
}

function fence(scope: Scope): Lowering {
  return (call) => call.core(Op.MemoryBarrier, call.type, [scope, ALL_MEMORY]);
}

function atomic(operation: AtomicOperation): Lowering {
  return (call) => {
    const update = call.builder.emit(
      Opcode.AtomicRmw,
      call.type,
      [call.arg(0, 'pointer'), call.arg(1, 'number')],
      operation,
    );
    update.align = call.builder.module.layout.alignOf(call.type);
    update.atomic = { ordering: Ordering.Monotonic, failureOrdering: Ordering.Monotonic, scope: '' };
    return update;
  };
}

function cachedLoad(call: BuiltinCall): Value {
  const align = call.arg(1);
  return call.builder.load(call.type, call.arg(0, 'pointer'), (align.kind === 'int' && align.signed) || undefined);
}

function constant(value: number): Lowering {
  return (call) => call.builder.constants.of(call.resultType('integer'), value);
}

/** A pattern matches a whole name; `…` stands for the suffix of a float operation. */
const INTRINSICS: readonly (readonly [pattern: string, lower: Lowering])[] = [
  ['read.ptx.sreg.warpsize', constant(WARP_SIZE)],
  ['reflect', constant(0)],
  ['barrier0|barrier.n|bar(rier)?.sync|barrier.cta.sync(.aligned)?.all', barrier],
  ['barrier0.and|barrier.cta.red.and(.aligned)?.all', reducingBarrier(Op.GroupAll)],
  ['barrier0.or|barrier.cta.red.or(.aligned)?.all', reducingBarrier(Op.GroupAny)],
  ['barrier0.popc|barrier.cta.red.popc(.aligned)?.all', reducingBarrier(Op.GroupIAdd)],
  ['membar.cta', fence(Scope.Workgroup)],
  ['membar.gl', fence(Scope.Device)],
  ['membar.sys', fence(Scope.CrossDevice)],
  ['atomic.load.inc.32.*', atomic(AtomicOperation.UIncWrap)],
  ['atomic.load.dec.32.*', atomic(AtomicOperation.UDecWrap)],
  ['atomic.load.add.f.*', atomic(AtomicOperation.FAdd)],
  ['ld[gu].global.*', cachedLoad],
  ['mulhi.(i|ll)', extended(OpenClStd.s_mul_hi)],
  ['mulhi.u(i|ll)', extended(OpenClStd.u_mul_hi)],
  ['fabs…', extended(OpenClStd.fabs)],
  ['fmin…', extended(OpenClStd.fmin)],
  ['fmax…', extended(OpenClStd.fmax)],
  ['floor…', extended(OpenClStd.floor)],
  ['ceil…', extended(OpenClStd.ceil)],
  ['trunc…', extended(OpenClStd.trunc)],
  ['round…', extended(OpenClStd.rint)],
  ['saturate…', saturate],
  ['add.rn…', binary(Opcode.FAdd)],
  ['mul.rn…', binary(Opcode.FMul)],
  ['div.(rn|full|approx)…', binary(Opcode.FDiv)],
  ['rcp.(rn|approx)…', reciprocalOf((call) => call.arg(0, 'float'))],
  ['fma.rn…', extended(OpenClStd.fma)],
  ['sqrt(.rn|.approx)?…', extended(OpenClStd.sqrt)],
  ['rsqrt.approx…', extended(OpenClStd.rsqrt)],
  ['sin.approx…', extended(OpenClStd.native_sin)],
  ['cos.approx…', extended(OpenClStd.native_cos)],
  ['ex2.approx…', extended(OpenClStd.exp2)],
  ['lg2.approx…', extended(OpenClStd.log2)],
];

const FLOAT_SUFFIX = '(.ftz)?(.(f|d|f32|f64))?';
const NVVM_PREFIX = 'llvm.nvvm.';

const LIBDEVICE_NAMES: ReadonlyMap<string, string> = new Map([
  ['mul24.i', 'mul24'],
  ['mul24.ui', 'umul24'],
  ['sad.i', 'sad'],
  ['sad.ui', 'usad'],
  ['d2i.hi', 'double2hiint'],
  ['d2i.lo', 'double2loint'],
]);

const TYPE_NAMES: Readonly<Record<string, string>> = { i: 'int', ui: 'uint', f: 'float', d: 'double' };

/** For an intrinsic that libdevice has under another name: `f2ui.rm` is `float2uint_rd`. */
function libdeviceName(name: string): string | undefined {
  const conversion = /^(u?i|u?ll|f|d)2(u?i|u?ll|f|d)\.r([nzmp])(\.ftz)?$/.exec(name);
  if (!conversion) return LIBDEVICE_NAMES.get(name);
  const [from, to] = conversion.slice(1, 3).map((type) => TYPE_NAMES[type] ?? type);
  return `${from}2${to}_r${conversion[3].replace('m', 'd').replace('p', 'u')}`;
}

function intrinsicLowering(name: string): Lowering | undefined {
  const register = /^read\.ptx\.sreg\.(n?tid|n?ctaid)\.([xyz])$/.exec(name);
  if (register) {
    const lane = 'xyz'.indexOf(register[2]);
    return (call) => lowerBuiltInCall(call, REGISTERS[register[1]], call.builder.constants.i32(lane));
  }
  const listed = INTRINSICS.find(([pattern]) => new RegExp(`^(${pattern.replace('…', FLOAT_SUFFIX)})$`).test(name));
  const twin = libdeviceName(name);
  return listed?.[1] ?? (twin ? libdeviceLowering(twin) : warpLowering(name));
}

function refuseCall(call: BuiltinCall): never {
  return call.refuse('it is particular to NVIDIA, and SPIR-V has no counterpart');
}

export function nvptxLowering(name: string): Lowering | undefined {
  if (name.startsWith(NVVM_PREFIX)) return intrinsicLowering(name.slice(NVVM_PREFIX.length)) ?? refuseCall;
  if (name.startsWith('__nv_')) return libdeviceLowering(name.slice('__nv_'.length)) ?? refuseCall;
  if (name === '__nvvm_reflect') return constant(0);
  return name === 'vprintf' ? lowerVprintf : undefined;
}
