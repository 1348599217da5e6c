// Folds what is known, takes branches whose way is known, joins straight runs of blocks and removes dead code.
// No instruction is copied, and none comes to run under another condition, so convergent operations are safe.

import { numberBlocks, orderBlocks, predecessorsOf } from '../../ir/cfg.ts';
import { isUndefined } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { applyReplacements } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';
import { removeDeadCode } from './dead-code.ts';
import { knownValue } from './known-values.ts';

/** A round finds all that flows forward; a further one is only for what comes around a loop. */
const MAX_ROUNDS = 8;

function knownSuccessor({ op, operands, targets }: Instruction): Block | undefined {
  if (op !== Opcode.CondBr && op !== Opcode.Switch) return undefined;
  const [selector] = operands;
  if (targets.every((target) => target === targets[0])) return targets[0];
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
    for (const block of fn.blocks) {
      for (const { id } of block.successors) {
        if (id > block.id) continue;
        mayRun[id] = 1;
        this.hasLoop = true;
      }
    }
    for (const block of fn.blocks) if (mayRun[block.id]) this.simplifyBlock(block);
    if (this.changedEdges) orderBlocks(fn);
    if (this.changedValues) applyReplacements(fn);
    return this.hasLoop && (this.changedValues || this.changedEdges);
  }

  private simplifyBlock(block: Block): void {
    let hasEmptyStore = false;
    for (const instruction of block.instructions) {
      if (this.changedValues) instruction.resolveOperands();
      const value =
        instruction.op === Opcode.Phi ? this.knownPhi(instruction, block) : knownValue(this.module, instruction);
      instruction.replacement = value;
      this.changedValues ||= value !== undefined;
      hasEmptyStore ||= storesNothing(instruction);
    }
    if (hasEmptyStore) block.instructions = block.instructions.filter((instruction) => !storesNothing(instruction));
    const { terminator } = block;
    const successor = knownSuccessor(terminator);
    if (successor) {
      terminator.op = Opcode.Br;
      terminator.operands = [];
      terminator.targets = [successor];
      this.changedEdges = true;
    }
    for (const { id } of terminator.targets) if (id > block.id) this.isEntered[id] = this.mayRun[id] = 1;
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

/** Appends to each block the one that only it leads to. */
function mergeBlocks(fn: IrFunction): void {
  const predecessors = predecessorsOf(fn);
  const heads = fn.blocks.slice();
  const follows = (branch: Instruction): boolean =>
    branch.op === Opcode.Br &&
    predecessors[branch.targets[0].id].length === 1 &&
    branch.targets[0].instructions[0].op !== Opcode.Phi;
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
  if (kept.length === heads.length) return;
  for (const block of kept) {
    for (const phi of block.instructions) {
      if (phi.op !== Opcode.Phi) break;
      phi.targets = phi.targets.map(({ id }) => heads[id]);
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
