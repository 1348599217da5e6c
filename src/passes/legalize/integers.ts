// An integer of a width that the target lacks is held in the next wider one, or in several limbs of the widest.
// The bits above its width are always zero; signed operations first fill them with the sign.

import type { Builder } from '../../ir/builder.ts';
import type { Constant, ConstantInt } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isBitwise, isCast, isIntegerBinary, isShift, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf, type IntType, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd } from '../../spirv/enums.generated.ts';
import { accessPart } from './accesses.ts';
import { type Legality, Work } from './legality.ts';
import { addLimbs, compareLimbs, type Limbs, multiplyLimbs, shiftLimbs } from './limbs.ts';
import { type PartsOf, type Representation, rebuild } from './retype.ts';

/** Bytes of one limb that a single access covers. */
interface Span {
  readonly limb: number;
  readonly offset: number;
  readonly shift: number;
  readonly type: IntType;
}

const EXTREMA: Partial<Record<GlslStd, Predicate>> = {
  [GlslStd.UMin]: Predicate.Ult,
  [GlslStd.UMax]: Predicate.Ugt,
  [GlslStd.SMin]: Predicate.Slt,
  [GlslStd.SMax]: Predicate.Sgt,
  [GlslStd.SAbs]: Predicate.Sgt,
};

function limbTypesOf(legality: Legality, type: Type): IntType[] {
  if (legality.isLegal(type)) return [type as IntType];
  const { integerWidths } = legality.rules;
  const bits = scalarBits(type);
  const width = integerWidths.find((legal) => legal >= bits) ?? integerWidths[integerWidths.length - 1];
  return new Array<IntType>(Math.ceil(bits / width)).fill(legality.module.types.int(width));
}

export function integersAsLimbs(legality: Legality): Representation {
  const constantParts = (constant: Constant): Constant[] =>
    limbTypesOf(legality, constant.type).map((limb, index) =>
      legality.module.constants.int(limb, (constant as ConstantInt).value >> BigInt(index * limb.bits)),
    );
  return {
    work: Work.Integers,
    partTypes: (type) => limbTypesOf(legality, type),
    constantParts,
    lower: (instruction, builder, partsOf) => new IntegerLowering(legality, builder, partsOf).lower(instruction),
  };
}

class IntegerLowering {
  private readonly legality: Legality;
  private readonly builder: Builder;
  private readonly limbsOf: PartsOf;

  constructor(legality: Legality, builder: Builder, limbsOf: PartsOf) {
    this.legality = legality;
    this.builder = builder;
    this.limbsOf = limbsOf;
  }

  lower(instruction: Instruction): Limbs {
    const { builder } = this;
    const { op, type, operands } = instruction;
    if (isIntegerBinary(op)) return this.binary(instruction);
    if (isCast(op) && op !== Opcode.AddrSpaceCast) return this.cast(instruction);
    switch (op) {
      case Opcode.ICmp: {
        const [left, right] = operands.map((operand) => this.extended(operand, instruction.subop >= Predicate.Sgt));
        return [compareLimbs(builder, instruction.subop, left, right)];
      }
      case Opcode.GlslStd:
        return this.extremum(instruction);
      case Opcode.Load:
        return this.load(instruction);
      case Opcode.Store:
        return this.store(instruction);
      case Opcode.Switch:
        return [rebuild(builder, instruction, type, this.switchOperands(operands))];
      case Opcode.GetElementPtr:
      case Opcode.Alloca:
      case Opcode.ExtractElement:
      case Opcode.InsertElement: {
        const indices = operands.map((operand) => this.extended(operand, op === Opcode.GetElementPtr)[0]);
        return [rebuild(builder, instruction, type, indices)];
      }
      default:
        return this.refuse(instruction);
    }
  }

  private refuse(instruction: Instruction): never {
    const culprit = [instruction, ...instruction.operands].find(({ type }) => !this.legality.isLegal(type));
    const bits = culprit ? scalarBits(culprit.type) : 0;
    return unsupported(`the target cannot do this with ${bits ? `i${bits}` : 'an integer of that width'}`);
  }

