// The runtime functions that clang calls to multiply and divide `_Complex` numbers. As Annex G of C requires, an
// infinite operand gives an infinite or zero result where the plain formula would give NaNs.
import type { Builder } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { memberCount, memberType } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OpenClStd } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from './call.ts';

type Complex = readonly Value[];

class Arithmetic {
  private readonly call: BuiltinCall;
  private readonly builder: Builder;

  constructor(call: BuiltinCall) {
    this.call = call;
    this.builder = call.builder;
  }

  multiply(left: Complex, right: Complex): Complex {
    const isInfinite = this.builder.or(this.isInfinite(left), this.isInfinite(right));
    const infinite = this.scale(this.product(this.direction(left), this.direction(right)), this.number(Infinity));
    const plain = this.product(left, right);
    return this.choose(this.builder.and(this.isLost(plain), isInfinite), infinite, plain);
  }

  divide(left: Complex, right: Complex): Complex {
    const { builder } = this;
    // Scaling keeps the divisor's squares in range.
    const larger = this.apply(OpenClStd.fmax, ...right.map((part) => this.apply(OpenClStd.fabs, part)));
    const isZero = builder.compare(Predicate.FOeq, larger, 0);
    const isScalable = builder.and(builder.not(isZero), builder.compare(Predicate.FOlt, larger, Infinity));
    const exponent = this.call.extended(OpenClStd.ilogb, builder.types.i32, [builder.select(isScalable, larger, 1)]);
    const shift = builder.sub(builder.constants.i32(0), exponent);
    const scaled = right.map((part) => this.apply(OpenClStd.ldexp, part, shift));
    const [norm] = this.product(scaled, this.conjugate(scaled));
    const plain = this.product(left, this.conjugate(scaled)).map((part) =>
      this.apply(OpenClStd.ldexp, builder.binary(Opcode.FDiv, part, norm), shift),
    );
    const overZero = this.scale(left, this.apply(OpenClStd.copysign, this.number(Infinity), right[0]));
    const directions = this.product(this.direction(left), this.conjugate(this.direction(right)));
    const isInfinite = this.isInfinite(left);
    const limit = this.scale(directions, builder.select(isInfinite, this.number(Infinity), 0));
    const [leftIsFinite, rightIsFinite] = [left, right].map((number) => this.isFinite(number));
    const hasLimit = builder.or(
      builder.and(isInfinite, rightIsFinite),
      builder.and(leftIsFinite, this.isInfinite(right)),
    );
    return this.choose(this.isLost(plain), this.choose(isZero, overZero, this.choose(hasLimit, limit, plain)), plain);
  }

  private number(value: number): Value {
    return this.builder.constants.of(this.call.args[0].type, value);
  }

  private apply(op: OpenClStd, ...operands: Value[]): Value {
    return this.call.extended(op, operands[0].type, operands);
  }

  private product([a, b]: Complex, [c, d]: Complex): Complex {
    const { builder } = this;
    const times = (left: Value, right: Value): Value => builder.binary(Opcode.FMul, left, right);
    return [
      builder.binary(Opcode.FSub, times(a, c), times(b, d)),
      builder.binary(Opcode.FAdd, times(a, d), times(b, c)),
    ];
  }

  private conjugate([real, imaginary]: Complex): Complex {
    return [real, this.builder.emit(Opcode.FNeg, imaginary.type, [imaginary])];
  }

  private scale(number: Complex, factor: Value): Complex {
    return number.map((part) => this.builder.binary(Opcode.FMul, part, factor));
  }

  private choose(condition: Value, whenTrue: Complex, whenFalse: Complex): Complex {
    return whenTrue.map((part, index) => this.builder.select(condition, part, whenFalse[index]));
  }

  private compareSizes(predicate: Predicate, number: Complex): [Value, Value] {
    const [real, imaginary] = number.map((part) =>
      this.builder.compare(predicate, this.apply(OpenClStd.fabs, part), Infinity),
    );
    return [real, imaginary];
  }

  private isInfinite(number: Complex): Value {
    return this.builder.or(...this.compareSizes(Predicate.FOeq, number));
  }

  private isFinite(number: Complex): Value {
    return this.builder.and(...this.compareSizes(Predicate.FOlt, number));
  }

  private isLost(number: Complex): Value {
    return this.builder.and(...this.compareSizes(Predicate.FUno, number));
  }

  /** An infinite number with ones for its infinite parts and zeros for the rest; any other with zeros for its NaNs. */
  private direction(number: Complex): Complex {
    const { builder } = this;
    const isInfinite = this.isInfinite(number);
    const areInfinite = this.compareSizes(Predicate.FOeq, number);
    return number.map((part, index) => {
      const unit = this.apply(OpenClStd.copysign, builder.select(areInfinite[index], this.number(1), 0), part);
      return builder.select(builder.or(isInfinite, builder.compare(Predicate.FUno, part, part)), unit, part);
    });
  }
}

export function complexLowering(name: string): Lowering | undefined {
  const operation = /^__(mul|div)[sd]c3$/.exec(name)?.[1];
  if (!operation) return undefined;
  return (call) => {
    const [a, b, c, d] = [0, 1, 2, 3].map((index) => call.arg(index, 'float'));
    const { type } = call;
    const parts = memberCount(type) === 2 ? [memberType(type, 0), memberType(type, 1)] : [type];
    if ([...parts, b.type, c.type, d.type].some((each) => each !== a.type) || parts.length !== 2) {
      call.refuse('it must take four floats and give a pair of them');
    }
    const arithmetic = new Arithmetic(call);
    return call.builder.compose(type, arithmetic[operation === 'mul' ? 'multiply' : 'divide']([a, b], [c, d]));
  };
}
