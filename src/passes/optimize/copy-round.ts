// One round of a loop as straight code, which is what unrolling is made of.

import type { SimpleLoop } from '../../analysis/simple-loops.ts';
import { phisOf } from '../../ir/cfg.ts';
import { noteRound } from '../../ir/debug-tracking.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { listOf, mapped } from '../../support/arrays.ts';

/** The edge that is to lead into the next round, and what it brings to the header's phis. */
export interface Inflow {
  readonly from: Block;
  readonly values: readonly Value[];
}

export function inflowOf(loop: SimpleLoop): Inflow {
  return { from: loop.before, values: phisOf(loop.header).map((phi) => loop.initial(phi)) };
}

export function redirect({ terminator }: Block, from: Block, to: Block): void {
  terminator.targets = mapped(terminator.targets, (target) => (target === from ? to : target));
}

export function decideBranch({ terminator }: Block, target: Block): void {
  terminator.op = Opcode.Br;
  terminator.operands = listOf();
  terminator.targets = [target];
}

/** Makes the edge, which already leads to the header, the loop's way in. */
export function enterLoop(loop: SimpleLoop, { from, values }: Inflow): void {
  for (const [index, phi] of phisOf(loop.header).entries()) {
    phi.operands = [values[index], loop.next(phi)];
    phi.targets = [from, loop.latch];
  }
}

/**
 * Puts a copy of the loop's blocks on an edge to its header, and gives the copy's own edge to the header. In the copy,
 * `test` stays in the loop. Its other exits are kept, and their phis gain entries. The blocks are left out of order.
 */
export function copyRound(fn: IrFunction, loop: SimpleLoop, test: Block, { from, values }: Inflow): Inflow {
  const { header, latch } = loop;
  const carried = phisOf(header);
  const copies = new Map<Value, Value>(carried.map((phi, index) => [phi, values[index]]));
  const blocks = new Map(loop.blocks.map((block) => [block, new Block()]));
  const copyOf = (value: Value): Value => copies.get(value) ?? value;
  const blockOf = (block: Block): Block => blocks.get(block) ?? block;
  for (const [block, copy] of blocks) {
    copy.instructions = block.instructions.slice(block === header ? carried.length : 0).map((instruction) => {
      const twin = instruction.copy(instruction.type, instruction.operands);
      copies.set(instruction, twin);
      return twin;
    });
    fn.blocks.push(copy);
  }
  decideBranch(blockOf(test), test.successors[loop.holds(test.successors[0]) ? 0 : 1]);
  const rewire = (twin: Instruction): void => {
    twin.operands = mapped(twin.operands, copyOf);
    if (twin.targets.length === 0) return;
    twin.targets = mapped(twin.targets, (block) =>
      block === header && twin.op !== Opcode.Phi ? block : blockOf(block),
    );
  };
  for (const copy of blocks.values()) copy.instructions.forEach(rewire);
  noteRound(
    [...blocks.values()].flatMap(({ instructions }) => instructions),
    copyOf,
    latch.terminator,
  );
  for (const block of loop.exiting) {
    const exits = block === test ? [] : new Set(block.successors.filter((target) => !loop.holds(target)));
    for (const phi of [...exits].flatMap(phisOf)) {
      phi.operands = [...phi.operands, copyOf(phi.operands[phi.targets.indexOf(block)])];
      phi.targets = [...phi.targets, blockOf(block)];
    }
  }
  blockOf(latch).terminator.metadata = undefined;
  redirect(from, header, blockOf(header));
  return { from: blockOf(latch), values: carried.map((phi) => copyOf(loop.next(phi))) };
}
