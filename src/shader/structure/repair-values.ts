// After structuring, a definition may no longer dominate a use that it always precedes at run time.
// Such a value goes through a variable, which drivers turn back into registers.

import type { Builder } from '../../ir/builder.ts';
import { FlowGraph } from '../../ir/cfg.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, numberValues } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { filled, listOf } from '../../support/arrays.ts';

/** Hands out variables, and puts them at the start of the function all at once. */
export class Variables {
  private readonly builder: Builder;
  private readonly allocas = listOf<Instruction>();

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

class Reach {
  private readonly graph: FlowGraph;
  /** By value id. */
  private readonly homes: number[];

  constructor(fn: IrFunction) {
    this.graph = new FlowGraph(fn);
    this.homes = filled(numberValues(fn), 0);
    for (const { instructions, id } of fn.blocks) {
      for (let index = 0; index < instructions.length; index++) this.homes[instructions[index].id] = id;
    }
  }

  /** Whether the value is an instruction that does not dominate the block. */
  misses(value: Value, block: Block): value is Instruction {
    if (value.kind !== 'instruction' || value.op === Opcode.Alloca) return false;
    const home = this.homes[value.id];
    return home !== block.id && home !== 0 && !this.graph.dominators.dominates(home, block.id);
  }
}

function slotsFor(fn: IrFunction, reach: Reach, variables: Variables): Map<Value, Instruction> {
  const slots = new Map<Value, Instruction>();
  forEachInstruction(fn, ({ operands }, block) => {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (reach.misses(operand, block) && !slots.has(operand)) slots.set(operand, variables.add(operand.type));
    }
  });
  return slots;
}

/** Requires a function without phis. */
export function repairValues(builder: Builder, variables: Variables): void {
  const { fn } = builder;
  const reach = new Reach(fn);
  const slots = slotsFor(fn, reach, variables);
  if (slots.size === 0) return;
  for (const block of fn.blocks) {
    const { instructions } = block;
    block.instructions = listOf();
    builder.block = block;
    for (const instruction of instructions) {
      const { operands } = instruction;
      builder.origin = instruction;
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        if (reach.misses(operand, block)) operands[index] = builder.load(operand.type, slots.get(operand) as Value);
      }
      builder.append(instruction);
      const slot = slots.get(instruction);
      if (slot) builder.store(instruction, slot);
    }
  }
}
