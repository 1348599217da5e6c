// Which values are the same for all the work-items of a group that compute them together, and which blocks they all
// reach together. What a group is, a work-group or a warp, lies in the `Inputs` that the analysis is given.
import { FlowGraph, phisOf } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import { DominatorTree, transpose } from '../support/graph.ts';
import { LoopNest } from './loop-nest.ts';
import type { Loop } from './loops.ts';

/** The values whose uniformity makes the instruction's result uniform; undefined if nothing does. */
export type Inputs = (instruction: Instruction) => readonly Value[] | undefined;

/** A branch at which work-items may go different ways. Blocks are given by id. */
export interface Divergence {
  readonly branch: number;
  /** Where they are together again; below zero if that is only outside the function. */
  readonly join: number;
  /** The blocks before that which they all reach, but each in its own round of a loop. */
  readonly reachedInTurn: readonly number[];
}

/** A block that only says that it is never reached is no way out. */
function leavesFunction({ instructions, terminator }: Block): boolean {
  return terminator.op === Opcode.Ret || (terminator.op === Opcode.Unreachable && instructions.length > 1);
}

/** By block id; below zero where the ways meet only outside the function. */
function postDominators(blocks: readonly Block[], graph: FlowGraph): number[] {
  const exits = blocks.filter(leavesFunction).map(({ id }) => id);
  const reversed = [exits, ...transpose(graph.successors)].map((edges) => edges.map((id) => id + 1));
  return new DominatorTree(reversed).parents.slice(1).map((parent) => parent - 1);
}

/** Requires `orderBlocks` form. */
export class Uniformity {
  readonly graph: FlowGraph;
  readonly loops: LoopNest;
  readonly divergences: Divergence[] = [];
  private readonly blocks: readonly Block[];
  private readonly inputs: Inputs;
  private readonly joins: readonly number[];
  private readonly homes = new Map<Value, number>();
  private readonly varying = new Set<Value>();
  private readonly apart = new Set<number>();
  /** Work-items leave these in different rounds, so what was uniform inside is not outside. */
  private readonly loopsLeftApart = new Set<Loop>();

  constructor(fn: IrFunction, inputs: Inputs) {
    this.blocks = fn.blocks;
    this.inputs = inputs;
    this.graph = new FlowGraph(fn);
    this.loops = new LoopNest(this.graph.successors);
    this.joins = postDominators(fn.blocks, this.graph);
    for (const { instructions, id } of fn.blocks) for (const each of instructions) this.homes.set(each, id);
    for (let known = -1; known < this.varying.size; ) {
      known = this.varying.size;
      for (const block of fn.blocks) this.visit(block);
    }
  }

  isUniform(value: Value): boolean {
    return !this.varying.has(value);
  }

  /** Whether the group's work-items reach the block all together or not at all. */
  isReachedTogether({ id }: Block): boolean {
    return !this.apart.has(id);
  }

  private visit(block: Block): void {
    for (const instruction of block.instructions) {
      const isBranch = instruction === block.terminator;
      if (this.varying.has(instruction) || (isBranch && block.successors.length < 2)) continue;
      const inputs = isBranch ? instruction.operands : this.inputs(instruction);
      if (inputs?.every((input) => this.isUniformAt(input, block.id))) continue;
      this.varying.add(instruction);
      if (isBranch) this.diverge(block.id);
    }
  }

  private isUniformAt(value: Value, user: number): boolean {
    const home = this.homes.get(value);
    if (home === undefined) return true;
    const { loops, loopsLeftApart } = this;
    return (
      this.isUniform(value) && !loops.around(home).some((loop) => loopsLeftApart.has(loop) && !loops.holds(loop, user))
    );
  }

  /** Work-items that come to a block in different rounds of a loop around it do not meet there. */
  private diverge(branch: number): void {
    let join = this.joins[branch];
    let region = this.reach(branch, join);
    const goesRound = (loop: Loop): boolean => loop.entries.some((entry) => region.has(entry));
    const reachedInTurn: number[] = [];
    while (join >= 0 && this.loops.around(join).some(goesRound)) {
      reachedInTurn.push(join);
      join = this.joins[join];
      region = this.reach(branch, join);
    }
    this.divergences.push({ branch, join, reachedInTurn });
    for (const loop of this.loops.around(branch).filter(goesRound)) this.loopsLeftApart.add(loop);
    for (const block of region) this.apart.add(block);
    for (const block of this.meetingPlaces(branch, region, join)) {
      for (const phi of phisOf(this.blocks[block])) this.varying.add(phi);
    }
  }

  private reach(branch: number, join: number): Set<number> {
    const { successors } = this.graph;
    const region = new Set(successors[branch].filter((block) => block !== join));
    for (const block of region) for (const next of successors[block]) if (next !== join) region.add(next);
    return region;
  }

  /** The blocks that two of the branch's edges lead to by separate paths: no one edge dominates them. */
  private meetingPlaces(branch: number, region: ReadonlySet<number>, join: number): number[] {
    const { successors } = this.graph;
    const ways = [...new Set(successors[branch])];
    const blocks = join < 0 ? [...region] : [...region, join];
    const nodes = new Map(blocks.map((block, index) => [block, 1 + ways.length + index]));
    const edgesTo = (targets: readonly number[]): number[] => targets.map((block) => nodes.get(block) as number);
    const { parents } = new DominatorTree([
      ways.map((_, index) => 1 + index),
      ...ways.map((way) => edgesTo([way])),
      ...blocks.map((block) => edgesTo(block === join || block === branch ? [] : successors[block])),
    ]);
    return blocks.filter((block) => parents[nodes.get(block) as number] === 0);
  }
}
