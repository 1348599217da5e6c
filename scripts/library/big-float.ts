// Binary floating point with a significand of about 256 bits and an unbounded exponent. It has no infinity or NaN.

const PRECISION = 256;

export type Operand = BigFloat | number;

/** The length of a magnitude below 2^1024, or one more. */
function roughLength(value: bigint): number {
  return Math.floor(Math.log2(Math.abs(Number(value)))) + 1;
}

/** The value `significand * 2 ** exponent`. */
export class BigFloat {
  readonly significand: bigint;
  readonly exponent: number;

  constructor(significand: bigint, exponent = 0) {
    const excess = significand === 0n ? 0 : roughLength(significand) - PRECISION;
    this.significand = significand >> BigInt(excess);
    this.exponent = significand === 0n ? -(2 ** 29) : exponent + excess;
  }

  get sign(): number {
    return Math.sign(Number(this.significand));
  }

  /** About log2 of the magnitude. */
  get order(): number {
    return this.exponent + PRECISION;
  }

  get floorLog2(): number {
    const { significand, exponent } = this.abs();
    return exponent + significand.toString(2).length - 1;
  }

  add(operand: Operand): BigFloat {
    const other = big(operand);
    const [large, small] = this.exponent >= other.exponent ? [this, other] : [other, this];
    const gap = large.exponent - small.exponent;
    if (gap > 2 * PRECISION) return large;
    return new BigFloat((large.significand << BigInt(gap)) + small.significand, small.exponent);
  }

  sub(operand: Operand): BigFloat {
    return this.add(big(operand).neg());
  }

  mul(operand: Operand): BigFloat {
    const other = big(operand);
    return new BigFloat(this.significand * other.significand, this.exponent + other.exponent);
  }

  div(operand: Operand): BigFloat {
    const other = big(operand);
    const quotient = (this.significand << BigInt(PRECISION)) / other.significand;
    return new BigFloat(quotient, this.exponent - other.exponent - PRECISION);
  }

  neg(): BigFloat {
    return new BigFloat(-this.significand, this.exponent);
  }

  abs(): BigFloat {
    return this.significand < 0n ? this.neg() : this;
  }

  square(): BigFloat {
    return this.mul(this);
  }

  /** Multiplies by `2 ** power`. */
  scale(power: number): BigFloat {
    return new BigFloat(this.significand, this.exponent + power);
  }

  /** The nearest integer. */
  round(): bigint {
    return ((this.significand << BigInt(this.exponent + 1)) + 1n) >> 1n;
  }

  /** The nearest number of `bits` significant bits. */
  roundTo(bits: number): BigFloat {
    const unit = this.floorLog2 + 1 - bits;
    return new BigFloat(this.scale(-unit).round(), unit);
  }

  toNumber(): number {
    const half = this.order >> 1;
    return Number(this.significand) * 2 ** -PRECISION * 2 ** half * 2 ** (this.order - half);
  }
}

const view = new DataView(new ArrayBuffer(8));

/** The exact value of a finite number. */
export function big(value: Operand): BigFloat {
  if (typeof value !== 'number') return value;
  if (Number.isSafeInteger(value)) return new BigFloat(BigInt(value));
  if (!Number.isFinite(value)) throw new RangeError(`${value} is not finite`);
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const field = Number(bits >> 52n);
  const magnitude = BigInt.asUintN(52, bits) | (field ? 1n << 52n : 0n);
  return new BigFloat(value < 0 ? -magnitude : magnitude, Math.max(field, 1) - 1075);
}
