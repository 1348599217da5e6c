// An instruction's flags and metadata as decorations. All are hints, left out where the target lacks them.

import type { Instruction } from '../../ir/instruction.ts';
import { Flag, isFloatBinary, Opcode } from '../../ir/opcode.ts';
import { Capability, Decoration, FPFastMathMode, OperandKind } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import type { OpenClFunctionEmitter } from './emit-function.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

const FAST_MATH: readonly (readonly [Flag, FPFastMathMode])[] = [
  [Flag.NoNaNs, FPFastMathMode.NotNaN],
  [Flag.NoInfs, FPFastMathMode.NotInf],
  [Flag.NoSignedZeros, FPFastMathMode.NSZ],
  [Flag.AllowReciprocal, FPFastMathMode.AllowRecip],
  [Flag.AllowContract, FPFastMathMode.AllowContract],
  [Flag.AllowReassociation, FPFastMathMode.AllowReassoc],
];

const FINE_GRAINED = FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc;

/** Which hints the target takes, asked once since the answer is wanted at every other instruction. */
export interface HintSupport {
  readonly wrapping: boolean;
  readonly fineFastMath: boolean;
  readonly floatControls2: boolean;
  readonly maxError: boolean;
}

export function hintSupportOf(emitter: OpenClModuleEmitter): HintSupport {
  return {
    wrapping: emitter.isFree(OperandKind.Decoration, Decoration.NoSignedWrap),
    fineFastMath: emitter.isFree(OperandKind.FPFastMathMode, FINE_GRAINED),
    floatControls2: emitter.isFree(OperandKind.Capability, Capability.FloatControls2),
    maxError: emitter.isFree(OperandKind.Decoration, Decoration.FPMaxErrorDecorationINTEL),
  };
}

function fastMathMode({ fineFastMath, floatControls2 }: HintSupport, flags: number): number {
  let mode = FAST_MATH.reduce((mask, [flag, bit]) => (flags & flag ? mask | bit : mask), 0);
  if (!fineFastMath) mode &= ~FINE_GRAINED;
  if ((flags & Flag.Fast) !== Flag.Fast) return mode;
  return mode | (floatControls2 ? FPFastMathMode.AllowTransform : FPFastMathMode.Fast);
}

function decorateFastMath(emitter: OpenClModuleEmitter, { op, flags }: Instruction, id: Id): void {
  const { needs, hints } = emitter;
  const isArithmetic = isFloatBinary(op);
  const sinceV16 = op === Opcode.FNeg || op === Opcode.FCmp || op === Opcode.OpenClStd;
  const mode = fastMathMode(hints, flags);
  if (mode === 0) return;
  if (!isArithmetic && !(sinceV16 && needs.version >= Version.V1_6)) {
    if (!hints.floatControls2 || op === Opcode.Spirv) return;
    needs.requireCapability(Capability.FloatControls2, 'fast math');
  }
  emitter.builder.decorate(id, Decoration.FPFastMathMode, mode);
}

function decorateAccuracy({ builder }: OpenClModuleEmitter, { metadata }: Instruction, id: Id): void {
  const ulps = metadata?.get('fpmath')?.operands[0];
  if (typeof ulps !== 'object' || ulps?.kind !== 'float' || ulps.type.bits !== 32) return;
  builder.decorate(id, Decoration.FPMaxErrorDecorationINTEL, Number(ulps.bits));
}

export function decorateInstruction({ owner, facts }: OpenClFunctionEmitter, instruction: Instruction, id: Id): void {
  const { op, flags } = instruction;
  if (!(flags & Flag.AllowContract)) {
    facts.multiplies ||= op === Opcode.FMul;
    facts.adds ||= op === Opcode.FAdd || op === Opcode.FSub;
  }
  // What the front end has stated in SPIR-V's own terms stands alone.
  if (instruction.decorations) return;
  if (flags & Flag.Fast) decorateFastMath(owner, instruction, id);
  if (owner.hints.wrapping && (op === Opcode.Add || op === Opcode.Sub || op === Opcode.Mul || op === Opcode.Shl)) {
    if (flags & Flag.NoSignedWrap) owner.builder.decorate(id, Decoration.NoSignedWrap);
    if (flags & Flag.NoUnsignedWrap) owner.builder.decorate(id, Decoration.NoUnsignedWrap);
  }
  if (owner.hints.maxError) decorateAccuracy(owner, instruction, id);
}
