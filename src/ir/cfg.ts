// A function's control-flow graph.
import { DominatorTree, type Graph, reversePostorder } from '../support/graph.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction } from './module.ts';
import { Opcode } from './opcode.ts';

/** Sets each block's id to its index, and gives the successors by id. */
export function numberBlocks(fn: IrFunction): Graph {
  fn.blocks.forEach((block, index) => {
    block.id = index;
  });
  return fn.blocks.map((block) => block.successors.map((successor) => successor.id));
}

export function phisOf(block: Block): Instruction[] {
  return block.instructions.slice(
    0,
    block.instructions.findIndex((instruction) => instruction.op !== Opcode.Phi),
  );
}

/** By block id, which this sets. A predecessor is listed once, however many edges it has. */
export function predecessorsOf(fn: IrFunction): Block[][] {
  const successors = numberBlocks(fn);
  const predecessors = fn.blocks.map((): Block[] => []);
  for (const block of fn.blocks) {
    for (const successor of successors[block.id]) {
      if (predecessors[successor].at(-1) !== block) predecessors[successor].push(block);
    }
  }
  return predecessors;
}

/** Over block ids, which this sets. */
export function dominatorsOf(fn: IrFunction): DominatorTree {
  return new DominatorTree(numberBlocks(fn));
}

/**
 * Puts the blocks in reverse postorder with their ids set, drops those that cannot be reached, and leaves each phi
 * one entry for each predecessor. Passes require this form; one that removes edges calls it again.
 */
export function orderBlocks(fn: IrFunction): void {
  if (fn.isDeclaration) return;
  const blocks = fn.blocks;
  const order = reversePostorder(numberBlocks(fn));
  for (const block of blocks) block.id = -1;
  fn.blocks = order.map((id) => blocks[id]);
  const predecessors = predecessorsOf(fn);
  // Holds the number of the phi that still wants an entry from each block.
  const wantedBy = new Int32Array(fn.blocks.length);
  let phiNumber = 0;
  for (const block of fn.blocks) {
    for (const phi of phisOf(block)) {
      phiNumber++;
      for (const predecessor of predecessors[block.id]) wantedBy[predecessor.id] = phiNumber;
      const kept = phi.targets.map((from) => {
        if (fn.blocks[from.id] !== from || wantedBy[from.id] !== phiNumber) return false;
        wantedBy[from.id] = 0;
        return true;
      });
      if (!kept.includes(false)) continue;
      phi.operands = phi.operands.filter((_, index) => kept[index]);
      phi.targets = phi.targets.filter((_, index) => kept[index]);
    }
  }
}
