// Makes every loop of a module end: a work-item that has gone round one too often notes its line, and stops.
import { Builder } from '../../src/ir/builder.ts';
import { phisOf } from '../../src/ir/cfg.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import { Block, GlobalVariable, type IrFunction, type Module } from '../../src/ir/module.ts';
import { Predicate } from '../../src/ir/opcode.ts';
import { AddressSpace } from '../../src/ir/type.ts';
import { buildTrap } from '../../src/passes/intrinsics/trap.ts';
import { EDITED } from '../problems.ts';

/** An i32 that a module with loops gains: zero, or the line of a loop that was cut short, or -1 if that has none. */
export const OVERRUN = 'volute_overrun';

/** By the block that it goes back to: a branch that closes a loop. Requires blocks in reverse postorder. */
function latchesOf({ blocks }: IrFunction): Map<Block, Instruction> {
  const passed = new Set<Block>();
  const latches = new Map<Block, Instruction>();
  for (const block of blocks) {
    passed.add(block);
    for (const target of block.successors) if (passed.has(target)) latches.set(target, block.terminator);
  }
  return latches;
}

function lineOf({ file, source }: Module, { location, position }: Instruction): number {
  const inText = file === EDITED && position >= 0 ? source?.placeOf(position).line : undefined;
  return inText || (location?.file.endsWith(EDITED) && location.line) || -1;
}

/** The count is never reset, so nested loops do not multiply the limit. */
function guard(builder: Builder, header: Block, rounds: number, giveUp: () => void): void {
  const { fn, types, constants } = builder;
  const [check, overrun] = [new Block(), new Block()];
  for (const { terminator } of fn.blocks) {
    terminator.targets = terminator.targets.map((target) => (target === header ? check : target));
  }
  const count = builder.alloca(types.i32);
  builder.insertAt(fn.blocks[0], -1, () => builder.store(constants.i32(0), count));
  builder.enter(check);
  check.instructions = header.instructions.splice(0, phisOf(header).length);
  const next = builder.add(builder.load(types.i32, count), 1);
  builder.store(next, count);
  builder.branchIf(builder.compare(Predicate.Ugt, next, rounds), overrun, header);
  builder.enter(overrun);
  giveUp();
}

export function withGuardedLoops(module: Module, rounds: number): Module {
  const { types, constants } = module;
  const overrun = new GlobalVariable(OVERRUN, types.pointer(AddressSpace.Global), types.i32);
  overrun.initializer = constants.i32(0);
  for (const fn of module.definitions) {
    const builder = new Builder(module, fn);
    for (const [header, latch] of latchesOf(fn)) {
      if (!module.variables.includes(overrun)) module.variables.push(overrun);
      guard(builder, header, rounds, () => {
        builder.store(constants.i32(lineOf(module, latch)), overrun);
        buildTrap(builder);
      });
    }
  }
  return module;
}
