// Does in 32 bits the 64-bit work whose values fit, as `size_t` arithmetic on indices does. Sums, products and the
// like are left: once they are split into words, their upper words are dead code if nothing needs them.
import { isWithin, type Range, Ranges, signedRange, unsignedRange } from '../../analysis/ranges.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { byOpcode, Opcode, Predicate } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd } from '../../spirv/enums.generated.ts';

const UNSIGNED_WORD = unsignedRange(32);
const SIGNED_WORD = signedRange(32);

/** The operations that look at upper bits, each with what it is on numbers that are not negative. */
const UNSIGNED_FORMS: Partial<Record<Opcode, Opcode>> = {
  [Opcode.UDiv]: Opcode.UDiv,
  [Opcode.SDiv]: Opcode.UDiv,
  [Opcode.URem]: Opcode.URem,
  [Opcode.SRem]: Opcode.URem,
  [Opcode.UIToFP]: Opcode.UIToFP,
  [Opcode.SIToFP]: Opcode.UIToFP,
};

const SLOW = byOpcode((op) => op in UNSIGNED_FORMS);

class Narrowing {
  private readonly ranges: Ranges;
  /** The instruction that each new value stands for. */
  private readonly originals = new Map<Value, Value>();

  constructor(fn: IrFunction) {
    this.ranges = new Ranges(fn);
  }

  rewrite(instruction: Instruction, builder: Builder): Value | undefined {
    const { op, type, operands } = instruction;
    const { i32, i64 } = builder.types;
    if (op === Opcode.Phi || op === Opcode.ZExt || op === Opcode.SExt) return undefined;
    // So that the upper word of a counter is not carried around its loop.
    for (const [index, operand] of operands.entries()) {
      const isWidePhi = operand.kind === 'instruction' && operand.op === Opcode.Phi && operand.type === i64;
      if (!isWidePhi || !this.fit([operand], UNSIGNED_WORD)) continue;
      operands[index] = builder.resize(builder.resize(operand, i32), i64);
      this.originals.set(operands[index], operand);
    }
    let result = this.onWords(instruction, builder);
    if (!result && type === i64 && this.fit([instruction], UNSIGNED_WORD)) {
      result = builder.resize(builder.resize(builder.append(instruction.copy(type, operands)), i32), i64);
    }
    if (result?.kind === 'instruction') this.originals.set(result, instruction);
    return result;
  }

  private fit(values: readonly Value[], word: Range): boolean {
    return values.every((value) => isWithin(this.ranges.of(this.originals.get(value) ?? value), word));
  }

  onWords(instruction: Instruction, builder: Builder): Value | undefined {
    const isWide =
      instruction.operands.length > 0 && instruction.operands.every(({ type }) => type === builder.types.i64);
    const result = isWide ? this.narrowed(instruction, builder) : undefined;
    if (result?.kind === 'instruction') this.originals.set(result, instruction);
    return result;
  }

  private narrowed({ op, subop, type, operands }: Instruction, builder: Builder): Value | undefined {
    const { i32, i64 } = builder.types;
    const isUnsigned = this.fit(operands, UNSIGNED_WORD);
    if (!isUnsigned && !this.fit(operands, SIGNED_WORD)) return undefined;
    const apply = (narrow: Opcode, variant = 0): Value => {
      const words = operands.map((operand) => builder.resize(operand, i32));
      const result = builder.emit(narrow, type === i64 ? i32 : type, words, variant);
      return type === i64 ? builder.resize(result, i64, !isUnsigned) : result;
    };
    // Extending the sign keeps both orders.
    if (op === Opcode.ICmp)
      return apply(op, isUnsigned && subop >= Predicate.Sgt ? subop - Predicate.Sgt + Predicate.Ugt : subop);
    if (op === Opcode.GlslStd) {
      const isMinimum = subop === GlslStd.UMin || subop === GlslStd.SMin;
      if (!isMinimum && subop !== GlslStd.UMax && subop !== GlslStd.SMax) return undefined;
      return apply(op, !isUnsigned ? subop : isMinimum ? GlslStd.UMin : GlslStd.UMax);
    }
    const narrow = isUnsigned ? UNSIGNED_FORMS[op] : op === Opcode.SIToFP ? op : undefined;
    return narrow === undefined ? undefined : apply(narrow);
  }
}

export function narrowIntegers(module: Module, fn: IrFunction): void {
  if (!someInstruction(fn, ({ type }) => type === module.types.i64)) return;
  const narrowing = new Narrowing(fn);
  rewriteFunction(module, fn, (instruction, builder) => narrowing.rewrite(instruction, builder));
}

/** Where a target has 64-bit integers, only their divisions and conversions are much slower than those of words. */
export function isSlowWhenWide({ op, operands }: Instruction): boolean {
  return SLOW[op] && operands[0].type.kind === 'int' && operands[0].type.bits === 64;
}

export function narrowSlowOperations(module: Module, fn: IrFunction): void {
  const narrowing = new Narrowing(fn);
  const narrow: Rewrite = (instruction, builder) =>
    instruction.decorations ? undefined : narrowing.onWords(instruction, builder);
  rewriteFunction(module, fn, narrow, SLOW);
}
