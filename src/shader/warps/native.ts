// Warp operations as the device's own sub-group instructions.

import { ALL_MEMORY } from '../../front/cuda/warps.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { WarpOperation } from '../../ir/warp.ts';
import { Op, Scope } from '../../spirv/enums.generated.ts';

export function lowerWarpOperation({ subop, type, operands }: Instruction, builder: Builder): Value {
  const [mask, value, lane] = operands;
  const masks = builder.types.vector(builder.types.i32, 4);
  const ballot = (test: Value): Value =>
    builder.extract(builder.spirv(Op.GroupNonUniformBallot, masks, [Scope.Subgroup, test]), 0);
  switch (subop) {
    case WarpOperation.ActiveMask:
      return ballot(builder.constants.bool(true));
    case WarpOperation.Sync:
      return builder.spirv(Op.ControlBarrier, type, [Scope.Subgroup, Scope.Subgroup, ALL_MEMORY]);
    case WarpOperation.Shuffle:
      return builder.spirv(Op.GroupNonUniformShuffle, type, [Scope.Subgroup, value, lane]);
    case WarpOperation.Ballot:
      return builder.and(ballot(value), mask);
    case WarpOperation.Any:
      return builder.compare(Predicate.Ne, builder.and(ballot(value), mask), 0);
    case WarpOperation.All:
      return builder.compare(Predicate.Eq, builder.and(ballot(builder.not(value)), mask), 0);
    default:
      return unsupported('a warp cannot match or reduce values on this target');
  }
}

const WARP_OPERATIONS = opcodeSet(Opcode.Warp);

export function lowerWarps(module: Module): void {
  module.eachFunction((fn) => rewriteFunction(module, fn, lowerWarpOperation, WARP_OPERATIONS));
}
