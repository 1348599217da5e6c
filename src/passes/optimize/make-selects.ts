// Computes both arms of a short branch, and selects. Unoptimized code branches for every `?:` and `&&`, and a driver
// that cannot see a warp come together after one takes a slow way through the next warp operation.
import { Effect, effectsOf } from '../../analysis/effects.ts';
import { Builder } from '../../ir/builder.ts';
import { FlowGraph, orderBlocks, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Graph } from '../../support/graph.ts';
import { decideBranch } from './copy-round.ts';
import { simplify } from './simplify.ts';

/** In instructions, without the branch. */
const LONGEST_ARM = 4;
const MAX_SELECTS = 4;
const MAX_WAYS = 16;
/** A round takes one level of nested branches. */
const MAX_ROUNDS = 3;

const OTHER_CHEAP = [Opcode.ICmp, Opcode.FCmp, Opcode.Select, Opcode.FNeg];

function isCheap(instruction: Instruction): boolean {
  const { op } = instruction;
  const isSimple = isCast(op) || OTHER_CHEAP.includes(op) || (isBinary(op) && op !== Opcode.FDiv && op !== Opcode.FRem);
  return isSimple && effectsOf(instruction) === Effect.None;
}

function isShortArm({ id, instructions, terminator }: Block, predecessors: Graph): boolean {
  const isShort = instructions.length <= LONGEST_ARM + 1 && terminator.op === Opcode.Br;
  return isShort && predecessors[id].length === 1 && instructions.slice(0, -1).every(isCheap);
}

/** Says whether it did. The arms are left unreachable. */
function flatten(builder: Builder, head: Block, predecessors: Graph): boolean {
  const { terminator } = head;
  if (terminator.op !== Opcode.CondBr || terminator.targets[0] === terminator.targets[1]) return false;
  // The block that each way leaves from: its arm, or the head where it has none.
  const ends = terminator.targets.map((target) => (isShortArm(target, predecessors) ? target : head));
  const [join, other] = ends.map((end, way) => (end === head ? terminator.targets[way] : end.successors[0]));
  if (join !== other || join.id <= head.id) return false;
  // A join of many ways is left alone, since its phis would be rebuilt for each.
  if (predecessors[join.id].length > MAX_WAYS) return false;
  const incoming = ({ operands, targets }: Instruction): Value[] => ends.map((end) => operands[targets.indexOf(end)]);
  const phis = phisOf(join);
  const chosen = phis.filter((phi) => new Set(incoming(phi)).size > 1);
  if (chosen.length > MAX_SELECTS || chosen.some(({ type }) => scalarBits(type) === 0)) return false;
  builder.origin = terminator;
  builder.insertAt(head, -1, () => {
    for (const end of ends)
      if (end !== head) head.instructions.push(...end.instructions.splice(0, end.instructions.length - 1));
    for (const phi of phis) {
      const [whenTrue, whenFalse] = incoming(phi);
      const value = builder.select(terminator.operands[0], whenTrue, whenFalse);
      phi.operands = [...phi.operands.filter((_, entry) => !ends.includes(phi.targets[entry])), value];
      phi.targets = [...phi.targets.filter((from) => !ends.includes(from)), head];
    }
  });
  decideBranch(head, join);
  return true;
}

export function makeSelects(module: Module, fn: IrFunction): void {
  for (let round = 0; round < MAX_ROUNDS && !fn.isOptimized; round++) {
    const { predecessors } = new FlowGraph(fn);
    const builder = new Builder(module, fn);
    // Last first, so that a chain of `&&` closes in one round.
    if (fn.blocks.toReversed().filter((block) => flatten(builder, block, predecessors)).length === 0) return;
    orderBlocks(fn);
    simplify(module, fn);
  }
}
