// The loops that have one way in and one way back, which are those that the optimizer works on.
import { FlowGraph } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { forEachInstruction, numberValues } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';
import { filled } from '../support/arrays.ts';
import { findLoops, hasEdgeBack, type Loop } from './loops.ts';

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
  private readonly homes: readonly number[];

  constructor(blocks: readonly Block[], before: Block, latch: Block, homes: readonly number[]) {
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

/** Requires `orderBlocks` form. It numbers the function's values, if it has a loop. */
export class SimpleLoops {
  /** Each comes after those inside it. */
  readonly all: SimpleLoop[] = [];
  readonly graph: FlowGraph;
  /** By instruction id: its block's id. A pass that moves an instruction keeps this up to date. */
  readonly homes: number[] = [];
  private readonly fn: IrFunction;

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.graph = new FlowGraph(fn);
    if (!hasEdgeBack(this.graph.successors)) return;
    this.homes = filled(numberValues(fn), -1);
    forEachInstruction(fn, (instruction, { id }) => {
      this.homes[instruction.id] = id;
    });
    for (const member of findLoops(this.graph.successors).members) if (typeof member !== 'number') this.visit(member);
  }

  /** Whether every round that goes on to another passes the block. */
  isInEveryRound({ latch }: SimpleLoop, { id }: Block): boolean {
    return this.graph.dominators.dominates(id, latch.id);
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
    const simple = new SimpleLoop(blocks, before, latch, this.homes);
    simple.isInnermost = height === 1;
    for (const child of inner.flatMap((each) => each.simple ?? [])) {
      child.outer = simple;
      simple.inner.push(child);
    }
    this.all.push(simple);
    return { ids, height, simple };
  }
}
