// What the accesses on the way to an instruction say of memory, so that a load need not read it again.
import type { Addresses, Extent } from '../../analysis/addresses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';

/** How many accesses a load looks back over. */
const MAX_STEPS = 24;

/** The latest access, and those before it. Blocks that follow one block share its history. */
export interface History {
  readonly extent: Extent;
  readonly value: Value;
  readonly isStore: boolean;
  readonly earlier: History | undefined;
}

/** Requires a plain access. A load that is redundant gets its replacement. */
export function afterAccess(
  addresses: Addresses,
  history: History | undefined,
  access: Instruction,
): History | undefined {
  const extent = addresses.extentOf(access);
  if (access.op === Opcode.Store) return { extent, value: access.operands[0], isStore: true, earlier: history };
  for (let past = history, step = 0; past && step < MAX_STEPS; past = past.earlier, step++) {
    if (past.extent.line === extent.line && past.extent.offset === extent.offset && past.value.type === access.type) {
      access.replacement = past.value;
      return history;
    }
    if (past.isStore && addresses.mayOverlap(past.extent, extent)) break;
  }
  return { extent, value: access, isStore: false, earlier: history };
}
