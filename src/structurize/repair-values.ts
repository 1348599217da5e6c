// After structuring, a definition may no longer dominate a use that it always precedes at run time.
// Such a value goes through a variable, which drivers turn back into registers.

import type { Builder } from '../ir/builder.ts';
import { FlowGraph } from '../ir/cfg.ts';
import { Instruction } from '../ir/instruction.ts';
import { Opcode } from '../ir/opcode.ts';
import { forEachInstruction, numberValues } from '../ir/rewrite.ts';
import type { Type } from '../ir/type.ts';
import { filled } from '../support/arrays.ts';

/** Hands out variables, and puts them at the start of the function all at once. */
export class Variables {
  private readonly builder: Builder;
  private readonly allocas: Instruction[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
  }

  add(type: Type): Instruction {
    const { types, constants } = this.builder;
    const alloca = new Instruction(Opcode.Alloca, types.pointer(0), [constants.i32(1)]);
    alloca.elementType = type;
    this.allocas.push(alloca);
    return alloca;
  }

  declare(): void {
    const [entry] = this.builder.fn.blocks;
    entry.instructions = this.allocas.concat(entry.instructions);
  }
}

/** Requires a function without phis. */
export function repairValues(builder: Builder, variables: Variables): void {
  const { fn } = builder;
  const dominators = new FlowGraph(fn).dominators;
  const home = filled(numberValues(fn), 0);
  forEachInstruction(fn, (instruction, block) => {
    home[instruction.id] = block.id;
  });
  const isOutOfReach = (value: Instruction, block: number): boolean =>
    value.op !== Opcode.Alloca && !dominators.dominates(home[value.id], block);

  const slots = new Map<Instruction, Instruction>();
  forEachInstruction(fn, ({ operands }, block) => {
    for (const operand of operands) {
      if (operand.kind !== 'instruction' || !isOutOfReach(operand, block.id) || slots.has(operand)) continue;
      slots.set(operand, variables.add(operand.type));
    }
  });
  if (slots.size === 0) return;

  for (const block of fn.blocks) {
    const { instructions } = block;
    block.instructions = [];
    builder.block = block;
    for (const instruction of instructions) {
      builder.origin = instruction;
      instruction.operands.forEach((operand, index) => {
        if (operand.kind !== 'instruction' || !isOutOfReach(operand, block.id)) return;
        instruction.operands[index] = builder.load(operand.type, slots.get(operand) as Instruction);
      });
      builder.append(instruction);
      const slot = slots.get(instruction);
      if (slot) builder.store(instruction, slot);
    }
  }
}
