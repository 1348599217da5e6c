// Rebuilds any control-flow graph as SPIR-V's nested selections and loops.
// Requires `orderBlocks` form. Guarantees that no phi is left (each becomes a variable), that no block is copied,
// and that continue blocks hold nothing but the back edge.
import type { MetadataNode } from '../../ir/annotation.ts';
import { Builder } from '../../ir/builder.ts';
import { FlowGraph, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { listOf, mapped } from '../../support/arrays.ts';
import type { Graph } from '../../support/graph.ts';
import { findLoops, type Loop } from './loops.ts';
import { type Edge, nestLoopBody, type Step } from './nesting.ts';
import { repairValues, Variables } from './repair-values.ts';

/** What a header block's merge instruction says. */
export interface Construct {
  readonly merge: Block;
  /** Set for a loop. */
  readonly continueTarget: Block | undefined;
  /** The loop's `llvm.loop` metadata. */
  hints: MetadataNode | undefined;
}

/** SPIR-V's universal limit. */
const DEEPEST_CONSTRUCT = 1023;

/** A loop that is being written. */
interface OpenLoop {
  readonly construct: Construct;
  /** Holds the block that a break is headed for, where there are several. */
  readonly exitSelector: Value | undefined;
  /** Holds the block that an irreducible loop starts its round with. */
  readonly entrySelector: Value | undefined;
  isLeft: boolean;
}

/** A branch on a value: `cases[i]` leads along `edges[i + 1]`, and `edges[0]` is the default. */
interface Choice {
  readonly selector: Value;
  readonly cases: readonly Value[];
  readonly edges: readonly Edge[];
}

interface Store {
  readonly value: Value;
  readonly variable: Value;
}

const NO_STORES = listOf<Store>();

class Structurizer {
  readonly constructs = new Map<Block, Construct>();
  private readonly builder: Builder;
  private readonly variables: Variables;
  private readonly blocks: readonly Block[];
  private readonly graph: Graph;
  private readonly flags = new Map<Step, Value>();
  private readonly entrySelectors = new Map<number, Value>();
  /** By source block, then by target block: what the target's phis get. */
  private readonly phiStores: (Map<number, Store[]> | undefined)[];
  private readonly loops: OpenLoop[] = [];
  /** False once the current block has its terminator. */
  private isOpen = true;
  private hasSelectors = false;
  private depth = 0;

  constructor(module: Module, fn: IrFunction) {
    this.graph = new FlowGraph(fn).successors;
    this.blocks = fn.blocks;
    this.phiStores = mapped(fn.blocks, () => undefined);
    fn.blocks = listOf();
    this.builder = new Builder(module, fn);
    this.variables = new Variables(this.builder);
  }

  run(): void {
    for (const block of this.blocks) for (const phi of phisOf(block)) this.demotePhi(phi, block);
    const whole = findLoops(this.graph);
    this.addEntrySelectors(whole);
    this.writeSequence(nestLoopBody(whole, this.graph));
    // Without flags and selectors, every path is one that the function had before.
    if (this.flags.size > 0 || this.hasSelectors) repairValues(this.builder, this.variables);
    this.variables.declare();
  }

  /** The phi becomes a load, so all of a block's phis are read before any edge writes one again. */
  private demotePhi(phi: Instruction, block: Block): void {
    const variable = this.variables.add(phi.type);
    phi.targets.forEach((from, index) => {
      const byTarget = this.phiStores[from.id] ?? new Map<number, Store[]>();
      this.phiStores[from.id] = byTarget;
      const store = { value: phi.operands[index], variable };
      if (!byTarget.get(block.id)?.push(store)) byTarget.set(block.id, listOf(store));
    });
    phi.op = Opcode.Load;
    phi.operands = listOf(variable);
    phi.targets = listOf();
  }

  private addEntrySelectors(loop: Loop): void {
    const selector = this.selectorFor(loop.entries);
    if (selector) for (const entry of loop.entries) this.entrySelectors.set(entry, selector);
    for (const member of loop.members) if (typeof member === 'object') this.addEntrySelectors(member);
  }

  private selectorFor(blocks: readonly number[]): Value | undefined {
    this.hasSelectors ||= blocks.length > 1;
    return blocks.length > 1 ? this.variables.add(this.builder.types.i32) : undefined;
  }

  private writeSequence(first: Step): void {
    const waiting: Step[] = [];
    for (let step: Step | undefined = first; step; step = waiting.pop()) {
      if (step !== first && step.placement === 'guarded') {
        const guarded = step;
        const flag = this.read(this.builder.types.i1, this.flags.get(step));
        this.writeIf(flag, () => this.writeSequence(guarded), undefined);
        continue;
      }
      const choice = this.writeContent(step);
      for (let index = step.followers.length - 1; index >= 0; index--) {
        const follower = step.followers[index];
        waiting.push(follower);
        if (follower.placement !== 'guarded') continue;
        const flag = this.variables.add(this.builder.types.i1);
        this.flags.set(follower, flag);
        this.builder.store(this.builder.constants.bool(false), flag);
      }
      if (choice) this.writeChoice(step, choice);
      const next = step.onward && this.writeEdge(step, step.onward);
      if (next) waiting.push(next);
    }
  }

  /** Writes all of a step but its branch, and says what that branches on. */
  private writeContent({ content, edges }: Step): Choice | undefined {
    if (typeof content === 'number') return this.writeBlock(this.blocks[content], edges);
    const selector = content === 'dispatch' ? this.loops.at(-1)?.entrySelector : this.writeLoop(content);
    if (!selector) return undefined;
    const cases = edges.slice(1).map(({ block }) => this.builder.constants.i32(block));
    return { selector: this.read(this.builder.types.i32, selector), cases, edges };
  }

  private writeBlock({ instructions, terminator }: Block, edges: readonly Edge[]): Choice | undefined {
    const written = this.builder.block.instructions;
    for (let index = 0; index < instructions.length - 1; index++) written.push(instructions[index]);
    this.builder.origin = terminator;
    if (edges.length === 0) {
      this.builder.append(terminator);
      this.isOpen = false;
    }
    if (edges.length < 2) return undefined;
    const selector = terminator.operands[0];
    if (terminator.op === Opcode.CondBr) {
      return { selector, cases: listOf(this.builder.constants.bool(true)), edges: listOf(edges[1], edges[0]) };
    }
    const cases = terminator.operands.slice(1);
    const edgeTo = new Map(edges.map((edge) => [edge.block, edge]));
    return { selector, cases, edges: mapped(terminator.targets, ({ id }) => edgeTo.get(id) as Edge) };
  }

  /** Gives the loop's exit selector. */
  private writeLoop(loop: Loop): Value | undefined {
    const { builder } = this;
    const [header, body, continueTarget, merge] = [new Block(), new Block(), new Block(), new Block()];
    const open: OpenLoop = {
      construct: { merge, continueTarget, hints: undefined },
      exitSelector: this.selectorFor(loop.exits),
      entrySelector: this.entrySelectors.get(loop.entries[0]),
      isLeft: false,
    };
    builder.branch(header);
    builder.enter(header);
    this.constructs.set(header, open.construct);
    builder.branch(body);
    this.loops.push(open);
    this.writeArm(body, () => this.writeSequence(nestLoopBody(loop, this.graph)), continueTarget);
    this.loops.pop();
    builder.enter(continueTarget);
    builder.branch(header);
    this.enterMerge(merge, open.isLeft);
    return open.exitSelector;
  }

  private writeChoice(step: Step, { selector, cases, edges }: Choice): void {
    const armOf = (edge: Edge): (() => void) | undefined =>
      edge === step.onward
        ? undefined
        : () => {
            const next = this.writeEdge(step, edge);
            if (next) this.writeSequence(next);
          };
    if (cases.length === 1) {
      const isCondition = cases[0] === this.builder.constants.bool(true);
      const condition = isCondition ? selector : this.builder.compare(Predicate.Eq, selector, cases[0]);
      this.writeIf(condition, armOf(edges[1]), armOf(edges[0]));
      return;
    }
    const branch = this.builder.emit(Opcode.Switch, this.builder.types.void, [selector, ...cases]);
    const starts = this.writeSelection(mapped(step.edges, armOf));
    const startOf = new Map(step.edges.map((edge, index) => [edge, starts[index]]));
    branch.targets = mapped(edges, (edge) => startOf.get(edge) as Block);
  }

  private writeIf(condition: Value, whenTrue: (() => void) | undefined, whenFalse: (() => void) | undefined): void {
    const branch = this.builder.emit(Opcode.CondBr, this.builder.types.void, [condition]);
    branch.targets = this.writeSelection(listOf(whenTrue, whenFalse));
  }

  /** Makes the current block, which has its branch, a selection header. Gives the block that each arm starts in. */
  private writeSelection(arms: readonly ((() => void) | undefined)[]): Block[] {
    const merge = new Block();
    this.constructs.set(this.builder.block, { merge, continueTarget: undefined, hints: undefined });
    let isReached = arms.includes(undefined);
    const starts = mapped(arms, (arm) => {
      if (!arm) return merge;
      const start = new Block();
      isReached = this.writeArm(start, arm, merge) || isReached;
      return start;
    });
    this.enterMerge(merge, isReached);
    return starts;
  }

  /** Says whether the arm falls through to `end`. */
  private writeArm(start: Block, write: () => void, end: Block): boolean {
    if (++this.depth > DEEPEST_CONSTRUCT) {
      unsupported(`control flow is nested deeper than SPIR-V's limit of ${DEEPEST_CONSTRUCT}`);
    }
    this.builder.enter(start);
    this.isOpen = true;
    write();
    this.depth--;
    if (this.isOpen) this.builder.branch(end);
    return this.isOpen;
  }

  private enterMerge(merge: Block, isReached: boolean): void {
    this.builder.enter(merge);
    if (!isReached) this.builder.emit(Opcode.Unreachable, this.builder.types.void, listOf());
    this.isOpen = isReached;
  }

  /** Gives the step to write next, if the edge is the only way into it. */
  private writeEdge({ content }: Step, { block, to }: Edge): Step | undefined {
    const { builder } = this;
    const loop = this.loops.at(-1) as OpenLoop;
    if (typeof content === 'number') {
      for (const { value, variable } of this.phiStores[content]?.get(block) ?? NO_STORES)
        builder.store(value, variable);
      this.writeBlockNumber(block, this.entrySelectors.get(block));
      if (to === 'repeat') loop.construct.hints ??= this.blocks[content].terminator.metadata?.get('llvm.loop');
    }
    if (to === 'exit') {
      this.writeBlockNumber(block, loop.exitSelector);
      builder.branch(loop.construct.merge);
      loop.isLeft = true;
      this.isOpen = false;
    }
    if (typeof to === 'string') return undefined;
    if (to.placement === 'guarded') builder.store(builder.constants.bool(true), this.flags.get(to) as Value);
    return to.placement === 'inline' ? to : undefined;
  }

  private writeBlockNumber(block: number, selector: Value | undefined): void {
    if (selector) this.builder.store(this.builder.constants.i32(block), selector);
  }

  private read(type: Type, variable: Value | undefined): Value {
    return this.builder.load(type, variable as Value);
  }
}

/** Gives the construct that each header block opens. May throw Unsupported. */
export function structurize(module: Module, fn: IrFunction): ReadonlyMap<Block, Construct> {
  if (fn.blocks.length === 1) return new Map();
  const structurizer = new Structurizer(module, fn);
  structurizer.run();
  return structurizer.constructs;
}
