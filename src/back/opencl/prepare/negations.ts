// Intel's CPU driver takes a negated float for the same in all work-items, and so keeps only one across a barrier.
// It turns a subtraction from -0 and a flip of the sign bit into negations too, but leaves `copysign` alone.
import { Opcode, opcodeSet } from '../../../ir/opcode.ts';
import { type Rewrite, rewriteFunction, someInstruction } from '../../../ir/rewrite.ts';
import { bitsOf } from '../../../passes/intrinsics/float-fields.ts';
import { openClStd } from '../../../passes/intrinsics/intrinsic.ts';
import type { Pass } from '../../../pipeline/pass.ts';
import { Op, OpenClStd } from '../../../spirv/enums.generated.ts';

const NEGATIONS = opcodeSet(Opcode.FNeg);

const copyOppositeSign: Rewrite = ({ type, operands: [value] }, builder) =>
  openClStd(builder, OpenClStd.copysign, [value, builder.bitcast(builder.not(bitsOf(builder, value)), type)]);

export const disguiseNegations: Pass = {
  name: 'disguise-negations',
  requires: ['lower-intrinsics'],
  guarantees: 'For a CPU, no function with a barrier has an fneg.',
  start({ module, environment }) {
    if (environment.deviceType !== 'cpu') return undefined;
    return (fn) => {
      const hasBarrier = someInstruction(fn, ({ op, subop }) => op === Opcode.Spirv && subop === Op.ControlBarrier);
      if (hasBarrier) rewriteFunction(module, fn, copyOppositeSign, NEGATIONS);
    };
  },
};
