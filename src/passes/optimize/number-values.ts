// Replaces each instruction whose value is known: a constant, what an instruction above it computes, or what memory
// is known to hold.
import { isPlainAccess, isReadOnlyLoad } from '../../analysis/accesses.ts';
import { Addresses } from '../../analysis/addresses.ts';
import { Effect, effectsOf, mayChangeMemory } from '../../analysis/effects.ts';
import { LoopNest } from '../../analysis/loop-nest.ts';
import { FlowGraph } from '../../ir/cfg.ts';
import { isNumber } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { applyReplacements, numberValues } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';
import { removeDeadCode } from './dead-code.ts';
import { foldFloat, roundsToNearest } from './float-folding.ts';
import { afterAccess, type History } from './known-memory.ts';
import { knownValue } from './known-values.ts';
import { mustStayPut, ValueTable } from './value-table.ts';

class Numbering {
  private readonly module: Module;
  private readonly fn: IrFunction;
  private readonly graph: FlowGraph;
  private readonly table: ValueTable;
  private readonly addresses: Addresses;
  private readonly foldsFloats: boolean;
  /** By instruction id: its block's id. */
  private readonly homes: number[];
  /** By block id, at its end. */
  private readonly histories: (History | undefined)[] = [];
  private history: History | undefined = undefined;
  /** The same for the latest write, or the block before which writes are unknown. */
  private readonly lastWrites: (Instruction | Block | undefined)[] = [];
  private lastWrite: Instruction | Block | undefined = undefined;
  private readonly loops: LoopNest | undefined;

  constructor(module: Module, fn: IrFunction, keepsValuesInLoops: boolean) {
    const count = numberValues(fn);
    this.module = module;
    this.fn = fn;
    this.graph = new FlowGraph(fn);
    this.table = new ValueTable(count);
    this.addresses = new Addresses(fn, module.layout);
    this.foldsFloats = roundsToNearest(module, fn);
    this.homes = filled(count, 0);
    this.loops = keepsValuesInLoops ? new LoopNest(this.graph.successors) : undefined;
  }

  run(): void {
    const { fn, graph, histories } = this;
    for (const id of graph.dominators.preorder) {
      this.enter(id);
      this.visit(fn.blocks[id]);
      histories[id] = this.history;
      this.lastWrites[id] = this.lastWrite;
    }
    applyReplacements(fn);
    removeDeadCode(fn);
  }

  /** What was known at the end of the block's dominator still holds if no way from there writes memory. */
  private enter(id: number): void {
    const { graph, lastWrites } = this;
    const above = graph.dominators.parents[id];
    const isKept =
      id > 0 &&
      graph.predecessors[id].every((from) => lastWrites[from] === lastWrites[above]) &&
      this.reaches(above, id);
    this.history = isKept ? this.histories[above] : undefined;
    this.lastWrite = isKept ? lastWrites[above] : this.fn.blocks[id];
  }

  private visit({ id, instructions }: Block): void {
    // The terminator has no value, and does nothing to memory.
    for (let index = 0; index < instructions.length - 1; index++) {
      const instruction = instructions[index];
      if (instruction.op === Opcode.Phi) continue;
      instruction.resolveOperands();
      instruction.replacement = this.folded(instruction);
      if (!instruction.replacement) this.number(instruction, id);
    }
  }

  private folded(instruction: Instruction): Value | undefined {
    const { operands } = instruction;
    const mayFold = operands.length > 0 && isNumber(operands[0]) && this.foldsFloats;
    return (
      knownValue(this.module, instruction) ?? (mayFold ? foldFloat(this.module.constants, instruction) : undefined)
    );
  }

  private number(instruction: Instruction, block: number): void {
    const { table, homes } = this;
    const effects = effectsOf(instruction);
    if (effects & ~Effect.MayFault && !isReadOnlyLoad(instruction)) {
      const writes = mayChangeMemory(instruction);
      if (writes) this.lastWrite = instruction;
      if (isPlainAccess(instruction) && !mustStayPut(instruction))
        this.history = afterAccess(this.addresses, this.history, instruction);
      else if (writes) this.history = undefined;
      return;
    }
    if (mustStayPut(instruction)) return;
    const slot = table.find(instruction);
    const earlier = table.at(slot);
    // One that does not dominate this block dominates none that is yet to come.
    if (earlier && this.reaches(homes[earlier.id], block)) instruction.replacement = earlier;
    else table.put(slot, instruction);
    homes[instruction.id] = block;
  }

  private reaches(from: number, to: number): boolean {
    const loop = this.loops?.around(from).at(-1);
    return (
      from === to || (this.graph.dominators.dominates(from, to) && (!loop || this.loops?.holds(loop, to) === true))
    );
  }
}

/** WGSL takes any value for divergent that comes out of a divergent loop, and so needs `keepsValuesInLoops`. */
export function reuseValues(module: Module, fn: IrFunction, keepsValuesInLoops: boolean): void {
  // What lowering repeats in optimized code, a driver finds by itself.
  if (!fn.isOptimized) new Numbering(module, fn, keepsValuesInLoops).run();
}
