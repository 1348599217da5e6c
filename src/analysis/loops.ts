// Finds loops as nested strongly connected components, so irreducible ones too. A loop is minimal: code that
// only leads out of it is not part of it, and so runs after the invocations have come together again.
import { unsupported } from '../ir/problem.ts';
import { tabulated } from '../support/arrays.ts';
import { type Graph, stronglyConnectedComponents, transpose } from '../support/graph.ts';
import { LIMITS } from '../support/limits.ts';

/** The whole function counts as a loop that nothing enters again. */
export interface Loop {
  /** The blocks that are entered from outside. Several make the loop irreducible. */
  readonly entries: number[];
  /** The blocks outside that it branches to. */
  readonly exits: number[];
  /** Its own blocks and inner loops. Apart from edges to `entries`, they form no cycle, and are in flow order. */
  readonly members: (number | Loop)[];
}

function describeLoop(blocks: readonly number[], graph: Graph, predecessors: Graph): Loop {
  const inside = new Set(blocks);
  const exits = new Set<number>();
  const entries: number[] = [];
  for (const block of blocks) {
    for (const target of graph[block]) if (!inside.has(target)) exits.add(target);
    if (predecessors[block].some((from) => !inside.has(from))) entries.push(block);
  }
  return { entries, exits: [...exits], members: [] };
}

/** Blocks are in reverse postorder, so without an edge back there is no loop. */
function hasEdgeBack(graph: Graph): boolean {
  for (let block = 0; block < graph.length; block++) {
    for (let edge = 0; edge < graph[block].length; edge++) if (graph[block][edge] <= block) return true;
  }
  return false;
}

export function findLoops(graph: Graph): Loop {
  const everyBlock = tabulated(graph.length, (block) => block);
  if (!hasEdgeBack(graph)) return { entries: [0], exits: [], members: everyBlock };
  const predecessors = transpose(graph);
  const whole: Loop = { entries: [0], exits: [], members: [] };
  const work = [{ loop: whole, blocks: everyBlock, depth: 0 }];
  for (const { loop, blocks, depth } of work) {
    if (depth > LIMITS.nesting) unsupported(`loops are nested deeper than the limit of ${LIMITS.nesting}`);
    const indexOf = new Map(blocks.map((block, index) => [block, index]));
    for (const entry of loop.entries) indexOf.delete(entry);
    const body = blocks.map((block) => graph[block].map((to) => indexOf.get(to) ?? -1).filter((to) => to >= 0));
    for (const component of stronglyConnectedComponents(body).reverse()) {
      const [first] = component;
      if (component.length === 1 && !body[first].includes(first)) {
        loop.members.push(blocks[first]);
        continue;
      }
      const innerBlocks = component.map((index) => blocks[index]);
      const inner = describeLoop(innerBlocks, graph, predecessors);
      loop.members.push(inner);
      work.push({ loop: inner, blocks: innerBlocks, depth: depth + 1 });
    }
  }
  return whole;
}
