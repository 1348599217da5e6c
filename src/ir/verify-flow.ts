// The rules that tie a function's instructions together: block shape, phi entries and dominance.
import { DominatorTree, type Graph, transpose } from '../support/graph.ts';
import { numberBlocks } from './cfg.ts';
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
  private readonly successors: Graph;
  /** By block: the id of its first instruction; then the number of instructions. */
  private readonly starts: number[] = [];
  private predecessors: number[][] | undefined = undefined;
  private dominators: DominatorTree | undefined = undefined;
  /** By block: the last phi that had an entry from it, and that entry's position. */
  private lastPhi: number[] = [];
  private lastEntry: number[] = [];

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.successors = numberBlocks(fn);
    let count = 0;
    for (const block of fn.blocks) {
      this.starts.push(count);
      for (const instruction of block.instructions) instruction.id = count++;
    }
    this.starts.push(count);
  }

  check(instruction: Instruction, block: Block): void {
    const { op, id, operands, targets } = instruction;
    const index = id - this.starts[block.id];
    demand(isTerminator(op) === (index === block.instructions.length - 1), 'a block must end in its only terminator');
    for (const target of targets) demand(this.fn.blocks[target.id] === target, 'the block belongs to no function');
    if (op === Opcode.Phi) {
      demand(index === 0 || block.instructions[index - 1].op === Opcode.Phi, 'a phi must come first in its block');
      this.checkPhi(instruction, block);
      return;
    }
    for (const target of targets) demand(target.id !== 0, 'nothing may branch to the entry block');
    for (const operand of operands) if (operand.kind === 'instruction') this.checkUse(operand, block, id);
  }

  private checkPhi(phi: Instruction, block: Block): void {
    if (!this.predecessors) {
      this.predecessors = transpose(this.successors).map((edges) => edges.filter((from, at) => from !== edges[at - 1]));
      this.lastPhi = this.starts.map(() => -1);
      this.lastEntry = this.starts.map(() => -1);
    }
    const { lastPhi, lastEntry } = this;
    const { id, operands, targets } = phi;
    let sources = 0;
    for (let entry = 0; entry < targets.length; entry++) {
      const from = targets[entry];
      const value = operands[entry];
      if (lastPhi[from.id] !== id) sources++;
      else demand(mayBeEqual(operands[lastEntry[from.id]], value), 'the phi has two values for one block');
      lastPhi[from.id] = id;
      lastEntry[from.id] = entry;
      if (value.kind === 'instruction') this.checkUse(value, from, this.starts[from.id + 1]);
    }
    demand(block.id !== 0, 'the entry block cannot have a phi');
    for (const from of this.predecessors[block.id])
      demand(lastPhi[from] === id, 'the phi lacks a value for a predecessor');
    demand(sources === this.predecessors[block.id].length, 'the phi names a block that is not a predecessor');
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

  /** For a use in `block` by the instruction with the id `place`. */
  private checkUse(definition: Instruction, block: Block, place: number): void {
    const { id } = definition;
    const start = this.starts[block.id];
    if (id >= start && id < place && block.instructions[id - start] === definition) return;
    const home = this.blockOf(id);
    if (this.fn.blocks[home].instructions[id - this.starts[home]] !== definition) {
      unsupported('an operand is no value of this function');
    }
    if (home === 0 && block.id !== 0) return;
    this.dominators ??= new DominatorTree(this.successors);
    // Code that cannot be reached is dropped before any pass sees it.
    if (!this.dominators.reaches(block.id) || (home !== block.id && this.dominators.dominates(home, block.id))) return;
    unsupported(`${definition.name ? `'%${definition.name}'` : 'an operand'} is not defined on every path to this use`);
  }
}
