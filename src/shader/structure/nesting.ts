// Nests one loop's body, which is acyclic once its inner loops count as single steps, by dominance.
//
// A step with one way in goes inside the branch that leads to it. Any other follows the branch of its dominator,
// under a flag if some path there is headed past it. `if (a && b) X else Y; Z` becomes
//
//   if (a) { if (b) X else toY = true } else toY = true;  if (toY) Y;  Z
//
// No block is ever copied, so a barrier stays one barrier.

import type { Loop } from '../../analysis/loops.ts';
import { filled } from '../../support/arrays.ts';
import { DominatorTree, type Graph } from '../../support/graph.ts';

export class Step {
  /** A block, an inner loop, or the choice among an irreducible loop's entries. */
  readonly content: number | Loop | 'dispatch';
  /** Among the loop's steps. */
  readonly index: number;
  edges: readonly Edge[] = [];
  /** `inline`: on the one edge to it. `after`: behind its dominator's branch. `guarded`: there, under a flag. */
  placement: 'inline' | 'after' | 'guarded' = 'inline';
  /** The steps placed behind its branch, in order. */
  followers: Step[] = [];
  /** The edge whose code needs no nesting, since it is the only one or the other never falls through. */
  onward: Edge | undefined = undefined;

  constructor(content: Step['content'], index: number) {
    this.content = content;
    this.index = index;
  }
}

export interface Edge {
  readonly block: number;
  /** `repeat` falls through to the end of the loop's body; `exit` breaks out. */
  readonly to: Step | 'repeat' | 'exit';
}

/** Deeper code moves to the top of the body under a flag, since SPIR-V and drivers bound nesting. */
const DEEPEST_NESTING = 48;

function distinct(blocks: readonly number[]): readonly number[] {
  return blocks.length < 2 || (blocks.length === 2 && blocks[0] !== blocks[1]) ? blocks : [...new Set(blocks)];
}

function makeSteps(loop: Loop, graph: Graph): Step[] {
  const steps = loop.entries.length > 1 ? [new Step('dispatch', 0)] : [];
  const targets = new Map<number, Edge['to']>();
  for (const member of loop.members) {
    const step = new Step(member, steps.length);
    steps.push(step);
    if (typeof member === 'number') targets.set(member, step);
    else for (const entry of member.entries) targets.set(entry, step);
  }
  const edgeTo = (block: number): Edge => ({ block, to: targets.get(block) ?? 'exit' });
  if (loop.entries.length > 1) steps[0].edges = loop.entries.map(edgeTo);
  for (const entry of loop.entries) targets.set(entry, 'repeat');
  for (const step of steps) {
    const { content } = step;
    if (content === 'dispatch') continue;
    step.edges = (typeof content === 'number' ? distinct(graph[content]) : content.exits).map(edgeTo);
  }
  return steps;
}

/** Decides every step's placement. The dominator tree's preorder is the order of the code. */
class Placement {
  private readonly steps: readonly Step[];
  private readonly tree: DominatorTree;
  private readonly waysIn: number[];
  private readonly positions: number[];
  /** Of each step with those that it dominates. */
  private readonly sizes: number[];
  /** The last position that a step's code can be headed for when it falls through; -1 if it never does. */
  private readonly reaches: number[];

  /** The steps in `hoisted` are kept at the top. */
  constructor(steps: readonly Step[], hoisted: readonly number[]) {
    this.steps = steps;
    this.waysIn = filled(steps.length, 0);
    this.positions = filled(steps.length, 0);
    this.sizes = filled(steps.length, 1);
    this.reaches = filled(steps.length, 0);
    const flow: number[][] = [];
    for (let index = 0; index < steps.length; index++) flow.push(this.targetsOf(steps[index]));
    for (const index of hoisted) {
      flow[0].push(index);
      this.waysIn[index]++;
    }
    this.tree = new DominatorTree(flow);
  }

  placeAll(): this {
    const { preorder } = this.tree;
    for (let position = 0; position < preorder.length; position++) this.positions[preorder[position]] = position;
    for (let position = preorder.length - 1; position >= 0; position--) this.placeBelow(this.steps[preorder[position]]);
    return this;
  }

  /** The steps that lie a multiple of the deepest nesting down. */
  tooDeep(): number[] {
    const { preorder, parents } = this.tree;
    const depths = filled(this.steps.length, 0);
    for (const index of preorder.slice(1)) {
      const step = this.steps[index];
      const isOnward = step.placement === 'inline' && this.steps[parents[index]].onward?.to === step;
      depths[index] = depths[parents[index]] + (isOnward || step.placement === 'after' ? 0 : 1);
    }
    return depths.flatMap((depth, index) => (depth > 0 && depth % DEEPEST_NESTING === 0 ? index : []));
  }

  private targetsOf({ edges }: Step): number[] {
    const targets = filled(0, 0);
    for (let index = 0; index < edges.length; index++) {
      const { to } = edges[index];
      if (typeof to !== 'object') continue;
      targets.push(to.index);
      this.waysIn[to.index]++;
    }
    return targets;
  }

  /** Places the steps that it dominates directly. */
  private placeBelow(step: Step): void {
    const { sizes, reaches, positions } = this;
    const children = this.tree.children[step.index];
    let headedFor = this.furthestJump(step);
    step.followers = [];
    for (let index = 0; index < children.length; index++) {
      const child = this.steps[children[index]];
      sizes[step.index] += sizes[child.index];
      child.placement = this.waysIn[child.index] === 1 ? 'inline' : 'after';
      if (child.placement === 'after') step.followers.push(child);
      else headedFor = Math.max(headedFor, reaches[child.index]);
    }
    for (let index = 0; index < step.followers.length; index++) {
      const follower = step.followers[index];
      if (headedFor > positions[follower.index]) follower.placement = 'guarded';
      headedFor = Math.max(headedFor, reaches[follower.index]);
    }
    reaches[step.index] = headedFor < positions[step.index] + sizes[step.index] ? -1 : headedFor;
    step.onward = this.onwardEdge(step);
  }

  /** The last position that an edge leads to without holding that code; -1 if there is none. */
  private furthestJump({ edges }: Step): number {
    let furthest = -1;
    for (let index = 0; index < edges.length; index++) {
      const { to } = edges[index];
      if (to === 'repeat') return this.steps.length;
      if (to !== 'exit' && this.waysIn[to.index] > 1) furthest = Math.max(furthest, this.positions[to.index]);
    }
    return furthest;
  }

  private onwardEdge({ edges }: Step): Edge | undefined {
    if (edges.length !== 2) return edges.length === 1 ? edges[0] : undefined;
    const first = this.sizeIfLeaving(edges[0]);
    const second = this.sizeIfLeaving(edges[1]);
    if (Math.min(first, second) === this.steps.length) return undefined;
    return first <= second ? edges[1] : edges[0];
  }

  /** How many steps an edge holds if they never fall through; else as many as there are. */
  private sizeIfLeaving({ to }: Edge): number {
    if (to === 'exit') return 0;
    const leaves = to !== 'repeat' && this.waysIn[to.index] === 1 && this.reaches[to.index] < 0;
    return leaves ? this.sizes[to.index] : this.steps.length;
  }
}

/** Gives the first step of the loop's body. */
export function nestLoopBody(loop: Loop, graph: Graph): Step {
  const steps = makeSteps(loop, graph);
  const placement = new Placement(steps, []).placeAll();
  const tooDeep = steps.length < DEEPEST_NESTING ? [] : placement.tooDeep();
  if (tooDeep.length > 0) new Placement(steps, tooDeep).placeAll();
  return steps[0];
}
