// Intrinsics that compute nothing, or whose answer is known at compile time.
import { isConstant } from '../../ir/constant.ts';
import { Opcode } from '../../ir/opcode.ts';
import { isBool } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { hasStandardWidth, type Intrinsic, type IntrinsicCall, type IntrinsicTable, immediate } from './intrinsic.ts';

const dropped: Intrinsic = ['-:*', () => null];
const token: Intrinsic = ['?:', () => null];
const firstArgument: Intrinsic = ['0:?*', ({ args }) => args[0]];
const nullPointer: Intrinsic = ['P:*', ({ builder, type }) => builder.constants.zero(type)];

function constant(value: number): Intrinsic {
  return ['I:*', ({ builder, type }) => builder.constants.of(type, value)];
}

/** The instruction of an extension that the user allowed; else `otherwise`. */
function ifAllowed(capability: Capability, op: Op, count: number, [signature, otherwise]: Intrinsic): Intrinsic {
  return [
    signature,
    (call) => {
      const { builder, environment, type, args } = call;
      const hasLegalType = type.kind !== 'int' || isBool(type) || hasStandardWidth(type);
      const isAllowed = environment.runsKernels && environment.allowsCapability(capability);
      return isAllowed && hasLegalType ? builder.spirv(op, type, args.slice(0, count)) : otherwise(call);
    },
  ];
}

/** As an offset from the pointer, so that it stays known what the result points into. */
function maskPointer({ builder, type, args: [pointers, masks] }: IntrinsicCall): Value {
  return builder.mapLanes(type, [pointers, masks], ([pointer, mask]) => {
    const cleared = builder.and(builder.cast(Opcode.PtrToInt, pointer, mask.type), builder.not(mask));
    return builder.offsetPointer(pointer, builder.sub(builder.constants.zero(mask.type), cleared));
  });
}

function isManifestConstant(value: Value): boolean {
  if (value.kind === 'composite') return value.elements.every(isManifestConstant);
  if (value.kind === 'expression') return value.operands.every(isManifestConstant);
  return isConstant(value) && !('linkage' in value);
}

const expect = ifAllowed(Capability.ExpectAssumeKHR, Op.ExpectKHR, 2, ['i:==*', firstArgument[1]]);

export const HINT_INTRINSICS: IntrinsicTable = {
  assume: ifAllowed(Capability.ExpectAssumeKHR, Op.AssumeTrueKHR, 1, ['-:B', dropped[1]]),
  expect,
  'expect.with.probability': expect,
  'arithmetic.fence': ifAllowed(Capability.ArithmeticFenceEXT, Op.ArithmeticFenceEXT, 1, firstArgument),
  stacksave: ifAllowed(Capability.VariableLengthArrayINTEL, Op.SaveMemoryINTEL, 0, nullPointer),
  stackrestore: ifAllowed(Capability.VariableLengthArrayINTEL, Op.RestoreMemoryINTEL, 1, ['-:P', dropped[1]]),
  ptrmask: ['p:=i', maskPointer],
  'is.constant': ['B:?', ({ builder, args }) => builder.constants.bool(isManifestConstant(args[0]))],
  // "Unknown" is always a right answer: 0 for a lower bound, all ones for an upper one.
  objectsize: ['I:PC*', ({ builder, type, args }) => builder.constants.of(type, immediate(args[1]) ? 0 : -1)],
  annotation: firstArgument,
  'ptr.annotation': firstArgument,
  'ssa.copy': firstArgument,
  'launder.invariant.group': firstArgument,
  'strip.invariant.group': firstArgument,
  'threadlocal.address': firstArgument,
  'preserve.static.offset': firstArgument,
  'invariant.start': nullPointer,
  returnaddress: nullPointer,
  frameaddress: nullPointer,
  'allow.runtime.check': constant(1),
  'allow.ubsan.check': constant(1),
  'widenable.condition': constant(1),
  vscale: constant(1),
  // To nearest.
  'get.rounding': constant(1),
  'flt.rounds': constant(1),
  // The Language Reference's answer for a target without the counter.
  readcyclecounter: constant(0),
  readsteadycounter: constant(0),
  // Only operand bundles use the tokens, and readers drop those.
  'convergence.entry': token,
  'convergence.anchor': token,
  'convergence.loop': token,
  'lifetime.start': dropped,
  'lifetime.end': dropped,
  'invariant.end': dropped,
  'var.annotation': dropped,
  'codeview.annotation': dropped,
  'noalias.scope.decl': dropped,
  'dbg.declare': dropped,
  'dbg.value': dropped,
  'dbg.assign': dropped,
  'dbg.addr': dropped,
  'dbg.label': dropped,
  'fake.use': dropped,
  'reloc.none': dropped,
  'instrprof.increment': dropped,
  'instrprof.increment.step': dropped,
  'instrprof.value.profile': dropped,
  debugtrap: dropped,
  donothing: dropped,
  sideeffect: dropped,
  prefetch: dropped,
  pseudoprobe: dropped,
  pcmarker: dropped,
};
