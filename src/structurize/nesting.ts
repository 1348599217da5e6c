// Nests one loop's body, which is acyclic once its inner loops count as single steps, by dominance.
//
// A step with one way in goes inside the branch that leads to it. Any other follows the branch of its dominator,
// under a flag if some path there is headed past it. `if (a && b) X else Y; Z` becomes
//
//   if (a) { if (b) X else toY = true } else toY = true;  if (toY) Y;  Z
//
// No block is ever copied, so a barrier stays one barrier.
import { filled } from '../support/arrays.ts';
import { DominatorTree, type Graph } from '../support/graph.ts';
import type { Loop } from './loops.ts';

export interface Step {
  /** A block, an inner loop, or the choice among an irreducible loop's entries. */
  readonly content: number | Loop | 'dispatch';
  readonly edges: Edge[];
  /** `inline`: on the one edge to it. `after`: behind its dominator's branch. `guarded`: there, under a flag. */
  placement: 'inline' | 'after' | 'guarded';
  /** The steps placed behind its branch, in order. */
  readonly followers: Step[];
  /** The edge whose code needs no nesting, since it is the only one or the other never falls through. */
  onward: Edge | undefined;
}

export interface Edge {
  readonly block: number;
  /** `repeat` falls through to the end of the loop's body; `exit` breaks out. */
  readonly to: Step | 'repeat' | 'exit';
}

/** Deeper code moves to the top of the body under a flag, since SPIR-V and drivers bound nesting. */
const DEEPEST_NESTING = 48;

function makeSteps(loop: Loop, graph: Graph): Step[] {
  const contents: Step['content'][] = loop.entries.length > 1 ? ['dispatch', ...loop.members] : loop.members;
  const steps = contents.map(
    (content): Step => ({ content, edges: [], placement: 'inline', followers: [], onward: undefined }),
  );
  const stepOf = new Map<number, Step>();
  for (const step of steps) {
    if (typeof step.content === 'number') stepOf.set(step.content, step);
    else if (step.content !== 'dispatch') for (const entry of step.content.entries) stepOf.set(entry, step);
  }
  const entries = new Set(loop.entries);
  for (const { content, edges } of steps) {
    const blocks =
      content === 'dispatch' ? entries : typeof content === 'number' ? new Set(graph[content]) : content.exits;
    for (const block of blocks) {
      const repeats = content !== 'dispatch' && entries.has(block);
      edges.push({ block, to: repeats ? 'repeat' : (stepOf.get(block) ?? 'exit') });
    }
  }
  return steps;
}

/** Decides every step's placement, with those in `hoisted` kept at the top. Gives the depth of each. */
function placeSteps(steps: readonly Step[], hoisted: readonly number[]): number[] {
  const indexOf = new Map(steps.map((step, index) => [step, index]));
  const flow = steps.map(({ edges }) => edges.map(({ to }) => indexOf.get(to as Step) ?? -1).filter((to) => to >= 0));
  flow[0] = flow[0].concat(hoisted);
  const waysIn = filled(steps.length, 0);
  for (const targets of flow) for (const target of targets) waysIn[target]++;
  // The tree's preorder is the order of the code.
  const { preorder, children, parents } = new DominatorTree(flow);
  const position = filled(steps.length, 0);
  preorder.forEach((index, place) => {
    position[index] = place;
  });
  const size = filled(steps.length, 1);
  // The last position that a step's code can be headed for when it falls through; -1 if it never does.
  const reach = filled(steps.length, 0);

  const positionOf = ({ to }: Edge): number =>
    to === 'exit' ? -1 : to === 'repeat' ? steps.length : position[indexOf.get(to) as number];
  /** How much code an edge holds if that never falls through; else infinity. */
  const sizeIfLeaving = ({ to }: Edge): number => {
    if (to === 'exit') return 0;
    if (to === 'repeat') return Infinity;
    const index = indexOf.get(to) as number;
    return waysIn[index] === 1 && reach[index] < 0 ? size[index] : Infinity;
  };

  for (const index of preorder.toReversed()) {
    const step = steps[index];
    const inline = children[index].filter((child) => waysIn[child] === 1);
    for (const child of inline) steps[child].placement = 'inline';
    let headedFor = inline.reduce((furthest, child) => Math.max(furthest, reach[child]), -1);
    step.followers.length = 0;
    for (const child of children[index]) {
      size[index] += size[child];
      if (waysIn[child] === 1) continue;
      steps[child].placement = 'after';
      step.followers.push(steps[child]);
    }
    for (const edge of step.edges) {
      const isInline = typeof edge.to === 'object' && waysIn[indexOf.get(edge.to) as number] === 1;
      if (!isInline) headedFor = Math.max(headedFor, positionOf(edge));
    }
    for (const follower of step.followers) {
      const child = indexOf.get(follower) as number;
      if (headedFor > position[child]) follower.placement = 'guarded';
      headedFor = Math.max(headedFor, reach[child]);
    }
    reach[index] = headedFor < position[index] + size[index] ? -1 : headedFor;
    step.onward = onwardEdge(step.edges, sizeIfLeaving);
  }

  const depth = filled(steps.length, 0);
  for (const index of preorder.slice(1)) {
    const step = steps[index];
    const isFlat =
      step.placement === 'after' || (step.placement === 'inline' && steps[parents[index]].onward?.to === step);
    depth[index] = depth[parents[index]] + (isFlat ? 0 : 1);
  }
  return depth;
}

function onwardEdge(edges: readonly Edge[], sizeIfLeaving: (edge: Edge) => number): Edge | undefined {
  if (edges.length !== 2) return edges.length === 1 ? edges[0] : undefined;
  const [first, second] = edges.map(sizeIfLeaving);
  if (Math.min(first, second) === Infinity) return undefined;
  return first <= second ? edges[1] : edges[0];
}

/** Gives the first step of the loop's body. */
export function nestLoopBody(loop: Loop, graph: Graph): Step {
  const steps = makeSteps(loop, graph);
  const depth = placeSteps(steps, []);
  if (steps.length < DEEPEST_NESTING) return steps[0];
  const tooDeep = steps.flatMap((_, index) => (depth[index] > 0 && depth[index] % DEEPEST_NESTING === 0 ? index : []));
  if (tooDeep.length > 0) placeSteps(steps, tooDeep);
  return steps[0];
}
