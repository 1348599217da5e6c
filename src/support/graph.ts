// Algorithms on directed graphs whose nodes are 0…n-1. They use explicit stacks, so depth is no limit.
import { filled } from './arrays.ts';

/** The successors of each node. */
export type Graph = readonly (readonly number[])[];

/** Takes a node's successors last first, so that reverse postorder keeps them in their written order. */
export class DepthFirstWalk {
  /** Of the nodes that the root reaches. */
  readonly preorder: number[];
  readonly reversePostorder: number[];
  /** By node; -1 for the root and for those that it does not reach. */
  readonly parents: number[];

  /** Node 0 is the root. */
  constructor(graph: Graph) {
    const remaining = filled(graph.length, -1);
    const parents = filled(graph.length, -1);
    const preorder = [0];
    const postorder: number[] = [];
    remaining[0] = graph[0].length;
    for (let node = 0; node >= 0; ) {
      if (remaining[node] === 0) {
        postorder.push(node);
        node = parents[node];
        continue;
      }
      const next = graph[node][--remaining[node]];
      if (remaining[next] >= 0) continue;
      remaining[next] = graph[next].length;
      parents[next] = node;
      preorder.push(next);
      node = next;
    }
    this.preorder = preorder;
    this.reversePostorder = postorder.reverse();
    this.parents = parents;
  }
}

/** The nodes that node 0 reaches. */
export function reversePostorder(graph: Graph): number[] {
  return new DepthFirstWalk(graph).reversePostorder;
}

/** The predecessors of each node in ascending order, each once however many edges it has. */
export function transpose(graph: Graph): number[][] {
  const counts = filled(graph.length, 0);
  const lastSource = filled(graph.length, -1);
  for (let node = 0; node < graph.length; node++) {
    const successors = graph[node];
    for (let index = 0; index < successors.length; index++) {
      if (lastSource[successors[index]] !== node) counts[successors[index]]++;
      lastSource[successors[index]] = node;
    }
  }
  const reversed: number[][] = [];
  for (let node = 0; node < graph.length; node++) reversed.push(filled(counts[node], -1));
  for (let node = graph.length - 1; node >= 0; node--) {
    const successors = graph[node];
    for (let index = 0; index < successors.length; index++) {
      const successor = successors[index];
      const sources = reversed[successor];
      const left = counts[successor];
      if (left === sources.length || sources[left] !== node) sources[--counts[successor]] = node;
    }
  }
  return reversed;
}

/** Semidominators with path compression, then common ancestors. */
function immediateDominators({ preorder, parents }: DepthFirstWalk, predecessors: Graph): number[] {
  const rank = filled(parents.length, -1);
  for (let index = 0; index < preorder.length; index++) rank[preorder[index]] = index;
  const semi = rank.slice();
  const lowest = rank.slice();
  const ancestors = parents.slice();
  const path = filled(parents.length, 0);
  for (let index = preorder.length - 1; index > 0; index--) {
    const node = preorder[index];
    const sources = predecessors[node];
    for (let position = 0; position < sources.length; position++) {
      const source = sources[position];
      if (rank[source] < 0) continue;
      let length = 0;
      for (let at = source; rank[at] > index && rank[ancestors[at]] > index; at = ancestors[at]) path[length++] = at;
      while (length > 0) {
        const at = path[--length];
        lowest[at] = Math.min(lowest[at], lowest[ancestors[at]]);
        ancestors[at] = ancestors[ancestors[at]];
      }
      semi[node] = Math.min(semi[node], lowest[source]);
    }
    lowest[node] = semi[node];
  }
  const dominators = parents.slice();
  for (let index = 1; index < preorder.length; index++) {
    const node = preorder[index];
    while (rank[dominators[node]] > semi[node]) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
}

export class DominatorTree {
  /** Each node's immediate dominator; -1 for the root and for nodes that it does not reach. */
  readonly parents: readonly number[];
  /** A node dominates those whose place is among the `size` from its own on. */
  private readonly places: number[];
  private readonly sizes: number[];
  private order: number[] | undefined = undefined;
  private childLists: number[][] | undefined = undefined;

  /** Node 0 is the root. */
  constructor(graph: Graph, predecessors: Graph = transpose(graph), walk = new DepthFirstWalk(graph)) {
    const { preorder } = walk;
    const parents = immediateDominators(walk, predecessors);
    const sizes = filled(graph.length, 1);
    const places = filled(graph.length, -1);
    // First the place among the dominator's descendants, then among all.
    for (let index = preorder.length - 1; index > 0; index--) {
      const node = preorder[index];
      places[node] = sizes[parents[node]];
      sizes[parents[node]] += sizes[node];
    }
    places[0] = 0;
    for (let index = 1; index < preorder.length; index++) places[preorder[index]] += places[parents[preorder[index]]];
    this.parents = parents;
    this.places = places;
    this.sizes = sizes;
  }

  /** In ascending order. */
  get children(): readonly (readonly number[])[] {
    this.childLists ??= transpose(this.parents.map((parent) => filled(parent < 0 ? 0 : 1, parent)));
    return this.childLists;
  }

  /** The reached nodes, each directly followed by those that it dominates, with children in their order. */
  get preorder(): readonly number[] {
    this.order ??= reversePostorder(this.children);
    return this.order;
  }

  reaches(node: number): boolean {
    return this.places[node] >= 0;
  }

  /** A node dominates itself. False if either is not reached. */
  dominates(above: number, below: number): boolean {
    const distance = this.places[below] - this.places[above];
    return this.reaches(above) && distance >= 0 && distance < this.sizes[above];
  }
}

/** Tarjan's algorithm. A component comes after every component that it has an edge to. */
export function stronglyConnectedComponents(graph: Graph): number[][] {
  const finished = 0x7fffffff;
  const rank = filled(graph.length, 0);
  const lowest = filled(graph.length, 0);
  const cursor = filled(graph.length, 0);
  const open: number[] = [];
  const components: number[][] = [];
  let visited = 0;
  for (let root = 0; root < graph.length; root++) {
    const path = rank[root] === 0 ? [root] : [];
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (rank[node] === 0) {
        rank[node] = lowest[node] = ++visited;
        open.push(node);
      }
      if (cursor[node] === graph[node].length) {
        path.pop();
        if (lowest[node] !== rank[node]) continue;
        const component = open.splice(open.lastIndexOf(node));
        for (const member of component) lowest[member] = finished;
        components.push(component);
        continue;
      }
      const next = graph[node][cursor[node]];
      if (rank[next] === 0) path.push(next);
      else {
        lowest[node] = Math.min(lowest[node], lowest[next]);
        cursor[node]++;
      }
    }
  }
  return components;
}
