// A function's control-flow graph.
import { DominatorTree, filled, type Graph, reversePostorder, transpose } from '../support/graph.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction } from './module.ts';
import { Opcode } from './opcode.ts';

function successorIds({ successors }: Block): number[] {
  return successors.map(({ id }) => id);
}

/** Sets each block's id to its index, and gives the successors by id. */
export function numberBlocks(fn: IrFunction): Graph {
  const { blocks } = fn;
  for (let index = 0; index < blocks.length; index++) blocks[index].id = index;
  return blocks.map(successorIds);
}

export function phisOf(block: Block): Instruction[] {
  return block.instructions.slice(
    0,
    block.instructions.findIndex((instruction) => instruction.op !== Opcode.Phi),
  );
}

/** Of a sorted list. */
export function withoutRepeats(edges: number[]): number[] {
  const isRepeat = (from: number, at: number): boolean => at > 0 && from === edges[at - 1];
  return edges.length > 1 && edges.some(isRepeat) ? edges.filter((from, at) => !isRepeat(from, at)) : edges;
}

/** By block id, which this sets. A predecessor is listed once, however many edges it has. */
export function predecessorsOf(fn: IrFunction): Block[][] {
  const { blocks } = fn;
  return transpose(numberBlocks(fn)).map((edges) => withoutRepeats(edges).map((id) => blocks[id]));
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
  const { blocks } = fn;
  if (blocks.length === 0) return;
  const graph = numberBlocks(fn);
  const order = reversePostorder(graph);
  let predecessors: Graph | undefined;
  // Holds the number of the phi that still wants an entry from each block.
  let wantedBy: number[] = [];
  let phiNumber = 0;
  for (const id of order) {
    for (const phi of blocks[id].instructions) {
      if (phi.op !== Opcode.Phi) break;
      if (!predecessors) {
        predecessors = transpose(order.length < blocks.length ? edgesFrom(order, graph) : graph);
        wantedBy = filled(blocks.length, 0);
      }
      phiNumber++;
      for (const from of predecessors[id]) wantedBy[from] = phiNumber;
      keepWantedEntries(phi, blocks, wantedBy, phiNumber);
    }
  }
  for (const block of blocks) block.id = -1;
  fn.blocks = order.map((id, index) => {
    blocks[id].id = index;
    return blocks[id];
  });
}

function edgesFrom(nodes: readonly number[], graph: Graph): Graph {
  const kept = graph.map((): readonly number[] => []);
  for (const node of nodes) kept[node] = graph[node];
  return kept;
}

function keepWantedEntries(phi: Instruction, blocks: readonly Block[], wantedBy: number[], phiNumber: number): void {
  let dropped: Set<number> | undefined;
  for (let entry = 0; entry < phi.targets.length; entry++) {
    const from = phi.targets[entry];
    if (blocks[from.id] === from && wantedBy[from.id] === phiNumber) wantedBy[from.id] = 0;
    else dropped = (dropped ?? new Set<number>()).add(entry);
  }
  if (!dropped) return;
  phi.operands = phi.operands.filter((_, entry) => !dropped.has(entry));
  phi.targets = phi.targets.filter((_, entry) => !dropped.has(entry));
}