  /** Changes the top limb, given how many of its bits are spare. */
  private withTop(limbs: Limbs, type: Type, change: (top: Value, spare: number) => Value): Limbs {
    const top = limbs[limbs.length - 1];
    const spare = limbs.length * scalarBits(top.type) - scalarBits(type);
    return spare === 0 ? limbs : limbs.with(-1, change(top, spare));
  }

  private wrapped(limbs: Limbs, type: Type): Limbs {
    return this.withTop(limbs, type, (top, spare) =>
      this.builder.and(top, (1n << BigInt(scalarBits(top.type) - spare)) - 1n),
    );
  }

  private extended(value: Value, signed: boolean): Limbs {
    const { builder } = this;
    const limbs = this.limbsOf(value);
    return signed
      ? this.withTop(limbs, value.type, (top, spare) => builder.ashr(builder.shl(top, spare), spare))
      : limbs;
  }

  /** The limbs of a value of `type`, whose spare bits may still be set. */
  private resized(limbs: Limbs, type: Type, signed: boolean): Limbs {
    const { builder } = this;
    const result: Value[] = [];
    for (const [index, limb] of limbTypesOf(this.legality, type).entries()) {
      if (index < limbs.length) result.push(builder.resize(limbs[index], limb, signed));
      else if (index > limbs.length) result.push(result[index - 1]);
      else result.push(signed ? builder.ashr(result[index - 1], limb.bits - 1) : builder.constants.zero(limb));
    }
    return result;
  }

  private binary({ op, type, operands }: Instruction): Limbs {
    const { builder } = this;
    const isSignedDivision = op === Opcode.SDiv || op === Opcode.SRem;
    const left = this.extended(operands[0], isSignedDivision || op === Opcode.AShr);
    const right = this.extended(operands[1], isSignedDivision);
    let result: Limbs;
    if (op === Opcode.Add || op === Opcode.Sub) result = addLimbs(builder, op, left, right);
    else if (op === Opcode.Mul) result = multiplyLimbs(builder, left, right, this.legality.rules.wideMultiply);
    else if (isShift(op)) result = shiftLimbs(builder, op, left, right[0]);
    else result = left.map((limb, index) => builder.binary(op, limb, right[index]));
    const staysInRange = isBitwise(op) || op === Opcode.LShr || op === Opcode.UDiv || op === Opcode.URem;
    return staysInRange ? result : this.wrapped(result, type);
  }

  /** An absolute value is the greater of a number and its negative. */
  private extremum(instruction: Instruction): Limbs {
    const { builder } = this;
    const { subop, type, operands } = instruction;
    const keepsLeft = EXTREMA[subop as GlslStd] ?? this.refuse(instruction);
    const [left, given] = operands.map((operand) => this.extended(operand, keepsLeft >= Predicate.Sgt));
    const zero = left.map((limb) => builder.constants.zero(limb.type));
    const right = given ?? addLimbs(builder, Opcode.Sub, zero, left);
    const isLeft = compareLimbs(builder, keepsLeft, left, right);
    const chosen = left.map((limb, index) => builder.select(isLeft, limb, right[index]));
    return keepsLeft >= Predicate.Sgt ? this.wrapped(chosen, type) : chosen;
  }

