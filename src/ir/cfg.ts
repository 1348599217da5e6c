// A function's control-flow graph.
import { filled } from '../support/arrays.ts';
import { DepthFirstWalk, DominatorTree, type Graph, transpose } from '../support/graph.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction } from './module.ts';
import { Opcode } from './opcode.ts';

/** Sets each block's id to its index. */
export function numberBlocks({ blocks }: IrFunction): void {
  for (let index = 0; index < blocks.length; index++) blocks[index].id = index;
}

/** The graph over block ids, which this sets. Each part is worked out when it is first asked for. */
export class FlowGraph {
  readonly successors: Graph;
  private knownPredecessors: Graph | undefined = undefined;
  private knownWalk: DepthFirstWalk | undefined = undefined;
  private knownDominators: DominatorTree | undefined = undefined;

  constructor(fn: IrFunction) {
    numberBlocks(fn);
    const { blocks } = fn;
    const successors: number[][] = [];
    for (let from = 0; from < blocks.length; from++) {
      const { targets } = blocks[from].terminator;
      const ids = filled(targets.length, 0);
      for (let index = 0; index < targets.length; index++) ids[index] = targets[index].id;
      successors.push(ids);
    }
    this.successors = successors;
  }

  /** A predecessor is listed once, however many edges it has. */
  get predecessors(): Graph {
    this.knownPredecessors ??= transpose(this.successors);
    return this.knownPredecessors;
  }

  get walk(): DepthFirstWalk {
    this.knownWalk ??= new DepthFirstWalk(this.successors);
    return this.knownWalk;
  }

  get dominators(): DominatorTree {
    this.knownDominators ??= new DominatorTree(this.successors, this.predecessors, this.walk);
    return this.knownDominators;
  }
}

export function phisOf(block: Block): Instruction[] {
  let count = 0;
  while (block.instructions[count].op === Opcode.Phi) count++;
  return block.instructions.slice(0, count);
}

/** By block id, which this sets. */
export function predecessorsOf(fn: IrFunction): Block[][] {
  const { blocks } = fn;
  return new FlowGraph(fn).predecessors.map((edges) => edges.map((id) => blocks[id]));
}

/**
 * Puts the blocks in reverse postorder with their ids set, drops those that cannot be reached, and leaves each phi
 * one entry for each predecessor. Passes require this form; one that removes edges calls it again.
 */
export function orderBlocks(fn: IrFunction, graph = new FlowGraph(fn)): void {
  const { blocks } = fn;
  if (blocks.length === 0) return;
  const { reversePostorder: order, parents } = graph.walk;
  const ordered: Block[] = [];
  // Holds the number of the phi that still wants an entry from each block.
  const wantedBy = filled(blocks.length, 0);
  let phiNumber = 0;
  for (let place = 0; place < order.length; place++) {
    const block = blocks[order[place]];
    ordered.push(block);
    for (let index = 0; block.instructions[index].op === Opcode.Phi; index++) {
      const sources = graph.predecessors[block.id];
      phiNumber++;
      for (let edge = 0; edge < sources.length; edge++) {
        const isReached = sources[edge] === 0 || parents[sources[edge]] >= 0;
        if (isReached) wantedBy[sources[edge]] = phiNumber;
      }
      keepWantedEntries(block.instructions[index], blocks, wantedBy, phiNumber);
    }
  }
  for (let index = 0; index < blocks.length; index++) blocks[index].id = -1;
  fn.blocks = ordered;
  numberBlocks(fn);
}

function keepWantedEntries(phi: Instruction, blocks: readonly Block[], wantedBy: number[], phiNumber: number): void {
  const { operands, targets } = phi;
  let kept = 0;
  for (let entry = 0; entry < targets.length; entry++) {
    const from = targets[entry];
    if (blocks[from.id] !== from || wantedBy[from.id] !== phiNumber) {
      // Another phi may share them.
      if (kept === entry) [phi.operands, phi.targets] = [operands.slice(), targets.slice()];
      continue;
    }
    wantedBy[from.id] = 0;
    phi.operands[kept] = operands[entry];
    phi.targets[kept++] = from;
  }
  if (kept < targets.length) phi.operands.length = phi.targets.length = kept;
}
