import { predecessorsOf } from '../ir/cfg.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';

/** By block id, which this sets: the results of earlier instructions that the block or a later one still reads. */
export function liveAtStart(fn: IrFunction): Set<Instruction>[] {
  const predecessors = predecessorsOf(fn);
  const homes = new Map<Instruction, Block>();
  forEachInstruction(fn, (instruction, block) => homes.set(instruction, block));
  const live = fn.blocks.map(() => new Set<Instruction>());
  forEachInstruction(fn, ({ op, operands, targets }, block) => {
    operands.forEach((value, index) => {
      if (value.kind !== 'instruction') return;
      const pending = [op === Opcode.Phi ? targets[index] : block];
      // The loop also meets what it adds.
      for (const user of pending) {
        if (user === homes.get(value) || live[user.id].has(value)) continue;
        live[user.id].add(value);
        for (const from of predecessors[user.id]) pending.push(from);
      }
    });
  });
  return live;
}
