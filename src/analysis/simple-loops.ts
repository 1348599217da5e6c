// The loops that have one way in and one way back, which are those that the optimizer works on.
import { FlowGraph, numberBlocks } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { numberValues } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';
import { filled } from '../support/arrays.ts';
import { findLoops, type Loop } from './loops.ts';

/** Deeper loops are left alone, which keeps the work in step with the input. */
const MAX_HEIGHT = 8;

export class SimpleLoop {
  readonly header: Block;
  /** The blocks that branch to the header, from outside and from inside. */
  readonly before: Block;
  readonly latch: Block;
  /** With those of inner loops, in the function's order. */
  readonly blocks: readonly Block[];
  /** Its blocks that branch out of it. */
  readonly exiting: readonly Block[];
  /** The simple loops directly inside it. */
  readonly inner: SimpleLoop[] = [];
  /** The loop directly around it, if that is simple. */
  outer: SimpleLoop | undefined = undefined;
  isInnermost = true;
  private readonly ids: ReadonlySet<number>;
  private readonly homes: number[];
  private readonly graph: FlowGraph;

  constructor(blocks: readonly Block[], before: Block, latch: Block, homes: number[], graph: FlowGraph) {
    this.graph = graph;
    this.header = blocks[0];
    this.before = before;
    this.latch = latch;
    this.blocks = blocks;
    this.homes = homes;
    this.ids = new Set(blocks.map(({ id }) => id));
    this.exiting = blocks.filter(({ successors }) => !successors.every((block) => this.holds(block)));
  }

  get size(): number {
    return this.blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
  }

  holds({ id }: Block): boolean {
    return this.ids.has(id);
  }

  defines(value: Value): value is Instruction {
    return value.kind === 'instruction' && this.ids.has(this.homes[value.id]);
  }

  /** For a pass that is about to move the instruction in front of the loop. */
  release({ id }: Instruction): void {
    this.homes[id] = this.before.id;
  }

  /** Whether every round that goes on to another passes the block. */
  repeats({ id }: Block): boolean {
    return this.graph.dominators.dominates(id, this.latch.id);
  }

  /** Whether the loop cannot be left without passing the block. */
  alwaysReaches(block: Block): boolean {
    return this.exiting.every(({ id }) => this.graph.dominators.dominates(block.id, id));
  }

  some(test: (instruction: Instruction) => boolean): boolean {
    return this.blocks.some(({ instructions }) => instructions.some(test));
  }

  /** What a phi of the header starts as. */
  initial({ operands, targets }: Instruction): Value {
    return operands[1 - targets.indexOf(this.latch)];
  }

  /** What a phi of the header is in the next round. */
  next({ operands, targets }: Instruction): Value {
    return operands[targets.indexOf(this.latch)];
  }
}

/** Blocks are in reverse postorder, so without an edge back there is no loop. */
function hasLoop(fn: IrFunction): boolean {
  numberBlocks(fn);
  return fn.blocks.some(({ id, successors }) => successors.some((target) => target.id <= id));
}

/** Requires `orderBlocks` form. Each loop comes after those inside it. If there is any, this numbers the values. */
export function simpleLoopsOf(fn: IrFunction): SimpleLoop[] {
  return hasLoop(fn) ? new LoopFinder(fn).all : [];
}

class LoopFinder {
  readonly all: SimpleLoop[] = [];
  private readonly graph: FlowGraph;
  /** By instruction id: its block's id. */
  private readonly homes: number[];
  private readonly fn: IrFunction;

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.graph = new FlowGraph(fn);
    this.homes = filled(numberValues(fn), -1);
    for (const { id, instructions } of fn.blocks)
      this.homes.fill(id, instructions[0].id, instructions[0].id + instructions.length);
    for (const member of findLoops(this.graph.successors).members) if (typeof member !== 'number') this.visit(member);
  }

  private visit({ entries, members }: Loop): { ids: number[]; height: number; simple?: SimpleLoop } {
    const inner = members.flatMap((member) => (typeof member === 'number' ? [] : [this.visit(member)]));
    const height = inner.reduce((most, each) => Math.max(most, each.height + 1), 1);
    if (height > MAX_HEIGHT) return { ids: [], height };
    const ids = [...members.filter((member) => typeof member === 'number'), ...inner.flatMap((each) => each.ids)];
    const sources = this.graph.predecessors[entries[0]];
    if (entries.length > 1 || sources.length !== 2) return { ids, height };
    const [before, latch] = sources.map((id) => this.fn.blocks[id]);
    const blocks = ids.sort((a, b) => a - b).map((id) => this.fn.blocks[id]);
    const simple = new SimpleLoop(blocks, before, latch, this.homes, this.graph);
    simple.isInnermost = height === 1;
    for (const child of inner.flatMap((each) => each.simple ?? [])) {
      child.outer = simple;
      simple.inner.push(child);
    }
    this.all.push(simple);
    return { ids, height, simple };
  }
}
