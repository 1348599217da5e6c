// The walk that lowering passes share: each instruction is kept, dropped, or replaced by what a builder makes.
import { listOf, mapped } from '../support/arrays.ts';
import { Builder } from './builder.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction, Module } from './module.ts';
import { byOpcode, isTerminator, Opcode, type OpcodeSet } from './opcode.ts';
import { recordProblem } from './problem.ts';
import type { Value } from './value.ts';

/**
 * Sees an instruction whose operands are up to date (but for a phi's), and may build code, new blocks included,
 * in front of it. Gives `undefined` to keep it, `null` to drop it, or the value that replaces it.
 * May throw Unsupported.
 */
export type Rewrite = (instruction: Instruction, builder: Builder) => Value | null | undefined;

const EVERY_OPCODE = byOpcode(() => true);

/** Requires each block to follow its dominators, and keeps it so. `rewrite` sees only the opcodes in `picked`. */
export function rewriteFunction(module: Module, fn: IrFunction, rewrite: Rewrite, picked = EVERY_OPCODE): void {
  if (!fn.isDeclaration) new Rewriter(new Builder(module, fn), rewrite, picked).run();
}

class Rewriter {
  private readonly builder: Builder;
  private readonly rewrite: Rewrite;
  private readonly picked: OpcodeSet;
  /** Of each block that has been cut, the piece that has its terminator. */
  private lastPieces: Map<Block, Block> | undefined = undefined;
  private hasReplaced = false;

  constructor(builder: Builder, rewrite: Rewrite, picked: OpcodeSet) {
    this.builder = builder;
    this.rewrite = rewrite;
    this.picked = picked;
  }

  run(): void {
    const { fn } = this.builder;
    const { blocks } = fn;
    fn.blocks = listOf();
    for (let index = 0; index < blocks.length; index++) this.rewriteBlock(blocks[index]);
    if (!this.hasReplaced && !this.lastPieces) return;
    for (let index = 0; index < blocks.length; index++) this.updatePhis(blocks[index]);
  }

  private rewriteBlock(block: Block): void {
    const { builder, picked } = this;
    const { instructions } = block;
    builder.enter(block);
    let isCopied = false;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      if (this.hasReplaced) instruction.resolveOperands();
      if (picked[instruction.op]) {
        if (!isCopied) block.instructions = instructions.slice(0, index);
        isCopied = true;
        if (!this.keeps(instruction)) continue;
      }
      if (isCopied) builder.block.instructions.push(instruction);
    }
    if (builder.block !== block) this.lastPieces = (this.lastPieces ?? new Map()).set(block, builder.block);
  }

  private keeps(instruction: Instruction): boolean {
    const { builder } = this;
    builder.origin = instruction;
    let result: Value | null | undefined;
    try {
      result = this.rewrite(instruction, builder);
    } catch (error) {
      recordProblem(builder.module.problems, error, builder.fn, instruction);
      if (!isTerminator(instruction.op)) result = builder.constants.poison(instruction.type);
    }
    if (result === undefined || result === instruction) return true;
    builder.module.growthLeft++;
    if (result === null) return false;
    instruction.replacement = result;
    this.hasReplaced = true;
    return false;
  }

  private updatePhis({ instructions }: Block): void {
    const { lastPieces } = this;
    for (let index = 0; instructions[index]?.op === Opcode.Phi; index++) {
      const phi = instructions[index];
      phi.resolveOperands();
      if (lastPieces) phi.targets = mapped(phi.targets, (from) => lastPieces.get(from) ?? from);
    }
  }
}

/** Tests those with an opcode in `picked`. */
export function someInstruction(
  { blocks }: IrFunction,
  test: (instruction: Instruction) => boolean,
  picked = EVERY_OPCODE,
): boolean {
  for (let id = 0; id < blocks.length; id++) {
    const { instructions } = blocks[id];
    for (let index = 0; index < instructions.length; index++) {
      if (picked[instructions[index].op] && test(instructions[index])) return true;
    }
  }
  return false;
}

/** Rewrites the instructions that `matches` picks, and leaves functions without one untouched. */
export function rewriteMatching(
  module: Module,
  matches: (instruction: Instruction) => boolean,
  rewrite: Rewrite,
): void {
  for (const fn of module.definitions) {
    if (!someInstruction(fn, matches)) continue;
    rewriteFunction(module, fn, (instruction, builder) =>
      matches(instruction) ? rewrite(instruction, builder) : undefined,
    );
  }
}

/** Visits those with an opcode in `picked`. */
export function forEachInstruction(
  { blocks }: IrFunction,
  visit: (instruction: Instruction, block: Block) => void,
  picked = EVERY_OPCODE,
): void {
  for (let id = 0; id < blocks.length; id++) {
    const block = blocks[id];
    const { instructions } = block;
    for (let index = 0; index < instructions.length; index++) {
      if (picked[instructions[index].op]) visit(instructions[index], block);
    }
  }
}

/** Drops the instructions that have a replacement, and brings every operand up to date. */
export function applyReplacements({ blocks }: IrFunction): void {
  for (let id = 0; id < blocks.length; id++) {
    const { instructions } = blocks[id];
    let kept = 0;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      if (instruction.replacement) continue;
      instruction.resolveOperands();
      instructions[kept++] = instruction;
    }
    if (kept < instructions.length) blocks[id].instructions = instructions.slice(0, kept);
  }
}

export function instructionCount({ blocks }: IrFunction): number {
  let count = 0;
  for (let id = 0; id < blocks.length; id++) count += blocks[id].instructions.length;
  return count;
}

/** Gives the arguments and then the instructions dense ids, and says how many there are. */
export function numberValues({ arguments: parameters, blocks }: IrFunction): number {
  let count = 0;
  for (; count < parameters.length; count++) parameters[count].id = count;
  for (let id = 0; id < blocks.length; id++) {
    const { instructions } = blocks[id];
    for (let index = 0; index < instructions.length; index++) instructions[index].id = count++;
  }
  return count;
}
