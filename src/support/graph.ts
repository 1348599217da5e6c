// Algorithms on directed graphs whose nodes are 0…n-1. They use explicit stacks, so depth is no limit.

/** The successors of each node. */
export type Graph = readonly (readonly number[])[];

/** For tables of a function's blocks. Most are short, and a typed array or `fill` costs more than all their use. */
export function filled(length: number, value: number): number[] {
  const table = new Array<number>(length);
  for (let index = 0; index < length; index++) table[index] = value;
  return table;
}

interface DepthFirstWalk {
  readonly preorder: number[];
  readonly postorder: number[];
  readonly parents: number[];
}

/** Takes a node's successors last first, so that reverse postorder keeps them in their written order. */
function walkDepthFirst(graph: Graph, root: number): DepthFirstWalk {
  const remaining = filled(graph.length, -1);
  const parents = filled(graph.length, -1);
  const preorder = [root];
  const postorder: number[] = [];
  remaining[root] = graph[root].length;
  for (let node = root; node >= 0; ) {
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
  return { preorder, postorder, parents };
}

/** The nodes that the root reaches. */
export function reversePostorder(graph: Graph, root = 0): number[] {
  return walkDepthFirst(graph, root).postorder.reverse();
}

export function transpose(graph: Graph): number[][] {
  const counts = filled(graph.length, 0);
  for (const successors of graph) for (const successor of successors) counts[successor]++;
  const reversed = counts.map((count) => new Array<number>(count));
  for (let node = graph.length - 1; node >= 0; node--) {
    for (const successor of graph[node]) reversed[successor][--counts[successor]] = node;
  }
  return reversed;
}

/** Turns the walk's parents into immediate dominators: semidominators with path compression, then common ancestors. */
function findDominators({ preorder, parents }: DepthFirstWalk, predecessors: Graph): void {
  const rank = filled(parents.length, -1);
  for (let index = 0; index < preorder.length; index++) rank[preorder[index]] = index;
  const semi = rank.slice();
  const lowest = rank.slice();
  const ancestors = parents.slice();
  const path: number[] = [];
  for (let index = preorder.length - 1; index > 0; index--) {
    const node = preorder[index];
    for (const predecessor of predecessors[node]) {
      if (rank[predecessor] < 0) continue;
      for (let at = predecessor; rank[at] > index && rank[ancestors[at]] > index; at = ancestors[at]) path.push(at);
      while (path.length > 0) {
        const at = path.pop() as number;
        lowest[at] = Math.min(lowest[at], lowest[ancestors[at]]);
        ancestors[at] = ancestors[ancestors[at]];
      }
      semi[node] = Math.min(semi[node], lowest[predecessor]);
    }
    lowest[node] = semi[node];
  }
  for (const node of preorder) {
    while (parents[node] >= 0 && rank[parents[node]] > semi[node]) parents[node] = parents[parents[node]];
  }
}

export class DominatorTree {
  /** Each node's immediate dominator; -1 for the root and for nodes that it does not reach. */
  readonly parents: readonly number[];
  private readonly root: number;
  /** A node dominates those whose place is among the `size` from its own on. */
  private readonly places: number[];
  private readonly sizes: number[];
  private order: number[] | undefined = undefined;
  private childLists: number[][] | undefined = undefined;

  constructor(graph: Graph, root = 0, predecessors: Graph = transpose(graph)) {
    const walk = walkDepthFirst(graph, root);
    findDominators(walk, predecessors);
    const { preorder, parents } = walk;
    const sizes = filled(graph.length, 1);
    const places = filled(graph.length, -1);
    // First the place among the dominator's descendants, then among all.
    for (let index = preorder.length - 1; index > 0; index--) {
      const node = preorder[index];
      places[node] = sizes[parents[node]];
      sizes[parents[node]] += sizes[node];
    }
    places[root] = 0;
    for (let index = 1; index < preorder.length; index++) places[preorder[index]] += places[parents[preorder[index]]];
    this.parents = parents;
    this.root = root;
    this.places = places;
    this.sizes = sizes;
  }

  /** In ascending order. */
  get children(): readonly (readonly number[])[] {
    this.childLists ??= transpose(this.parents.map((parent) => (parent < 0 ? [] : [parent])));
    return this.childLists;
  }

  /** The reached nodes, each directly followed by those that it dominates, with children in their order. */
  get preorder(): readonly number[] {
    this.order ??= reversePostorder(this.children, this.root);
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
