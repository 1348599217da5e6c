// Atomic access to a value of any type, through the integer word that holds it.
import type { Builder } from '../../ir/builder.ts';
import { buildLoop } from '../../ir/control.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf, type IntType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op } from '../../spirv/enums.generated.ts';

export interface AtomicAccess {
  readonly pointer: Value;
  readonly type: Type;
  readonly align: number;
  readonly scope: Value;
  readonly semantics: Value;
}

const WORD_BYTES = 4;

export class AtomicCell {
  private readonly builder: Builder;
  private readonly access: AtomicAccess;
  /** An integer as wide as the value. */
  private readonly bits: IntType;
  private readonly word: IntType;
  private readonly address: Value;
  /** Where the value lies in its word. */
  private readonly shift: Value;

  constructor(builder: Builder, access: AtomicAccess) {
    const { types, constants } = builder;
    const { layout } = builder.module;
    const width = layout.bitsOf(access.type);
    if (width > 64) unsupported(`SPIR-V has no atomic operations on ${width} bits`);
    this.builder = builder;
    this.access = access;
    this.bits = types.int(width);
    this.word = width > 32 ? types.i64 : types.i32;
    this.address = access.pointer;
    this.shift = constants.zero(this.word);
    if (width >= 32 || access.align >= WORD_BYTES) return;
    const addressType = types.int(layout.pointerBits(addressSpaceOf(access.pointer.type)));
    const address = builder.resize(builder.cast(Opcode.PtrToInt, access.pointer, addressType), types.i32);
    const offset = builder.and(address, WORD_BYTES - 1);
    this.address = builder.offsetPointer(access.pointer, builder.sub(constants.i32(0), offset));
    this.shift = builder.shl(offset, 3);
  }

  load(): Value {
    return this.valueIn(this.atomic(Op.AtomicLoad, [this.access.semantics]));
  }

  store(value: Value): void {
    if (this.bits !== this.word) this.exchange(value);
    else this.atomic(Op.AtomicStore, [this.access.semantics, this.toBits(value)], this.builder.types.void);
  }

  exchange(value: Value): Value {
    if (this.bits !== this.word) return this.update(() => value);
    return this.valueIn(this.atomic(Op.AtomicExchange, [this.access.semantics, this.toBits(value)]));
  }

  /** Gives the old value. */
  update(compute: (old: Value) => Value): Value {
    const { builder } = this;
    const relaxed = builder.constants.i32(MemorySemantics.Relaxed);
    const [word] = buildLoop(builder, [this.atomic(Op.AtomicLoad, [relaxed])], ([expected]) => {
      const found = this.swap(expected, this.wordWith(expected, compute(this.valueIn(expected))), relaxed);
      return { next: [found], again: builder.compare(Predicate.Ne, found, expected) };
    });
    return this.valueIn(word);
  }

  /** Gives the old value, and whether it was the expected one. */
  compareExchange(expected: Value, value: Value, onFailure: Value): Value[] {
    const { builder } = this;
    const isExpected = (word: Value): Value => builder.compare(Predicate.Eq, this.bitsIn(word), this.toBits(expected));
    const outcome = (word: Value): Value[] => [this.valueIn(word), isExpected(word)];
    if (this.bits === this.word) return outcome(this.swap(this.toBits(expected), this.toBits(value), onFailure));
    // A change to the neighbours in the word is no failure, so it means another try.
    const [word] = buildLoop(builder, [this.atomic(Op.AtomicLoad, [MemorySemantics.Relaxed])], ([last]) => {
      const guess = this.wordWith(last, expected);
      const found = this.swap(guess, this.wordWith(last, value), onFailure);
      return { next: [found], again: builder.and(builder.compare(Predicate.Ne, found, guess), isExpected(found)) };
    });
    return outcome(word);
  }

  private atomic(op: Op, operands: readonly (Value | number)[], type: Type = this.word): Value {
    return this.builder.spirv(op, type, [this.address, this.access.scope, ...operands]);
  }

  private swap(expected: Value, word: Value, onFailure: Value): Value {
    return this.atomic(Op.AtomicCompareExchange, [this.access.semantics, onFailure, word, expected]);
  }

  private toBits(value: Value): Value {
    return this.builder.cast(this.holdsPointer ? Opcode.PtrToInt : Opcode.BitCast, value, this.bits);
  }

  private bitsIn(word: Value): Value {
    return this.builder.resize(this.builder.lshr(word, this.shift), this.bits);
  }

  private valueIn(word: Value): Value {
    return this.builder.cast(this.holdsPointer ? Opcode.IntToPtr : Opcode.BitCast, this.bitsIn(word), this.access.type);
  }

  private wordWith(word: Value, value: Value): Value {
    const { builder, shift } = this;
    const placed = builder.shl(builder.resize(this.toBits(value), this.word), shift);
    if (this.bits === this.word) return placed;
    const mask = builder.shl(builder.constants.int(this.word, (1n << BigInt(this.bits.bits)) - 1n), shift);
    return builder.or(builder.and(word, builder.not(mask)), placed);
  }

  private get holdsPointer(): boolean {
    return scalarOf(this.access.type).kind === 'pointer';
  }
}
