// Rebuilds any control-flow graph as a tree of statements.
// Requires `orderBlocks` form. Guarantees that no phi is left (each becomes a variable), and that no block is copied.

import { findLoops, type Loop } from '../../analysis/loops.ts';
import { Builder } from '../../ir/builder.ts';
import { FlowGraph, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { listOf } from '../../support/arrays.ts';
import type { Graph } from '../../support/graph.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { type Edge, nestLoopBody, type Step } from './nesting.ts';
import { keepValuesInScope, Variables } from './scopes.ts';
import { findSecondExits } from './second-exits.ts';
import type { Body, Repeat } from './statements.ts';

/** SPIR-V's universal limit. */
const DEEPEST_CONSTRUCT = 1023;

/** A loop that is being written. */
interface OpenLoop {
  readonly statement: Repeat;
  /** Holds the block that a break is headed for, where there are several. */
  readonly exitSelector: Value | undefined;
  /** Holds the block that an irreducible loop starts its round with. */
  readonly entrySelector: Value | undefined;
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

const NO_STORES: Store[] = [];

class Structurizer {
  private readonly builder: Builder;
  private readonly variables: Variables;
  private readonly blocks: readonly Block[];
  private readonly graph: Graph;
  private readonly secondExits: ReadonlySet<number>;
  private readonly flags = new Map<Step, Value>();
  private readonly entrySelectors = new Map<number, Value>();
  /** By source block, then by target block: what the target's phis get. */
  private readonly phiStores: (Map<number, Store[]> | undefined)[];
  private readonly loops: OpenLoop[] = [];
  /** The body that is being written. */
  private body: Body = [];
  private depth = 0;

  constructor(module: Module, fn: IrFunction, environment: TargetEnvironment | undefined) {
    this.secondExits = environment ? findSecondExits(fn, environment) : new Set();
    this.graph = new FlowGraph(fn).successors;
    this.blocks = fn.blocks;
    this.phiStores = fn.blocks.map(() => undefined);
    fn.blocks = listOf();
    this.builder = new Builder(module, fn);
    this.variables = new Variables(this.builder);
    this.body.push({ kind: 'code', block: this.builder.block });
  }

  run(): Body {
    for (const block of this.blocks) for (const phi of phisOf(block)) this.demotePhi(phi, block);
    const whole = findLoops(this.graph);
    this.addEntrySelectors(whole);
    this.writeSequence(nestLoopBody(whole, this.graph));
    keepValuesInScope(this.body, this.builder, this.variables);
    this.variables.declare();
    return this.body;
  }

  /** The phi becomes a load, so all of a block's phis are read before any edge writes one again. */
  private demotePhi(phi: Instruction, block: Block): void {
    const variable = this.variables.add(phi.type, phi.name);
    phi.targets.forEach((from, index) => {
      const byTarget = this.phiStores[from.id] ?? new Map<number, Store[]>();
      this.phiStores[from.id] = byTarget;
      const store = { value: phi.operands[index], variable };
      if (!byTarget.get(block.id)?.push(store)) byTarget.set(block.id, [store]);
    });
    phi.op = Opcode.Load;
    phi.operands = [variable];
    phi.targets = listOf();
  }

  private addEntrySelectors(loop: Loop): void {
    const selector = this.selectorFor(loop.entries);
    if (selector) for (const entry of loop.entries) this.entrySelectors.set(entry, selector);
    for (const member of loop.members) if (typeof member === 'object') this.addEntrySelectors(member);
  }

  private selectorFor(blocks: readonly number[]): Value | undefined {
    return blocks.length > 1 ? this.variables.add(this.builder.types.i32, 'next_block') : undefined;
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
        const flag = this.variables.add(this.builder.types.i1, 'is_due');
        this.flags.set(follower, flag);
        this.code().store(this.builder.constants.bool(false), flag);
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
    const written = this.code().block.instructions;
    for (let index = 0; index < instructions.length - 1; index++) written.push(instructions[index]);
    this.builder.origin = terminator;
    if (edges.length === 0) written.push(terminator);
    if (edges.length < 2) return undefined;
    const selector = terminator.operands[0];
    if (terminator.op === Opcode.CondBr) {
      return { selector, cases: [this.builder.constants.bool(true)], edges: [edges[1], edges[0]] };
    }
    const cases = terminator.operands.slice(1);
    const edgeTo = new Map(edges.map((edge) => [edge.block, edge]));
    return { selector, cases, edges: terminator.targets.map(({ id }) => edgeTo.get(id) as Edge) };
  }

  /** Gives the loop's exit selector. */
  private writeLoop(loop: Loop): Value | undefined {
    const open: OpenLoop = {
      statement: { kind: 'loop', body: [], hints: undefined, hasSecondExit: this.secondExits.has(loop.entries[0]) },
      exitSelector: this.selectorFor(loop.exits),
      entrySelector: this.entrySelectors.get(loop.entries[0]),
    };
    this.loops.push(open);
    this.nest(() => this.writeSequence(nestLoopBody(loop, this.graph)), open.statement.body);
    this.loops.pop();
    this.body.push(open.statement);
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
      const condition = isCondition ? selector : this.code().compare(Predicate.Eq, selector, cases[0]);
      this.writeIf(condition, armOf(edges[1]), armOf(edges[0]));
      return;
    }
    const casesOf = new Map([edges[0], ...step.edges].map((edge): [Edge, Value[]] => [edge, []]));
    cases.forEach((value, index) => void casesOf.get(edges[index + 1])?.push(value));
    const arms = [...casesOf].map(([edge, values]) => ({ cases: values, body: this.nest(armOf(edge)) }));
    this.body.push({ kind: 'switch', selector, arms });
  }

  private writeIf(condition: Value, whenTrue: (() => void) | undefined, whenFalse: (() => void) | undefined): void {
    this.body.push({ kind: 'if', condition, whenTrue: this.nest(whenTrue), whenFalse: this.nest(whenFalse) });
  }

  private nest(write: (() => void) | undefined, inner: Body = []): Body {
    if (++this.depth > DEEPEST_CONSTRUCT) {
      unsupported(`control flow is nested deeper than SPIR-V's limit of ${DEEPEST_CONSTRUCT}`);
    }
    const outer = this.body;
    this.body = inner;
    write?.();
    this.body = outer;
    this.depth--;
    return inner;
  }

  /** The builder, placed at the end of the body that is being written. */
  private code(): Builder {
    const { builder, body } = this;
    if (body.at(-1)?.kind !== 'code') {
      builder.enter(new Block());
      body.push({ kind: 'code', block: builder.block });
    }
    return builder;
  }

  /** Gives the step to write next, if the edge is the only way into it. */
  private writeEdge({ content }: Step, { block, to }: Edge): Step | undefined {
    const loop = this.loops.at(-1) as OpenLoop;
    if (typeof content === 'number') {
      for (const { value, variable } of this.phiStores[content]?.get(block) ?? NO_STORES)
        this.code().store(value, variable);
      this.writeBlockNumber(block, this.entrySelectors.get(block));
      if (to === 'repeat') loop.statement.hints ??= this.blocks[content].terminator.metadata?.get('llvm.loop');
    }
    if (to === 'exit') {
      this.writeBlockNumber(block, loop.exitSelector);
      this.body.push({ kind: 'break' });
    }
    if (typeof to === 'string') return undefined;
    if (to.placement === 'guarded') this.code().store(this.builder.constants.bool(true), this.flags.get(to) as Value);
    return to.placement === 'inline' ? to : undefined;
  }

  private writeBlockNumber(block: number, selector: Value | undefined): void {
    if (selector) this.code().store(this.builder.constants.i32(block), selector);
  }

  private read(type: Type, variable: Value | undefined): Value {
    return this.code().load(type, variable as Value);
  }
}

/** Leaves the function with the blocks of the `code` statements, in order. May throw Unsupported. */
export function structurize(module: Module, fn: IrFunction, environment?: TargetEnvironment): Body {
  return fn.blocks.length === 1
    ? [{ kind: 'code', block: fn.blocks[0] }]
    : new Structurizer(module, fn, environment).run();
}
