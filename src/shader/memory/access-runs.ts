// Finds the accesses in a block that lie on one line of a buffer, and that can all take place at once.
import { accessedType, isPlainAccess, isReadOnlyLoad } from '../../analysis/accesses.ts';
import type { Addresses, Extent, Line } from '../../analysis/addresses.ts';
import { Effect, effectsOf, mayChangeMemory } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, laneCount, scalarBits } from '../../ir/type.ts';

/** These bound the work for each access. */
const MAX_OPEN_RUNS = 16;
const MAX_OBSTACLES = 128;

export interface Member extends Extent {
  readonly access: Instruction;
  /** Counts from the place that the run moves towards. */
  readonly distance: number;
}

interface Run {
  readonly members: Member[];
  /** The accesses that a further member would have to pass. */
  readonly obstacles: Extent[];
}

/** A variable may yet become a table in private memory. */
export function isInBuffer({ memory, object }: Line): boolean {
  return memory === AddressSpace.Global && object.kind !== 'variable';
}

function isPowerOfTwo(number: number): boolean {
  return number > 0 && (number & (number - 1)) === 0;
}

function hasPlainLanes(access: Instruction): boolean {
  const type = accessedType(access);
  const bits = scalarBits(type);
  return bits >= 8 && bits <= 64 && isPowerOfTwo(bits) && isPowerOfTwo(laneCount(type));
}

/** A load may move up to any earlier member of its run, and a store down to any later one. */
export function runsIn({ instructions }: Block, op: Opcode.Load | Opcode.Store, addresses: Addresses): Member[][] {
  const runs: Member[][] = [];
  const open = new Map<Line, Run>();
  for (let distance = 0; distance < instructions.length; distance++) {
    const access = instructions[op === Opcode.Load ? distance : instructions.length - 1 - distance];
    if (open.size === 0 && access.op !== op) continue;
    if (!isPlainAccess(access)) {
      if (mayChangeMemory(access) || (op === Opcode.Store && effectsOf(access) & Effect.Reads)) open.clear();
      continue;
    }
    const extent = addresses.extentOf(access);
    const isReadOnly = isReadOnlyLoad(access);
    if (access.op === op && isInBuffer(extent.line) && hasPlainLanes(access)) {
      let run = open.get(extent.line);
      if (!run || (!isReadOnly && run.obstacles.some((obstacle) => addresses.mayOverlap(obstacle, extent)))) {
        run = { members: [], obstacles: [] };
        runs.push(run.members);
        if (open.size >= MAX_OPEN_RUNS) open.delete(open.keys().next().value as Line);
        open.set(extent.line, run);
      }
      run.members.push({ line: extent.line, offset: extent.offset, size: extent.size, access, distance });
    }
    if (access.op === Opcode.Load && (op === Opcode.Load || isReadOnly)) continue;
    for (const [line, { obstacles }] of open) if (obstacles.push(extent) > MAX_OBSTACLES) open.delete(line);
  }
  return runs;
}
