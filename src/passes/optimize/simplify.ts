// Folds what is known, takes branches whose way is known, joins straight runs of blocks and removes dead code.
// No instruction is copied, and none comes to run under another condition, so convergent operations are safe.

import { numberBlocks, orderBlocks } from '../../ir/cfg.ts';
import { isUndefined } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { applyReplacements } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { filled, listOf, mapped } from '../../support/arrays.ts';
import { removeDeadCode } from './dead-code.ts';
import { knownValue } from './known-values.ts';

/** A round finds all that flows forward; a further one is only for what comes around a loop. */
const MAX_ROUNDS = 8;

function knownSuccessor({ op, operands, targets }: Instruction): Block | undefined {
  if (op !== Opcode.CondBr && op !== Opcode.Switch) return undefined;
  const selector = operands[0];
  if (targets[0] === targets[targets.length - 1] && new Set(targets).size === 1) return targets[0];
  if (selector.kind !== 'int') return undefined;
  return targets[op === Opcode.CondBr ? 1 - Number(selector.value) : Math.max(operands.indexOf(selector, 1), 0)];
}

/** Memory may keep what it held. */
function storesNothing({ op, operands, flags, atomic }: Instruction): boolean {
  return op === Opcode.Store && isUndefined(operands[0]) && !(flags & Flag.Volatile) && !atomic;
}

/** One pass over the blocks in order. */
class Round {
  private readonly module: Module;
  private readonly fn: IrFunction;
  /** By block id: whether an earlier block that runs may branch to it. */
  private readonly isEntered: number[];
  /** By block id: whether it is entered, or the same or a later block branches to it. */
  private readonly mayRun: number[];
  private changedValues = false;
  private changedEdges = false;
  private hasLoop = false;

  constructor(module: Module, fn: IrFunction) {
    this.module = module;
    this.fn = fn;
    this.isEntered = filled(fn.blocks.length, 0);
    this.mayRun = filled(fn.blocks.length, 0);
  }

  /** Says whether another round may find more. */
  run(): boolean {
    const { fn, mayRun } = this;
    mayRun[0] = 1;
    const { blocks } = fn;
    for (let from = 0; from < blocks.length; from++) {
      const { successors } = blocks[from];
      for (let edge = 0; edge < successors.length; edge++) {
        if (successors[edge].id > from) continue;
        mayRun[successors[edge].id] = 1;
        this.hasLoop = true;
      }
    }
    for (let id = 0; id < blocks.length; id++) {
      if (!mayRun[id]) continue;
      this.simplifyValues(blocks[id]);
      this.simplifyBranch(blocks[id]);
    }
    if (this.changedEdges) orderBlocks(fn);
    if (this.changedValues) applyReplacements(fn);
    return this.hasLoop && (this.changedValues || this.changedEdges);
  }

  private simplifyValues(block: Block): void {
    const { instructions } = block;
    let hasEmptyStore = false;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      if (this.changedValues) instruction.resolveOperands();
      const value =
        instruction.op === Opcode.Phi ? this.knownPhi(instruction, block) : knownValue(this.module, instruction);
      instruction.replacement = value;
      this.changedValues ||= value !== undefined;
      hasEmptyStore ||= storesNothing(instruction);
    }
    if (hasEmptyStore) block.instructions = instructions.filter((instruction) => !storesNothing(instruction));
  }

  private simplifyBranch(block: Block): void {
    const { terminator } = block;
    const successor = knownSuccessor(terminator);
    if (successor) {
      terminator.op = Opcode.Br;
      terminator.operands = listOf();
      terminator.targets = [successor];
      this.changedEdges = true;
    }
    for (let edge = 0; edge < terminator.targets.length; edge++) {
      const { id } = terminator.targets[edge];
      if (id > block.id) this.isEntered[id] = this.mayRun[id] = 1;
    }
  }

  private isDeadEdge(from: Block, to: Block): boolean {
    if (from.id >= to.id) return false;
    const { op, targets } = from.terminator;
    return !this.mayRun[from.id] || (op === Opcode.Br && targets[0] !== to);
  }

  /** The value comes by an edge from an earlier block, so replacements cannot form a cycle. */
  private knownPhi(phi: Instruction, block: Block): Value | undefined {
    if (!this.isEntered[block.id]) return undefined;
    let only: Value | undefined;
    let undefinedValue: Value | undefined;
    for (let entry = 0; entry < phi.operands.length; entry++) {
      const value = phi.operands[entry];
      if (value === phi || value === only || this.isDeadEdge(phi.targets[entry], block)) continue;
      if (isUndefined(value)) undefinedValue = value.kind === 'undef' ? value : (undefinedValue ?? value);
      else if (only) return undefined;
      else only = value;
    }
    // An instruction need not dominate an edge on which the phi is undefined.
    return undefinedValue && only?.kind === 'instruction' ? undefined : (only ?? undefinedValue);
  }
}

/** By block id, which must be set. */
function edgeCounts({ blocks }: IrFunction): number[] {
  const counts = filled(blocks.length, 0);
  for (let from = 0; from < blocks.length; from++) {
    const { successors } = blocks[from];
    for (let edge = 0; edge < successors.length; edge++) counts[successors[edge].id]++;
  }
  return counts;
}

/** Appends to each block the one that only it leads to. */
function mergeBlocks(fn: IrFunction): void {
  const waysIn = edgeCounts(fn);
  const follows = ({ op, targets }: Instruction): boolean =>
    op === Opcode.Br && waysIn[targets[0].id] === 1 && targets[0].instructions[0].op !== Opcode.Phi;
  if (!fn.blocks.some(({ terminator }) => follows(terminator))) return;
  const heads = fn.blocks.slice();
  const kept = fn.blocks.filter((block) => {
    if (heads[block.id] !== block) return false;
    while (follows(block.terminator)) {
      const { targets, metadata } = block.instructions.pop() as Instruction;
      heads[targets[0].id] = block;
      for (const instruction of targets[0].instructions) block.instructions.push(instruction);
      block.terminator.metadata ??= metadata;
    }
    return true;
  });
  for (const block of kept) {
    for (const phi of block.instructions) {
      if (phi.op !== Opcode.Phi) break;
      phi.targets = mapped(phi.targets, ({ id }) => heads[id]);
    }
  }
  fn.blocks = kept;
  numberBlocks(fn);
}

export function simplify(module: Module, fn: IrFunction): void {
  if (fn.isDeclaration) return;
  numberBlocks(fn);
  for (let round = 0; round < MAX_ROUNDS && new Round(module, fn).run(); round++);
  removeDeadCode(fn);
  if (fn.blocks.length > 1) mergeBlocks(fn);
}
