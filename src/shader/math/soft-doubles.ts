// Doubles for a target without them. Requires lowered math. Afterwards a double is only moved and cast to its bits,
// which legalization does with integers; cl/soft-double.cl does the arithmetic.
import type { Builder, Operand } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { byOpcode, Opcode, opcodeSet, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import { scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { withStickyBit } from '../../passes/legalize/floats.ts';
import { legalityRules } from '../../passes/legalize/rules.ts';
import { floatToInteger, integerToFloat } from '../../passes/legalize/wide-operations.ts';
import type { FunctionStep } from '../../pipeline/pass.ts';
import { FPRoundingMode, GlslStd, Op } from '../../spirv/enums.generated.ts';
import { GLSL_STD } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import type { MathLibrary } from './expander.ts';
import { mathLibrary } from './lower-math.ts';

const SIGN = 1n << 63n;
const INFINITY = 0x7ffn << 52n;
const ONE = 0x3ffn << 52n;

/** By the part of a float predicate that says how two numbers compare. */
const INTEGER_ORDERS: Partial<Record<number, Predicate>> = {
  [Predicate.FOeq]: Predicate.Eq,
  [Predicate.FOgt]: Predicate.Sgt,
  [Predicate.FOge]: Predicate.Sge,
  [Predicate.FOlt]: Predicate.Slt,
  [Predicate.FOle]: Predicate.Sle,
  [Predicate.FOne]: Predicate.Ne,
};

/** Works on one lane. A double is an `i64`, in operands and in results. */
class SoftLane {
  readonly builder: Builder;
  private readonly library: MathLibrary;

  constructor(builder: Builder, library: MathLibrary) {
    this.builder = builder;
    this.library = library;
  }

  call(name: string, ...operands: Operand[]): Value {
    const callee = this.library.link(`soft_${name}`, 64);
    const { parameters } = callee.functionType;
    return this.builder.call(
      callee,
      operands.map((operand, index) => this.builder.operand(operand, parameters[index])),
    );
  }

  magnitude(x: Value): Value {
    return this.builder.and(x, SIGN - 1n);
  }

  isNan(x: Value): Value {
    return this.builder.compare(Predicate.Ugt, this.magnitude(x), INFINITY);
  }

  compare(predicate: Predicate, x: Value, y: Value): Value {
    const { builder } = this;
    const relation = predicate & Predicate.FOrd;
    const order = INTEGER_ORDERS[relation];
    const ordered = order
      ? builder.compare(order, this.signed(x), this.signed(y))
      : builder.constants.bool(relation === Predicate.FOrd);
    const isUnordered = builder.or(this.isNan(x), this.isNan(y));
    return builder.select(isUnordered, builder.constants.bool(predicate >= Predicate.FUno), ordered);
  }

  /** An integer that orders as the double does. */
  private signed(x: Value): Value {
    const { builder } = this;
    return builder.select(builder.compare(Predicate.Slt, x, 0), builder.sub(builder.operand(SIGN, x.type), x), x);
  }
}

type LaneOperation = (soft: SoftLane, operands: Value[], type: Type, subop: number) => Value;

function calling(name: string, ...more: number[]): LaneOperation {
  return (soft, operands) => soft.call(name, ...operands, ...more);
}

/** A number wins over a NaN. */
function extremum(keepsFirst: Predicate): LaneOperation {
  return (soft, [x, y]) => soft.builder.select(soft.builder.or(soft.compare(keepsFirst, x, y), soft.isNan(y)), x, y);
}

function fromInteger(signed: boolean): LaneOperation {
  return (soft, [integer]) => {
    const { builder } = soft;
    const value = builder.resize(integer, builder.types.i64, signed);
    const isNegative = signed ? builder.compare(Predicate.Slt, value, 0) : builder.constants.bool(false);
    const magnitude = builder.select(isNegative, builder.sub(builder.constants.zero(value.type), value), value);
    return soft.call('from_integer', magnitude, builder.resize(isNegative, builder.types.i32));
  };
}

const toInteger: LaneOperation = ({ builder }, [x], type) =>
  floatToInteger(builder, builder.bitcast(x, builder.types.f64), type);

const extend: LaneOperation = (soft, [x]) => {
  const { builder } = soft;
  return soft.call('from_float', builder.bitcast(builder.cast(Opcode.FPExt, x, builder.types.f32), builder.types.i32));
};

const truncate: LaneOperation = (soft, [x], type) => {
  const { builder } = soft;
  const float = soft.call('to_float', type === builder.types.f32 ? x : withStickyBit(builder, x));
  return builder.cast(Opcode.FPTrunc, builder.bitcast(float, builder.types.f32), type);
};

const OPERATIONS: Partial<Record<Opcode, LaneOperation>> = {
  [Opcode.FAdd]: calling('add'),
  [Opcode.FSub]: (soft, [x, y]) => soft.call('add', x, soft.builder.xor(y, SIGN)),
  [Opcode.FMul]: calling('multiply'),
  [Opcode.FDiv]: calling('divide'),
  [Opcode.FCmp]: (soft, [x, y], _, predicate) => soft.compare(predicate, x, y),
  [Opcode.FPExt]: extend,
  [Opcode.FPTrunc]: truncate,
  [Opcode.FPToSI]: toInteger,
  [Opcode.FPToUI]: toInteger,
  [Opcode.SIToFP]: fromInteger(true),
  [Opcode.UIToFP]: fromInteger(false),
};

const GLSL_OPERATIONS: Partial<Record<GlslStd, LaneOperation>> = {
  [GlslStd.FAbs]: (soft, [x]) => soft.magnitude(x),
  [GlslStd.Fma]: calling('fma'),
  [GlslStd.Sqrt]: calling('sqrt'),
  [GlslStd.InverseSqrt]: (soft, [x]) => soft.call('divide', ONE, soft.call('sqrt', x)),
  [GlslStd.RoundEven]: calling('whole', FPRoundingMode.RTE),
  [GlslStd.Trunc]: calling('whole', FPRoundingMode.RTZ),
  [GlslStd.Ceil]: calling('whole', FPRoundingMode.RTP),
  [GlslStd.Floor]: calling('whole', FPRoundingMode.RTN),
  [GlslStd.NMin]: extremum(Predicate.FOle),
  [GlslStd.NMax]: extremum(Predicate.FOge),
  [GlslStd.FMin]: extremum(Predicate.FOle),
  [GlslStd.FMax]: extremum(Predicate.FOge),
};

const CORE_OPERATIONS: Partial<Record<Op, LaneOperation>> = {
  [Op.IsNan]: (soft, [x]) => soft.isNan(x),
  [Op.IsInf]: (soft, [x]) => soft.builder.compare(Predicate.Eq, soft.magnitude(x), INFINITY),
};

const COMPUTING = byOpcode((op) => op in OPERATIONS || op === Opcode.GlslStd || op === Opcode.Spirv);
const FROM_INTEGERS = opcodeSet(Opcode.SIToFP, Opcode.UIToFP);

function isWiderFloat(type: Type): boolean {
  return scalarOf(type).kind === 'float' && scalarBits(type) > 64;
}

function operationOf({ op, subop }: Instruction): LaneOperation | undefined {
  if (op !== Opcode.GlslStd) return op === Opcode.Spirv ? CORE_OPERATIONS[subop as Op] : OPERATIONS[op];
  return GLSL_OPERATIONS[subop as GlslStd] ?? unsupported(`${GLSL_STD.nameOf(subop)} of a double needs Float64`);
}

export function doubleEmulation(module: Module, environment: TargetEnvironment): FunctionStep | undefined {
  if (legalityRules(environment).double) return undefined;
  const { f64, i64 } = module.types;
  const library = mathLibrary(module, environment);
  const isDouble = ({ type }: Value): boolean => scalarOf(type) === f64;
  const shortenIntegers: Rewrite = (cast, builder) =>
    isDouble(cast) && scalarBits(cast.operands[0].type) > 64
      ? integerToFloat(builder, cast.operands[0], cast.op === Opcode.SIToFP, cast.type)
      : undefined;
  const emulate: Rewrite = (instruction, builder) => {
    const { type, operands, subop } = instruction;
    const operation = (isDouble(instruction) || operands.some(isDouble)) && operationOf(instruction);
    if (!operation) return undefined;
    // Legalization refuses the formats that are wider still.
    if ([instruction, ...operands].some((value) => isWiderFloat(value.type))) return undefined;
    const soft = new SoftLane(builder, library);
    return builder.mapLanes(type, operands, (lanes) => {
      const bits = lanes.map((lane) => (isDouble(lane) ? builder.bitcast(lane, i64) : lane));
      return builder.bitcast(operation(soft, bits, scalarOf(type), subop), scalarOf(type));
    });
  };
  return (fn) => {
    rewriteFunction(module, fn, shortenIntegers, FROM_INTEGERS);
    rewriteFunction(module, fn, emulate, COMPUTING);
  };
}
