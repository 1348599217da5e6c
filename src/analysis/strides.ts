// How far an address moves in each round of a loop.
import { phisOf } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import { Flag, Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import { type Line, type Term, Widening } from './addresses.ts';
import type { SimpleLoop } from './simple-loops.ts';

/** What each round adds to a phi of the header, if that is a constant. */
function stepOf(phi: Instruction, next: Value): number | undefined {
  if (next.kind !== 'instruction' || next.operands[0] !== phi || next.operands[1]?.kind !== 'int') return undefined;
  if (next.op === Opcode.Add) return next.operands[1].signed;
  return next.op === Opcode.Sub ? -next.operands[1].signed : undefined;
}

/** A counter that may wrap would jump once it is widened. */
function stepOfTerm(loop: SimpleLoop, { value, widening, scale }: Term): number {
  if (!loop.defines(value)) return 0;
  const next = phisOf(loop.header).includes(value) ? loop.next(value) : undefined;
  const step = next && stepOf(value, next);
  if (!step || next.kind !== 'instruction') return Number.NaN;
  const staysUnsigned = next.flags & Flag.NoUnsignedWrap && step > 0;
  const isSteady = widening === Widening.Unsigned ? staysUnsigned : next.flags & Flag.NoSignedWrap;
  return widening === Widening.None || isSteady ? step * scale : Number.NaN;
}

/** In bytes, where that is a constant. Each term is then a counter of the loop, or is not changed by it. */
export function strideOf(loop: SimpleLoop, { base, terms }: Line): number | undefined {
  const stride = terms.reduce((sum, term) => sum + stepOfTerm(loop, term), 0);
  return Math.abs(stride) < 2 ** 31 && !loop.defines(base) ? stride : undefined;
}
