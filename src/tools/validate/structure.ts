// Structured control flow, which shaders must have. Dominance here is structural: a header also leads to its merge block
// and continue target. One walk down the dominator tree then tells which construct each block is in.
import { Op } from '../../spirv/enums.generated.ts';
import { DominatorTree, type Graph } from '../../support/graph.ts';
import type { Context } from './context.ts';
import type { Block } from './layout.ts';

/** What a block's merge instruction declares. Blocks are given by index. */
export interface Header {
  readonly at: number;
  readonly merge: number;
  /** Present for a loop. */
  readonly continueTarget: number | undefined;
  readonly isSwitch: boolean;
}

interface Loop {
  readonly block: number;
  readonly header: Header;
  backEdgeBlock?: number;
}

/** A switch's case: the blocks that one of its targets dominates. */
interface Case {
  readonly block: number;
  readonly switchBlock: number;
  fallsInto?: number;
}

interface Construct {
  /** Where a branch may go to leave this construct, and the innermost switch in the same loop. */
  readonly merge?: number;
  readonly switchMerge?: number;
  readonly loop?: Loop;
  readonly inContinue?: boolean;
  readonly case?: Case;
}

class StructureChecker {
  private readonly context: Context;
  private readonly blocks: readonly Block[];
  private readonly successors: Graph;
  private readonly headers: readonly (Header | undefined)[];
  private readonly tree: DominatorTree;
  /** The construct around each block, and the one that its branch is in. They differ for a header. */
  private readonly outer: Construct[] = [];
  private readonly inner: Construct[] = [];
  private readonly loops: Loop[] = [];
  private readonly cases = new Map<number, Case>();

  constructor(context: Context, blocks: readonly Block[], successors: Graph, headers: readonly (Header | undefined)[]) {
    this.context = context;
    this.blocks = blocks;
    this.successors = successors;
    this.headers = headers;
    this.tree = new DominatorTree(
      successors.map((targets, block) => {
        const header = headers[block];
        return header ? [...targets, header.merge, header.continueTarget ?? header.merge] : targets;
      }),
    );
  }

  check(): void {
    const merges = new Set<number>();
    for (const header of this.headers) {
      if (!header) continue;
      if (merges.has(header.merge))
        this.context.fail(header.at, `${this.name(header.merge)} is already another header's merge block`);
      merges.add(header.merge);
    }
    for (const block of this.tree.preorder) this.place(block);
    for (const block of this.tree.preorder) this.checkBranch(block);
    for (const loop of this.loops) {
      if (loop.backEdgeBlock === undefined) this.context.fail(loop.header.at, 'the loop has no back edge');
    }
    for (const block of this.tree.preorder) if (this.headers[block]?.isSwitch) this.checkFallThrough(block);
  }

  private name(block: number): string {
    return `%${this.blocks[block].id}`;
  }

  private terminator(block: number): number {
    return this.context.module.instructions[this.blocks[block].last];
  }

  private place(block: number): void {
    const header = this.headers[block];
    const outer = this.constructAround(block);
    this.outer[block] = outer;
    this.inner[block] = outer;
    if (!header) return;
    const { at, merge, continueTarget, isSwitch } = header;
    for (const target of [merge, continueTarget ?? merge, ...(isSwitch ? this.successors[block] : [])]) {
      if (!this.tree.dominates(block, target)) this.context.fail(at, `the header must dominate ${this.name(target)}`);
    }
    if (continueTarget !== undefined) {
      const loop = { block, header };
      this.loops.push(loop);
      this.inner[block] = { loop, inContinue: continueTarget === block };
    } else this.inner[block] = { ...outer, merge, switchMerge: isSwitch ? merge : outer.switchMerge, case: undefined };
    if (!isSwitch) return;
    for (const target of this.successors[block])
      if (target !== merge) this.cases.set(target, { block: target, switchBlock: block });
  }

  private constructAround(block: number): Construct {
    const parent = this.tree.parents[block];
    if (parent < 0) return {};
    const header = this.headers[parent];
    if (block === header?.merge) return this.outer[parent];
    if (block === header?.continueTarget) return { loop: this.inner[parent].loop, inContinue: true };
    return this.cases.has(block) ? { ...this.inner[parent], case: this.cases.get(block) } : this.inner[parent];
  }

  private checkBranch(block: number): void {
    const { context } = this;
    const at = this.terminator(block);
    const header = this.headers[block];
    const targets = new Set(this.successors[block]);
    const { loop, inContinue } = this.inner[block];
    const staying = [...targets].filter((target) => !this.leaves(block, target));
    if (!header?.isSwitch && context.module.opcode(at) === Op.Switch)
      context.fail(at, 'OpSwitch needs an OpSelectionMerge');
    if (staying.length > 1 && !header)
      context.fail(at, 'a branch that is not a break or continue needs an OpSelectionMerge');
    const endsLoop = targets.size === 0 || (loop !== undefined && targets.has(loop.header.merge));
    if (loop && inContinue && endsLoop && loop.header.continueTarget !== loop.block && loop.backEdgeBlock !== block) {
      context.fail(at, 'only the back-edge block may leave a continue construct');
    }
  }

  /** Whether the edge is a way out of the block's construct. Refuses one that is neither that nor stays inside. */
  private leaves(block: number, target: number): boolean {
    const construct = this.inner[block];
    const { loop, inContinue } = construct;
    const fail = (message: string): never => this.context.fail(this.terminator(block), message);
    if (this.tree.dominates(target, block)) {
      if (target !== loop?.block || !inContinue)
        return fail(`a back edge to ${this.name(target)} must come from that loop's continue construct`);
      if (loop.backEdgeBlock !== undefined) fail('a loop has only one back edge');
      loop.backEdgeBlock = block;
      return true;
    }
    if (target === construct.merge || target === construct.switchMerge || target === loop?.header.merge) return true;
    if (target === loop?.header.continueTarget) return true;
    const entered = this.cases.get(target);
    if (entered && entered.switchBlock === block) return false;
    if (entered && entered.switchBlock === construct.case?.switchBlock) {
      if ((construct.case.fallsInto ?? target) !== target) fail('a case falls into at most one other');
      construct.case.fallsInto = target;
      return true;
    }
    if (this.outer[target] !== construct)
      fail(`the branch to ${this.name(target)} enters or leaves a construct by a way that is not structured`);
    return false;
  }

  /** A case that falls into another stands directly before it, unless one of them is the default. */
  private checkFallThrough(block: number): void {
    const [fallback, ...listed] = this.successors[block];
    const order = listed.filter((target, index) => target !== listed[index + 1]);
    order.forEach((target, index) => {
      const next = this.cases.get(target)?.fallsInto;
      if (next === undefined || next === fallback || next === order[index + 1]) return;
      this.context.fail(
        this.terminator(block),
        `case ${this.name(target)} falls into ${this.name(next)}, which must be listed next`,
      );
    });
  }
}

export function checkStructure(
  context: Context,
  blocks: readonly Block[],
  successors: Graph,
  headers: readonly (Header | undefined)[],
): void {
  new StructureChecker(context, blocks, successors, headers).check();
}
