// WGSL lets a driver reassociate floats, and has no way to forbid it. Mesa turns `(a + b) - a` into `b`, which ruins
// compensated sums, rounding by a magic number and our own math library. So where algebra would undo a rounding, the
// value's bits are combined with a zero that the driver cannot see, for one integer instruction.
import { isConstant, isZero } from '../../ir/constant.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Flag, isConversion, Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd } from '../../spirv/enums.generated.ts';
import { type FlowFacts, variableOf } from './flow-facts.ts';

/** How many sums within sums a driver is taken to look through. */
const REACH = 3;
const CONSTANT = 'constant';
const MOVES: readonly Opcode[] = [
  Opcode.ExtractElement,
  Opcode.InsertElement,
  Opcode.ShuffleVector,
  Opcode.ExtractValue,
  Opcode.InsertValue,
  Opcode.Select,
  Opcode.FNeg,
];

function isRounding(op: Opcode): boolean {
  return isConversion(op) || op === Opcode.FPTrunc || op === Opcode.FPExt;
}

function isOperation(value: Value, ...ops: Opcode[]): value is Instruction {
  return value.kind === 'instruction' && ops.includes(value.op);
}

function isFma(value: Value): boolean {
  return isOperation(value, Opcode.GlslStd) && value.subop === GlslStd.Fma;
}

function isSum(value: Value): boolean {
  return isOperation(value, Opcode.FAdd, Opcode.FSub) || isFma(value);
}

function withoutSign(value: Value): Value {
  return isOperation(value, Opcode.FNeg) ? withoutSign(value.operands[0]) : value;
}

function isScaling(value: Value): boolean {
  return isOperation(value, Opcode.FMul) && value.operands.some(isConstant);
}

/** The same for terms that algebra may join: `x` and `2 * x`, `x * y` and `y * x`, or two constants. */
function termOf(...factors: Value[]): string {
  const ids = factors.map(withoutSign).flatMap((factor) => (isConstant(factor) ? [] : (factor as Instruction).id));
  return ids.sort().join() || CONSTANT;
}

class Roundings {
  readonly kept = new Set<Value>();
  private readonly facts: FlowFacts;
  /** By variable of the function's own. */
  private readonly stored = new Map<Value, Value[]>();

  constructor(fn: IrFunction, facts: FlowFacts) {
    this.facts = facts;
    forEachInstruction(fn, ({ op, operands: [value, pointer] }) => {
      const variable = op === Opcode.Store && variableOf(pointer);
      if (variable && isOperation(variable, Opcode.Alloca) && !this.stored.get(variable)?.push(value))
        this.stored.set(variable, [value]);
    });
  }

  visit(instruction: Instruction): void {
    const { op, flags } = instruction;
    if (flags & Flag.AllowReassociation) return;
    const operands = instruction.operands.map(withoutSign);
    if (isSum(instruction)) this.visitSum(instruction, isFma(instruction) ? operands.slice(2) : operands);
    else if (isScaling(instruction)) this.keep(operands.filter(isScaling));
    else if (isRounding(op)) this.keep(this.sourcesOf(operands).filter((source) => isRounding(source.op)));
    // Once the call is inlined, the other side may widen it again.
    else if (op === Opcode.Call || op === Opcode.Ret)
      this.keep(this.sourcesOf(operands).filter((source) => source.op === Opcode.FPTrunc));
  }

  /** The instructions whose results these are, but for moves through lanes, selects and variables. */
  private sourcesOf(values: readonly Value[]): Instruction[] {
    const reached = new Set(values);
    for (const value of reached) {
      if (value.kind !== 'instruction') continue;
      const stored = value.op === Opcode.Load ? this.stored.get(variableOf(value.operands[0])) : undefined;
      for (const earlier of stored ?? (MOVES.includes(value.op) ? value.operands : [])) reached.add(earlier);
    }
    return [...reached].filter((value) => value.kind === 'instruction');
  }

  private visitSum(sum: Instruction, addends: readonly Value[]): void {
    const terms = this.termsOf(sum, REACH);
    if (new Set(terms).size < terms.length)
      this.keep(addends.filter((each) => isSum(each) || isOperation(each, Opcode.FMul)));
    // Fused here and rounded elsewhere, a product would have two values.
    const isStrict = (product: Value): boolean =>
      isOperation(product, Opcode.FMul) && !(product.flags & Flag.AllowContract) && this.facts.isShared(product);
    this.keep(addends.filter(isStrict));
  }

  private termsOf(sum: Instruction, reach: number): string[] {
    const own = isFma(sum) ? [termOf(sum.operands[0], sum.operands[1])] : [];
    const inner = sum.operands.slice(2 * own.length).flatMap((operand) => {
      const addend = withoutSign(operand);
      if (this.kept.has(addend)) return termOf(addend);
      if (addend.kind !== 'instruction') return termOf(addend);
      if (addend.op === Opcode.FMul) return termOf(...addend.operands);
      return [termOf(addend), ...(isSum(addend) && reach > 0 ? this.termsOf(addend, reach - 1) : [])];
    });
    return [...own, ...inner];
  }

  private keep(values: readonly Value[]): void {
    for (const value of values) this.kept.add(value);
  }
}

/** The values that must be hidden from algebra. Requires numbered values. */
export function findKeptRoundings(fn: IrFunction, facts: FlowFacts): ReadonlySet<Value> {
  const roundings = new Roundings(fn, facts);
  forEachInstruction(fn, (instruction) => roundings.visit(instruction));
  return roundings.kept;
}

function hasLane(value: Value, number: number): boolean {
  if (scalarOf(value.type).kind !== 'float') return false;
  if (value.kind === 'composite') return value.elements.some((lane) => hasLane(lane, number));
  return value.kind === 'float' ? decodeFloat(value.type, value.bits) === number : number === 0 && isZero(value);
}

/**
 * Whether to hide an operand. `x - x`, `x / x`, `x * 0`, `x + 0`, `0 - x` and `0 / x` are not what algebra makes of
 * them, where `x` is negative, infinite or a zero.
 */
export function invitesFolding({ op, flags, operands }: Instruction, place: number): boolean {
  if (flags & Flag.NoNaNs) return false;
  if (op === Opcode.FMul || op === Opcode.FAdd) return hasLane(operands[place], 0);
  const isDifferenceOrQuotient = op === Opcode.FSub || op === Opcode.FDiv;
  return isDifferenceOrQuotient && place === 0 && (operands[0] === operands[1] || hasLane(operands[0], 0));
}

/**
 * The arm of a select to hide. NVIDIA makes `x > 4 ? 4 : x` a minimum, which loses a NaN, and Mesa makes
 * `c ? -1 : 0` a negation, which gives -0.
 */
export function foldedArm({ flags, operands: [condition, ...arms] }: Instruction): Value | undefined {
  if (flags & Flag.NoNaNs) return undefined;
  if (arms.some((arm) => hasLane(arm, -1))) {
    const zero = arms.find((arm) => hasLane(arm, 0));
    if (zero) return zero;
  }
  const isCompared = isOperation(condition, Opcode.FCmp) && arms.every((arm) => condition.operands.includes(arm));
  return isCompared ? arms.find((arm) => !isConstant(arm)) : undefined;
}
