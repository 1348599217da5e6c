// NVIDIA's driver takes a float that is rounded to a half and widened again for the float itself, whatever the
// execution modes say. So the half's bits first go through an integer operation that no driver can see to be idle.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { Prologue } from '../../shader/builtins/prologue.ts';
import { BuiltIn } from '../../spirv/enums.generated.ts';

const WIDENINGS = opcodeSet(Opcode.FPExt);
/** So that the search for a rounding takes no longer in a large function. */
const MOST_SOURCES = 32;

/** A driver may inline, so an argument or a call's result may be one too. It does not look into memory. */
function mayBeRounded(half: Value, isInKernel: boolean): boolean {
  const sources = new Set([half]);
  for (const source of sources) {
    if (source.kind === 'argument' && !isInKernel) return true;
    if (source.kind !== 'instruction' || source.op === Opcode.Load) continue;
    if (source.op === Opcode.FPTrunc || source.op === Opcode.Call || sources.size > MOST_SOURCES) return true;
    for (const operand of source.operands) sources.add(operand);
  }
  return false;
}

function hiddenZero(module: Module, fn: IrFunction): Value {
  const prologue = new Prologue(module, fn);
  const { builder } = prologue;
  const { types } = module;
  const groups = builder.emit(Opcode.BuiltIn, types.vector(types.i32, 3), [], BuiltIn.NumWorkgroups);
  const zero = builder.resize(builder.compare(Predicate.Eq, builder.extract(groups, 0), 0), types.i32);
  prologue.finish();
  return zero;
}

/** In a pair, since the target may lack 16-bit integers. */
function hidden(builder: Builder, half: Value, zero: Value): Value {
  const { types } = builder;
  const pair = types.vector(types.f16, 2);
  const bits = builder.bitcast(builder.splat(half, pair), types.i32);
  return builder.extract(builder.bitcast(builder.xor(bits, zero), pair), 0);
}

function keepRoundings(module: Module, fn: IrFunction): void {
  const widenings = new Set<Instruction>();
  const note = (widening: Instruction): void => {
    const [narrow] = widening.operands;
    if (scalarOf(narrow.type) === module.types.f16 && mayBeRounded(narrow, fn.isKernel)) widenings.add(widening);
  };
  forEachInstruction(fn, note, WIDENINGS);
  if (widenings.size === 0) return;
  const zero = hiddenZero(module, fn);
  const hide = (widening: Instruction, builder: Builder): undefined => {
    const { operands } = widening;
    if (widenings.has(widening))
      operands[0] = builder.mapLanes(operands[0].type, [operands[0]], ([lane]) => hidden(builder, lane, zero));
  };
  rewriteFunction(module, fn, hide, WIDENINGS);
}

export const keepHalfRoundings: Pass = {
  name: 'keep-half-roundings',
  requires: ['adapt-synchronization'],
  guarantees: "For a target that may be NVIDIA's, the driver cannot see that a half which is widened was a float.",
  start({ module, environment }) {
    const mayBeNvidia = environment.isNvidia || environment.vendor === 'unknown';
    return mayBeNvidia ? (fn) => keepRoundings(module, fn) : undefined;
  },
};
