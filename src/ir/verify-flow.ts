// The rules that tie a function's instructions together: block shape, phi entries and dominance.
import { DominatorTree, filled, type Graph, transpose } from '../support/graph.ts';
import { numberBlocks, withoutRepeats } from './cfg.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction } from './module.ts';
import { isTerminator, Opcode } from './opcode.ts';
import { unsupported } from './problem.ts';
import type { Value } from './value.ts';
import { demand } from './verify-operation.ts';

/** Composites and expressions are not interned. */
function mayBeEqual(a: Value, b: Value): boolean {
  return a === b || (a.kind === b.kind && (a.kind === 'composite' || a.kind === 'expression'));
}

/** Numbers the function's blocks and instructions. Its checks throw Unsupported. */
export class FlowChecker {
  private readonly fn: IrFunction;
  /** By block: the id of its first instruction; then the number of instructions. */
  private readonly starts: number[] = [];
  private graph: Graph | undefined = undefined;
  private predecessors: number[][] | undefined = undefined;
  private dominators: DominatorTree | undefined = undefined;
  /** By block: the last phi that had an entry from it, and that entry's position. */
  private lastPhi: number[] = [];
  private lastEntry: number[] = [];

  constructor(fn: IrFunction) {
    this.fn = fn;
    let count = 0;
    for (const block of fn.blocks) {
      block.id = this.starts.push(count) - 1;
      for (const instruction of block.instructions) instruction.id = count++;
      demand(count > this.starts[block.id] && isTerminator(block.terminator.op), 'a block has no terminator');
    }
    this.starts.push(count);
  }

  checkTerminator(terminator: Instruction, block: Block): void {
    demand(terminator === block.terminator, 'a terminator must come last in its block');
    for (const target of terminator.targets) {
      this.checkTarget(target);
      demand(target.id !== 0, 'nothing may branch to the entry block');
    }
  }

  checkPhi(phi: Instruction, block: Block): void {
    const { id, operands, targets } = phi;
    const index = id - this.starts[block.id];
    demand(index === 0 || block.instructions[index - 1].op === Opcode.Phi, 'a phi must come first in its block');
    demand(block.id !== 0, 'the entry block cannot have a phi');
    const predecessors = (this.predecessors ?? this.findPredecessors())[block.id];
    const { lastPhi, lastEntry } = this;
    let sources = 0;
    for (let entry = 0; entry < targets.length; entry++) {
      const from = targets[entry];
      const value = operands[entry];
      this.checkTarget(from);
      if (lastPhi[from.id] !== id) sources++;
      else demand(mayBeEqual(operands[lastEntry[from.id]], value), 'the phi has two values for one block');
      lastPhi[from.id] = id;
      lastEntry[from.id] = entry;
      if (value.kind === 'instruction') this.checkUse(value, from, this.starts[from.id + 1]);
    }
    for (const from of predecessors) demand(lastPhi[from] === id, 'the phi lacks a value for a predecessor');
    demand(sources === predecessors.length, 'the phi names a block that is not a predecessor');
  }

  /** For a use in `block` by the instruction with the id `place`. */
  checkUse(definition: Instruction, block: Block, place: number): void {
    const { id } = definition;
    const start = this.starts[block.id];
    if (id < start || id >= place || block.instructions[id - start] !== definition) this.checkFarUse(definition, block);
  }

  private checkTarget(target: Block): void {
    demand(this.fn.blocks[target.id] === target, 'the block belongs to no function');
  }

  private successors(): Graph {
    this.graph ??= numberBlocks(this.fn);
    return this.graph;
  }

  /** Each is listed once. */
  private findPredecessors(): number[][] {
    this.predecessors = transpose(this.successors()).map(withoutRepeats);
    this.lastPhi = filled(this.starts.length, -1);
    this.lastEntry = filled(this.starts.length, -1);
    return this.predecessors;
  }

  private blockOf(id: number): number {
    let low = 0;
    for (let high = this.starts.length - 2; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= id) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private checkFarUse(definition: Instruction, block: Block): void {
    const { id } = definition;
    const home = this.blockOf(id);
    if (this.fn.blocks[home].instructions[id - this.starts[home]] !== definition) {
      unsupported('an operand is no value of this function');
    }
    if (home === 0 && block.id !== 0) return;
    this.dominators ??= new DominatorTree(this.successors(), 0, this.predecessors);
    // Code that cannot be reached is dropped before any pass sees it.
    if (!this.dominators.reaches(block.id) || (home !== block.id && this.dominators.dominates(home, block.id))) return;
    unsupported(`${definition.name ? `'%${definition.name}'` : 'an operand'} is not defined on every path to this use`);
  }
}
