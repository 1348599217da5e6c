// The walk that lowering passes share: each instruction is kept, dropped, or replaced by what a builder makes.
import { Builder } from './builder.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction, Module } from './module.ts';
import { isTerminator, Opcode } from './opcode.ts';
import { recordProblem } from './problem.ts';
import type { Value } from './value.ts';

/**
 * Sees an instruction whose operands are up to date (but for a phi's), and may build code, new blocks included,
 * in front of it. Gives `undefined` to keep it, `null` to drop it, or the value that replaces it.
 * May throw Unsupported.
 */
export type Rewrite = (instruction: Instruction, builder: Builder) => Value | null | undefined;

/** Requires each block to follow its dominators, and keeps it so. */
export function rewriteFunction(module: Module, fn: IrFunction, rewrite: Rewrite): void {
  if (fn.isDeclaration) return;
  const builder = new Builder(module, fn);
  const blocks = fn.blocks;
  const lastPieces = new Map<Block, Block>();
  fn.blocks = [];
  for (const block of blocks) {
    const instructions = block.instructions;
    block.instructions = [];
    module.growthLeft += instructions.length;
    builder.enter(block);
    for (const instruction of instructions) rewriteInstruction(instruction, builder, rewrite);
    if (builder.block !== block) lastPieces.set(block, builder.block);
  }
  for (const block of blocks) {
    for (const phi of block.instructions) {
      if (phi.op !== Opcode.Phi) break;
      phi.resolveOperands();
      if (lastPieces.size > 0) phi.targets = phi.targets.map((from) => lastPieces.get(from) ?? from);
    }
  }
}

function rewriteInstruction(instruction: Instruction, builder: Builder, rewrite: Rewrite): void {
  instruction.resolveOperands();
  builder.origin = instruction;
  let result: Value | null | undefined;
  try {
    result = rewrite(instruction, builder);
  } catch (error) {
    recordProblem(builder.module.problems, error, builder.fn, instruction);
    if (!isTerminator(instruction.op)) result = builder.constants.poison(instruction.type);
  }
  if (result === undefined || result === instruction) builder.append(instruction);
  else if (result !== null) instruction.replacement = result;
}

export function someInstruction(fn: IrFunction, test: (instruction: Instruction) => boolean): boolean {
  for (const block of fn.blocks) for (const instruction of block.instructions) if (test(instruction)) return true;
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

export function forEachInstruction(fn: IrFunction, visit: (instruction: Instruction, block: Block) => void): void {
  for (const block of fn.blocks) for (const instruction of block.instructions) visit(instruction, block);
}

/** Drops the instructions that have a replacement, and brings every operand up to date. */
export function applyReplacements(fn: IrFunction): void {
  for (const block of fn.blocks) {
    block.instructions = block.instructions.filter((instruction) => !instruction.replacement);
    for (const instruction of block.instructions) instruction.resolveOperands();
  }
}

/** Gives the arguments and then the instructions dense ids, and says how many there are. */
export function numberValues(fn: IrFunction): number {
  let count = 0;
  for (const argument of fn.arguments) argument.id = count++;
  for (const block of fn.blocks) for (const instruction of block.instructions) instruction.id = count++;
  return count;
}
