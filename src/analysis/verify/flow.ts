// The rules that tie a function's instructions together: block shape, phi entries and dominance.

import { FlowGraph } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { isTerminator, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';
import { demand } from './operations.ts';

/** Composites and expressions are not interned. */
function mayBeEqual(a: Value, b: Value): boolean {
  return a === b || (a.kind === b.kind && (a.kind === 'composite' || a.kind === 'expression'));
}

/** Numbers the function's blocks and instructions. Its checks throw Unsupported. */
export class FlowChecker {
  readonly graph: FlowGraph;
  private readonly blocks: readonly Block[];
  /** By block: the id of its first instruction; then the number of instructions. */
  private readonly starts: number[];
  /** By instruction: the id of its block. */
  private readonly homes: number[];
  /** By block: the last phi that had an entry from it, and that entry's position. */
  private readonly lastPhi: number[];
  private readonly lastEntry: number[];

  constructor(fn: IrFunction) {
    const { blocks } = fn;
    const starts = filled(blocks.length + 1, 0);
    for (let id = 0; id < blocks.length; id++) {
      const { length } = blocks[id].instructions;
      demand(length > 0 && isTerminator(blocks[id].terminator.op), 'a block has no terminator');
      starts[id + 1] = starts[id] + length;
    }
    const homes = filled(starts[blocks.length], 0);
    for (let id = 0, count = 0; id < blocks.length; id++) {
      const { instructions } = blocks[id];
      for (let index = 0; index < instructions.length; index++) {
        instructions[index].id = count;
        homes[count++] = id;
      }
    }
    this.graph = new FlowGraph(fn);
    this.blocks = blocks;
    this.starts = starts;
    this.homes = homes;
    this.lastPhi = filled(blocks.length, -1);
    this.lastEntry = filled(blocks.length, -1);
  }

  checkTerminator(terminator: Instruction, block: Block): void {
    demand(terminator === block.terminator, 'a terminator must come last in its block');
    const { targets } = terminator;
    for (let index = 0; index < targets.length; index++) {
      this.checkTarget(targets[index]);
      demand(targets[index].id !== 0, 'nothing may branch to the entry block');
    }
  }

  checkPhi(phi: Instruction, block: Block): void {
    const { id, operands, targets } = phi;
    const { lastPhi, lastEntry, starts } = this;
    const index = id - starts[block.id];
    demand(index === 0 || block.instructions[index - 1].op === Opcode.Phi, 'a phi must come first in its block');
    demand(block.id !== 0, 'the entry block cannot have a phi');
    let sources = 0;
    for (let entry = 0; entry < targets.length; entry++) {
      const from = targets[entry];
      const value = operands[entry];
      this.checkTarget(from);
      if (lastPhi[from.id] !== id) sources++;
      else demand(mayBeEqual(operands[lastEntry[from.id]], value), 'the phi has two values for one block');
      lastPhi[from.id] = id;
      lastEntry[from.id] = entry;
      if (value.kind === 'instruction') this.checkUse(value, from.id, starts[from.id + 1]);
    }
    const predecessors = this.graph.predecessors[block.id];
    for (let edge = 0; edge < predecessors.length; edge++) {
      demand(lastPhi[predecessors[edge]] === id, 'the phi lacks a value for a predecessor');
    }
    demand(sources === predecessors.length, 'the phi names a block that is not a predecessor');
  }

  /** For a use in the block with the id `block`, by the instruction with the id `place`. */
  checkUse(definition: Instruction, block: number, place: number): void {
    const { id } = definition;
    const home = this.homes[id] ?? 0;
    const isOwn = this.blocks[home].instructions[id - this.starts[home]] === definition;
    demand(isOwn, 'an operand is no value of this function');
    if (home === block ? id >= place : home !== 0) this.checkDominance(definition, home, block);
  }

  private checkTarget(target: Block): void {
    demand(this.blocks[target.id] === target, 'the block belongs to no function');
  }

  private checkDominance({ name }: Instruction, home: number, block: number): void {
    const { dominators } = this.graph;
    // Code that cannot be reached is dropped before any pass sees it.
    if ((home !== block && dominators.dominates(home, block)) || !dominators.reaches(block)) return;
    unsupported(`${name ? `'%${name}'` : 'an operand'} is not defined on every path to this use`);
  }
}
