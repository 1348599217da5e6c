// The names of one function's values and blocks, which may be used before they are defined.
import { Instruction } from '../../../ir/instruction.ts';
import { Block } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { printName } from '../print/names.ts';
import { printType } from '../print/types.ts';
import type { Lexer, Name } from './lexer.ts';

export class Scope {
  /** Grows whenever a placeholder is handed out. */
  forwardUses = 0;
  private readonly lexer: Lexer;
  private readonly values = new Map<Name, Value>();
  private readonly placeholders = new Map<Name, Instruction>();
  private readonly blocks = new Map<Name, Block>();
  /** With the place of the first use. */
  private readonly undefinedBlocks = new Map<Name, number>();
  private nextNumber = 0;

  constructor(lexer: Lexer) {
    this.lexer = lexer;
  }

  value(name: Name, type: Type, position: number): Value {
    const value = this.values.get(name) ?? this.placeholder(name, type, position);
    if (value.type !== type) this.mismatch(name, value.type, type, position);
    return value;
  }

  /** Takes the next number if there is no name. */
  defineValue(written: Name | undefined, value: Value, position: number): void {
    const name = this.claim(written, position);
    this.values.set(name, value);
    const placeholder = this.placeholders.get(name);
    if (!placeholder) return;
    if (placeholder.type !== value.type) this.mismatch(name, value.type, placeholder.type, placeholder.position);
    placeholder.replacement = value;
    this.placeholders.delete(name);
  }

  block(name: Name, position: number): Block {
    const known = this.blocks.get(name);
    if (known) return known;
    const block = new Block(typeof name === 'string' ? name : '');
    this.blocks.set(name, block);
    this.undefinedBlocks.set(name, position);
    return block;
  }

  defineBlock(written: Name | undefined, position: number): Block {
    const name = this.claim(written, position);
    const block = this.block(name, position);
    this.undefinedBlocks.delete(name);
    return block;
  }

  close(): void {
    for (const [name, { position }] of this.placeholders) {
      this.lexer.fail(`use of undefined value '%${printName(name)}'`, position);
    }
    for (const [name, position] of this.undefinedBlocks) {
      this.lexer.fail(`use of undefined label '%${printName(name)}'`, position);
    }
  }

  private placeholder(name: Name, type: Type, position: number): Instruction {
    this.forwardUses++;
    const known = this.placeholders.get(name);
    if (known) return known;
    const placeholder = new Instruction(Opcode.Freeze, type, []);
    placeholder.position = position;
    this.placeholders.set(name, placeholder);
    return placeholder;
  }

  private claim(name: Name | undefined, position: number): Name {
    if (name === undefined || name === '') return this.nextNumber++;
    if (typeof name === 'number') {
      if (name < this.nextNumber) this.lexer.fail(`'%${name}' must be numbered ${this.nextNumber} or more`, position);
      this.nextNumber = name + 1;
    } else if (this.values.has(name) || (this.blocks.has(name) && !this.undefinedBlocks.has(name))) {
      this.lexer.fail(`'%${printName(name)}' is defined twice`, position);
    }
    return name;
  }

  private mismatch(name: Name, defined: Type, used: Type, position: number): never {
    const message = `'%${printName(name)}' has type ${printType(defined)}, but is used as ${printType(used)}`;
    return this.lexer.fail(message, position);
  }
}
