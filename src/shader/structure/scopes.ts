// A value that is used outside the body that defines it goes through a variable, which drivers turn back into registers.

import type { Builder } from '../../ir/builder.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { numberValues } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { filled, listOf } from '../../support/arrays.ts';
import { type Body, bodiesOf } from './statements.ts';

/** Hands out variables, and puts them at the start of the function all at once. */
export class Variables {
  private readonly builder: Builder;
  private readonly allocas: Instruction[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
  }

  add(type: Type, name: string): Instruction {
    const { types, constants } = this.builder;
    const alloca = new Instruction(Opcode.Alloca, types.pointer(0), [constants.i32(1)]);
    alloca.elementType = type;
    alloca.name = name;
    this.allocas.push(alloca);
    return alloca;
  }

  declare(): void {
    const [entry] = this.builder.fn.blocks;
    entry.instructions = this.allocas.concat(entry.instructions);
  }
}

class Scopes {
  private readonly builder: Builder;
  private readonly variables: Variables;
  /** By value id: the index in `blocks` of the code that defines it. */
  private readonly homes: number[];
  private readonly blocks: Block[] = [];
  /** By the same index: whether the walk is still within that code's body. */
  private readonly isVisible: boolean[] = [];
  private readonly slots = new Map<Value, Instruction>();

  constructor(builder: Builder, variables: Variables) {
    this.builder = builder;
    this.variables = variables;
    this.homes = filled(numberValues(builder.fn), 0);
  }

  walk(body: Body): void {
    const own: number[] = [];
    for (const statement of body) {
      if (statement.kind === 'code') own.push(this.walkCode(statement.block));
      else if (statement.kind === 'if') statement.condition = this.reach(statement.condition);
      else if (statement.kind === 'switch') statement.selector = this.reach(statement.selector);
      if (statement.kind !== 'code') for (const inner of bodiesOf(statement)) this.walk(inner);
    }
    for (const home of own) this.isVisible[home] = false;
  }

  private walkCode(block: Block): number {
    const { builder } = this;
    const { instructions } = block;
    const home = this.blocks.push(block) - 1;
    this.isVisible.push(true);
    block.instructions = listOf();
    builder.block = block;
    for (let position = 0; position < instructions.length; position++) {
      const instruction = instructions[position];
      const { operands } = instruction;
      builder.origin = instruction;
      for (let index = 0; index < operands.length; index++) operands[index] = this.reach(operands[index]);
      block.instructions.push(instruction);
      this.homes[instruction.id] = home;
    }
    return home;
  }

  /** The value, or a load of it where it is out of scope. */
  private reach(value: Value): Value {
    if (value.kind !== 'instruction' || value.op === Opcode.Alloca || this.isVisible[this.homes[value.id]])
      return value;
    return this.builder.load(value.type, this.slots.get(value) ?? this.addSlot(value));
  }

  private addSlot(value: Instruction): Instruction {
    const { builder } = this;
    const { block } = builder;
    const slot = this.variables.add(value.type, value.name);
    this.slots.set(value, slot);
    builder.block = this.blocks[this.homes[value.id]];
    builder.store(value, slot);
    builder.block = block;
    return slot;
  }
}

/** Requires that the function's blocks are those of the body's `code` statements. */
export function keepValuesInScope(body: Body, builder: Builder, variables: Variables): void {
  new Scopes(builder, variables).walk(body);
}
