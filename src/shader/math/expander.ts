// What the expansions of builtins are written with: float arithmetic, hardware instructions and library calls.

import type { Builder, Operand } from '../../ir/builder.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, type OpenClStd } from '../../spirv/enums.generated.ts';
import { mapped } from '../../support/arrays.ts';

export interface MathLibrary {
  /** Whether, for floats of that width, Fma is fused and Exp2 is good to 2 ULP. */
  hasGpuArithmetic(bits: number): boolean;
  /** One instruction that rounds `a * b + c` once; undefined where the target promises none for the type. */
  fused(builder: Builder, operands: Value[]): Value | undefined;
  /** The library function of that name for floats of that width, linked into the module. */
  link(name: string, bits: number): IrFunction;
}

export type Expansion = (e: Expander, ...operands: Value[]) => Value;
export type Expansions = Readonly<Partial<Record<OpenClStd, Expansion>>>;

/** The expansion that is one GLSL.std.450 instruction. */
export function hardware(op: GlslStd): Expansion {
  return (e, ...operands) => e.glsl(op, ...operands);
}

/** Builds the replacement of one instruction. */
export class Expander {
  readonly builder: Builder;
  readonly library: MathLibrary;
  /** The type of the instruction's result. */
  readonly type: Type;
  /** Its fast-math flags, which the float operations built here inherit. */
  readonly flags: number;

  constructor(builder: Builder, library: MathLibrary, type: Type, flags: number) {
    this.builder = builder;
    this.library = library;
    this.type = type;
    this.flags = flags & Flag.Fast;
  }

  /** A constant of the type that `like` has. */
  constant(like: Value, value: number | bigint): Value {
    return this.builder.constants.of(like.type, value);
  }

  /** The number in each lane of an integer or float constant. */
  knownLanes(value: Value): number[] | undefined {
    const lanes: number[] = [];
    for (let index = 0; index < laneCount(value.type); index++) {
      const lane = this.builder.constants.member(value, index) ?? value;
      if (lane.kind !== 'int' && lane.kind !== 'float') return undefined;
      lanes.push(lane.kind === 'int' ? lane.signed : decodeFloat(lane.type, lane.bits));
    }
    return lanes;
  }

  /** Integers of that width, in as many lanes as `shape` has. */
  integers(shape: Type, bits = scalarBits(shape)): Type {
    const { types } = this.builder;
    return types.shapedLike(shape, types.int(bits));
  }

  bitsOf(value: Value): Value {
    return this.builder.bitcast(value, this.integers(value.type));
  }

  signBit(like: Value): bigint {
    return 1n << BigInt(scalarBits(like.type) - 1);
  }

  /** `predicate(left, right) ? whenTrue : whenFalse`. */
  choose(predicate: Predicate, left: Value, right: Operand, whenTrue: Value, whenFalse: Operand): Value {
    return this.builder.select(this.builder.compare(predicate, left, right), whenTrue, whenFalse);
  }

  /** Tests the top bit of an integer or float. */
  isNegative(value: Value): Value {
    return this.builder.compare(Predicate.Slt, this.bitsOf(value), 0);
  }

  fadd(left: Value, right: Operand): Value {
    return this.builder.binary(Opcode.FAdd, left, right, this.flags);
  }

  fsub(left: Value, right: Operand): Value {
    return this.builder.binary(Opcode.FSub, left, right, this.flags);
  }

  fmul(left: Value, right: Operand): Value {
    return this.builder.binary(Opcode.FMul, left, right, this.flags);
  }

  /** The hardware's own division. */
  fdiv(left: Value, right: Operand): Value {
    return this.builder.binary(Opcode.FDiv, left, right, this.flags);
  }

  fneg(value: Value): Value {
    return this.builder.emit(Opcode.FNeg, value.type, [value]);
  }

  fabs(value: Value): Value {
    return this.glsl(GlslStd.FAbs, value);
  }

  /** Fused or not, whichever is faster. */
  mad(a: Value, b: Operand, c: Operand): Value {
    const { builder } = this;
    const operands = [a, builder.operand(b, a.type), builder.operand(c, a.type)];
    const instruction = builder.emit(Opcode.GlslStd, a.type, operands, GlslStd.Fma);
    instruction.flags = this.flags | Flag.AllowContract;
    return instruction;
  }

  /** An instruction whose result has the type of its operands. */
  glsl(op: GlslStd, ...operands: Operand[]): Value {
    const { type } = operands[0] as Value;
    const values = mapped(operands, (operand) => this.builder.operand(operand, type));
    const instruction = this.builder.emit(Opcode.GlslStd, type, values, op);
    if (scalarOf(type).kind === 'float') instruction.flags = this.flags;
    return instruction;
  }

  /** Extends halves to floats, and leaves anything else. */
  widen(value: Value): Value {
    const { types } = this.builder;
    if (scalarOf(value.type).kind !== 'float' || scalarBits(value.type) >= 32) return value;
    return this.builder.cast(Opcode.FPExt, value, types.shapedLike(value.type, types.f32));
  }

  /** Takes what was computed from widened operands, or came in a lane of a library pair, to the type it stands for. */
  narrow(value: Value, type: Type): Value {
    return this.builder.cast(scalarOf(type).kind === 'int' ? Opcode.FPToSI : Opcode.FPTrunc, value, type);
  }

  /** Calls the library function for the width of the first operand. Halves are computed as floats. */
  call(name: string, ...operands: Value[]): Value {
    const widened = mapped(operands, (operand) => this.widen(operand));
    const bits = scalarBits(widened[0].type);
    if (bits > 64) unsupported(`${name} of a ${bits}-bit float is not available in a shader`);
    return this.builder.call(this.library.link(name, bits), widened);
  }

  /** Calls the library function for each lane. */
  callLanes(name: string, ...operands: Value[]): Value {
    const lane = scalarOf(this.type);
    return this.builder.mapLanes(this.type, operands, (lanes) => this.narrow(this.call(name, ...lanes), lane));
  }
}
