// The operands of one function's instructions. A value is named by its distance back from the next value number.
import { Instruction } from '../../../ir/instruction.ts';
import type { Block } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { listOf } from '../../../support/arrays.ts';
import type { MetadataTable } from './metadata.ts';
import type { Reader } from './reader.ts';

export class Operands {
  readonly reader: Reader;
  readonly metadata: MetadataTable;
  blocks = listOf<Block>();
  /** Set whenever a placeholder is handed out. */
  usedForward = false;
  private placeholders = new Map<number, Instruction>();
  /** Operands gather here, since an array that grows has room for many more. */
  private readonly spare = listOf<Value>();
  private spareCount = 0;

  constructor(reader: Reader, metadata: MetadataTable) {
    this.reader = reader;
    this.metadata = metadata;
  }

  /** A value that has its type after it if it is not yet defined. */
  typed(): Value {
    const number = (this.reader.valueCount - this.reader.next()) | 0;
    return this.reader.valueAt(number) ?? this.placeholder(number, this.reader.valueType());
  }

  /** A value whose type follows from others. The verifier checks that it has that type. */
  ofType(type: Type): Value {
    return this.at((this.reader.valueCount - this.reader.next()) | 0, type);
  }

  argument(type: Type): Value {
    if (type.kind !== 'metadata') return this.ofType(type);
    return { kind: 'metadata', type, metadata: this.metadata.get((this.reader.valueCount - this.reader.next()) | 0) };
  }

  /** In a phi the distance has a sign, in its lowest bit. */
  incoming(type: Type): Value {
    const encoded = this.reader.next();
    return this.at(this.reader.valueCount + (encoded & 1 ? encoded >>> 1 : -(encoded >>> 1)), type);
  }

  absolute(type: Type): Value {
    return this.at(this.reader.next(), type);
  }

  block(): Block {
    return this.blocks[this.reader.next()] ?? unsupported('a block is not defined');
  }

  gather(value: Value): void {
    this.spare[this.spareCount++] = value;
  }

  gathered(): Value[] {
    const count = this.spareCount;
    this.spareCount = 0;
    return this.spare.slice(0, count);
  }

  /** Gives each placeholder its value, once the function is read. */
  resolvePlaceholders(): void {
    if (this.placeholders.size === 0) return;
    for (const [number, placeholder] of this.placeholders) {
      const value = this.reader.valueAt(number) ?? unsupported(`value ${number} is not defined`);
      if (value.type !== placeholder.type) unsupported(`value ${number} is used with another type than its own`);
      placeholder.replacement = value;
    }
    // V8 links a cleared table to the next, which would keep every function alive through minor collections.
    this.placeholders = new Map();
  }

  private at(number: number, type: Type): Value {
    return this.reader.valueAt(number) ?? this.placeholder(number, type);
  }

  private placeholder(number: number, type: Type): Instruction {
    this.usedForward = true;
    const placeholder = this.placeholders.get(number) ?? new Instruction(Opcode.Freeze, type, listOf());
    if (placeholder.type !== type) unsupported(`value ${number} is used with two types`);
    this.placeholders.set(number, placeholder);
    return placeholder;
  }
}
