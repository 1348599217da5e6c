// The loops around each block.
import type { Graph } from '../support/graph.ts';
import { findLoops, type Loop } from './loops.ts';

export class LoopNest {
  /** Blocks and loops in the order in which lanes that run in step finish them: a loop comes after all that it holds. */
  readonly order: (number | Loop)[] = [];
  private readonly nests: (readonly Loop[])[] = [];

  constructor(graph: Graph) {
    this.enter(findLoops(graph), []);
  }

  /** The outermost first. */
  around(block: number): readonly Loop[] {
    return this.nests[block];
  }

  holds(loop: Loop, block: number): boolean {
    return this.nests[block].includes(loop);
  }

  blocksOf(loop: Loop): number[] {
    return loop.members.flatMap((member) => (typeof member === 'number' ? member : this.blocksOf(member)));
  }

  private enter({ members }: Loop, nest: readonly Loop[]): void {
    for (const member of members) {
      if (typeof member === 'number') this.nests[member] = nest;
      else this.enter(member, [...nest, member]);
      this.order.push(member);
    }
  }
}
