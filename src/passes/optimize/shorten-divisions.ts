// No GPU divides 64-bit integers in hardware, and most that a kernel divides are indices that fit in a word.
// Where the ranges do not show that, a test at run time does.
import { isWithin, Ranges, unsignedRange } from '../../analysis/ranges.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { byOpcode, isDivision, Opcode, Predicate } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { removeDeadCode } from './dead-code.ts';
import { isSlowWhenWide, narrowSlowOperations } from './narrow-integers.ts';
import { simplify } from './simplify.ts';

const DIVISIONS = byOpcode(isDivision);
const WORD = unsignedRange(32);

/** A quotient and its remainder. The one that nothing uses is dead code. */
type Division = readonly Value[];

function divide(builder: Builder, op: Opcode, dividend: Value, divisor: Value): Value[] {
  const quotient = builder.binary(op, dividend, divisor);
  return [quotient, builder.sub(dividend, builder.mul(quotient, divisor))];
}

function isWord(builder: Builder, value: Value): Value {
  return builder.compare(Predicate.Eq, builder.resize(builder.lshr(value, 32), builder.types.i32), 0);
}

/** Needs no branch: a divisor that is larger than a word goes into a word no times. */
function divideWord(builder: Builder, dividend: Value, divisor: Value): Division {
  const { i32, i64 } = builder.types;
  const fits = isWord(builder, divisor);
  const word = builder.resize(dividend, i32);
  const [quotient, remainder] = divide(
    builder,
    Opcode.UDiv,
    word,
    builder.select(fits, builder.resize(divisor, i32), 1),
  );
  return [builder.select(fits, quotient, 0), builder.select(fits, remainder, word)].map((part) =>
    builder.resize(part, i64),
  );
}

function divideAny(builder: Builder, op: Opcode, dividend: Value, divisor: Value): Division {
  const { i32, i64 } = builder.types;
  const onWords = (): Value[] =>
    divide(builder, Opcode.UDiv, builder.resize(dividend, i32), builder.resize(divisor, i32)).map((part) =>
      builder.resize(part, i64),
    );
  return buildIfElse(builder, isWord(builder, builder.or(dividend, divisor)), onWords, () =>
    divide(builder, op, dividend, divisor),
  );
}

/** A driver multiplies where the divisor is a constant. */
function isSlow({ op, type, operands }: Instruction): boolean {
  return isDivision(op) && type.kind === 'int' && type.bits === 64 && operands[1].kind !== 'int';
}

interface Site {
  readonly block: Block;
  readonly hasWordDividend: boolean;
}

interface Done extends Site {
  readonly op: Opcode;
  readonly divisor: Value;
  readonly division: Division;
}

function testAtRunTime(module: Module, fn: IrFunction): void {
  const ranges = new Ranges(fn);
  const sites = new Map<Instruction, Site>();
  const note = (instruction: Instruction, block: Block): void => {
    if (!isSlow(instruction)) return;
    sites.set(instruction, { block, hasWordDividend: isWithin(ranges.of(instruction.operands[0]), WORD) });
  };
  forEachInstruction(fn, note, DIVISIONS);
  /** The latest for each dividend, since its remainder is often asked for too. */
  const latest = new Map<Value, Done>();
  const shorten = (instruction: Instruction, builder: Builder): Value | undefined => {
    const site = sites.get(instruction);
    if (!site) return undefined;
    const [dividend, divisor] = instruction.operands;
    const isUnsigned = instruction.op === Opcode.UDiv || instruction.op === Opcode.URem;
    const op = isUnsigned ? Opcode.UDiv : Opcode.SDiv;
    let done = latest.get(dividend);
    if (done?.block !== site.block || done.op !== op || done.divisor !== divisor) {
      const division =
        isUnsigned && site.hasWordDividend
          ? divideWord(builder, dividend, divisor)
          : divideAny(builder, op, dividend, divisor);
      done = { ...site, op, divisor, division };
      latest.set(dividend, done);
    }
    return done.division[instruction.op === op ? 0 : 1];
  };
  rewriteFunction(module, fn, shorten, DIVISIONS);
  removeDeadCode(fn);
}

export function shortenDivisions(module: Module, fn: IrFunction): void {
  if (!someInstruction(fn, isSlowWhenWide)) return;
  // A work-item's id shows its range only once it has been taken out of its vector.
  simplify(module, fn);
  narrowSlowOperations(module, fn);
  if (someInstruction(fn, isSlow)) testAtRunTime(module, fn);
}
