// Algorithms on directed graphs whose nodes are 0…n-1. They use explicit stacks, so depth is no limit.

/** The successors of each node. */
export type Graph = readonly (readonly number[])[];

interface DepthFirstWalk {
  readonly preorder: number[];
  readonly postorder: number[];
  readonly parents: Int32Array;
}

/** Takes a node's successors last first, so that reverse postorder keeps them in their written order. */
function walkDepthFirst(graph: Graph, root: number): DepthFirstWalk {
  const remaining = new Int32Array(graph.length).fill(-1);
  const parents = new Int32Array(graph.length).fill(-1);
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
  const reversed = graph.map((): number[] => []);
  graph.forEach((successors, node) => {
    for (const successor of successors) reversed[successor].push(node);
  });
  return reversed;
}

/** Semidominators with path compression, then nearest common ancestors. -1 for the root and unreached nodes. */
function immediateDominators(graph: Graph, root: number): Int32Array {
  const { preorder, parents } = walkDepthFirst(graph, root);
  const predecessors = transpose(graph);
  const rank = new Int32Array(graph.length).fill(-1);
  preorder.forEach((node, index) => {
    rank[node] = index;
  });
  const semi = rank.slice();
  const lowest = rank.slice();
  const ancestors = parents.slice();
  const path: number[] = [];
  for (let index = preorder.length - 1; index > 0; index--) {
    const node = preorder[index];
    for (const predecessor of predecessors[node]) {
      if (rank[predecessor] < 0) continue;
      for (let at = predecessor; rank[at] > index && rank[ancestors[at]] > index; at = ancestors[at]) path.push(at);
      for (let at = path.pop(); at !== undefined; at = path.pop()) {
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
  return parents;
}

export class DominatorTree {
  /** Each node's immediate dominator; -1 for the root and for nodes that it does not reach. */
  readonly parents: Int32Array;
  /** In ascending order. */
  readonly children: number[][];
  /** The reached nodes, each directly followed by those that it dominates, with children in their order. */
  readonly preorder: number[];
  private readonly entered: Int32Array;
  private readonly left: Int32Array;

  constructor(graph: Graph, root = 0) {
    this.parents = immediateDominators(graph, root);
    this.children = graph.map((): number[] => []);
    this.parents.forEach((parent, node) => {
      if (parent >= 0) this.children[parent].push(node);
    });
    const { preorder, postorder } = walkDepthFirst(this.children, root);
    this.preorder = postorder.toReversed();
    this.entered = new Int32Array(graph.length).fill(-1);
    this.left = new Int32Array(graph.length);
    for (let index = 0; index < preorder.length; index++) {
      this.entered[preorder[index]] = index;
      this.left[postorder[index]] = index;
    }
  }

  reaches(node: number): boolean {
    return this.entered[node] >= 0;
  }

  /** A node dominates itself. False if either is not reached. */
  dominates(above: number, below: number): boolean {
    return this.reaches(above) && this.entered[above] <= this.entered[below] && this.left[above] >= this.left[below];
  }
}

/** Tarjan's algorithm. A component comes after every component that it has an edge to. */
export function stronglyConnectedComponents(graph: Graph): number[][] {
  const finished = 0x7fffffff;
  const rank = new Int32Array(graph.length);
  const lowest = new Int32Array(graph.length);
  const cursor = new Int32Array(graph.length);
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