  private cast(instruction: Instruction): Limbs {
    const { builder } = this;
    const { op, type, operands } = instruction;
    const source = this.extended(operands[0], op === Opcode.SExt || op === Opcode.SIToFP);
    if (op === Opcode.ZExt) return this.resized(source, type, false);
    if (op === Opcode.Trunc || op === Opcode.SExt)
      return this.wrapped(this.resized(source, type, op === Opcode.SExt), type);
    if (op === Opcode.PtrToInt || op === Opcode.IntToPtr) {
      const bits = builder.module.layout.pointerBits(addressSpaceOf(op === Opcode.IntToPtr ? type : source[0].type));
      const address = builder.types.int(bits);
      if (!this.legality.isLegal(address)) this.refuse(instruction);
      if (op === Opcode.IntToPtr) return [builder.cast(op, builder.resize(source[0], address), type)];
      return this.wrapped(this.resized([builder.cast(op, source[0], address)], type, false), type);
    }
    const results = limbTypesOf(this.legality, type);
    if (op === Opcode.BitCast && scalarBits(type) === 16) return [this.castHalf(source[0], type)];
    if (op === Opcode.BitCast) return this.castDouble(instruction, source, results);
    if (source.length > 1 || results.length > 1) this.refuse(instruction);
    return this.wrapped([rebuild(builder, instruction, results[0], [source[0]])], type);
  }

  /** Between a half and an i16, which is the lower half of a word. */
  private castHalf(value: Value, type: Type): Value {
    const { builder } = this;
    const { types, constants } = builder;
    const pair = types.vector(types.f16, 2);
    if (type === types.f16) return builder.extract(builder.bitcast(value, pair), 0);
    if (value.type !== types.f16) return value;
    return builder.bitcast(builder.compose(pair, [value, constants.zero(types.f16)]), types.i32);
  }

  /** The only other bit cast left is between a double and an i64 in two limbs. */
  private castDouble(instruction: Instruction, source: Limbs, results: readonly Type[]): Limbs {
    const { builder } = this;
    if (scalarBits(instruction.type) !== 64) this.refuse(instruction);
    const words = builder.types.vector(builder.types.i32, 2);
    if (results.length === 2) return builder.members(builder.bitcast(source[0], words));
    return source.length === 2 && instruction.type.kind === 'float'
      ? [builder.bitcast(builder.compose(words, source), instruction.type)]
      : source;
  }

  /** Exactly the bytes that a store of the type writes. */
  private spansOf(type: Type): Span[] {
    const { types, layout } = this.builder.module;
    const limbSize = limbTypesOf(this.legality, type)[0].bits / 8;
    const size = layout.storeSizeOf(type);
    const spans: Span[] = [];
    for (let offset = 0; offset < size; ) {
      const bytes = Math.min(limbSize, 2 ** Math.floor(Math.log2(size - offset)));
      spans.push({
        limb: Math.floor(offset / limbSize),
        offset,
        shift: (offset % limbSize) * 8,
        type: types.int(bytes * 8),
      });
      offset += bytes;
    }
    return spans;
  }

  private load(load: Instruction): Limbs {
    const { builder } = this;
    const limbs: Value[] = limbTypesOf(this.legality, load.type).map((limb) => builder.constants.zero(limb));
    for (const { limb, offset, shift, type } of this.spansOf(load.type)) {
      const bytes = builder.resize(accessPart(builder, load, offset, type), limbs[limb].type);
      limbs[limb] = builder.or(limbs[limb], builder.shl(bytes, shift));
    }
    return scalarBits(load.type) % 8 === 0 ? limbs : this.wrapped(limbs, load.type);
  }

  private store(store: Instruction): Limbs {
    const { builder } = this;
    const limbs = this.limbsOf(store.operands[0]);
    return this.spansOf(store.operands[0].type).map(({ limb, offset, shift, type }) =>
      accessPart(builder, store, offset, builder.resize(builder.lshr(limbs[limb], shift), type)),
    );
  }

  /** A selector of several limbs is first turned into the number of its case. */
  private switchOperands(operands: readonly Value[]): Value[] {
    const { builder } = this;
    const [selector, ...cases] = operands.map(this.limbsOf);
    if (selector.length === 1) return [selector, ...cases].map(([limb]) => limb);
    const numbers: Value[] = cases.map((_, index) => builder.constants.i32(index + 1));
    const chosen = cases.reduce(
      (other: Value, limbs, index) =>
        builder.select(compareLimbs(builder, Predicate.Eq, selector, limbs), numbers[index], other),
      builder.constants.i32(0),
    );
    return [chosen, ...numbers];
  }
}
