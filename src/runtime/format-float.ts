// C's `%f`, `%e`, `%g` and `%a`. JavaScript's own formatting rounds ties up and stops at 100 digits.

const FRACTION_BITS = 52;
const FRACTION_DIGITS = FRACTION_BITS / 4;
const DEFAULT_PRECISION = 6;

/** `value` is `significand * 2 ** (exponent - 52)`. */
function partsOf(value: number): { significand: bigint; exponent: number } {
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  const biased = Number(bits >> BigInt(FRACTION_BITS));
  const significand = BigInt.asUintN(FRACTION_BITS, bits) | (BigInt(biased > 0) << BigInt(FRACTION_BITS));
  return { significand, exponent: value === 0 ? 0 : Math.max(biased, 1) - 1023 };
}

function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return quotient + BigInt(2n * (dividend % divisor) + (quotient & 1n) > divisor);
}

/** The digits of `value * 10 ** power`, rounded to an integer. */
function scaledDigits(value: number, power: number): string {
  const { significand, exponent } = partsOf(value);
  const shift = exponent - FRACTION_BITS;
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return String(divideToEven(significand * factor(shift, power), factor(-shift, -power)));
}

function withPoint(digits: string, precision: number, keepsPoint: boolean): string {
  const padded = digits.padStart(precision + 1, '0');
  const point = padded.length - precision;
  return `${padded.slice(0, point)}${precision > 0 || keepsPoint ? '.' : ''}${padded.slice(point)}`;
}

/** The power of ten of the first digit, once the value is rounded to `precision` more. */
function decimalExponent(value: number, precision: number): number {
  if (value === 0) return 0;
  let exponent = Math.floor(Math.log10(value)) - 1;
  while (scaledDigits(value, precision - exponent).length > precision + 1) exponent++;
  return exponent;
}

function signed(exponent: number, digits: number): string {
  return `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(digits, '0')}`;
}

function fixed(value: number, precision: number, keepsPoint: boolean): string {
  return withPoint(scaledDigits(value, precision), precision, keepsPoint);
}

function scientific(value: number, precision: number, keepsPoint: boolean): string {
  const exponent = decimalExponent(value, precision);
  return `${withPoint(scaledDigits(value, precision - exponent), precision, keepsPoint)}e${signed(exponent, 2)}`;
}

function general(value: number, significant: number, keepsZeros: boolean): string {
  const precision = Math.max(significant, 1) - 1;
  const exponent = decimalExponent(value, precision);
  const text =
    exponent < -4 || exponent > precision
      ? scientific(value, precision, keepsZeros)
      : fixed(value, precision - exponent, keepsZeros);
  return keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

function hexadecimal(value: number, given: number | undefined, keepsPoint: boolean): string {
  const { significand, exponent } = partsOf(value);
  const precision = given ?? significand.toString(16).padStart(14, '0').slice(1).replace(/0+$/, '').length;
  const digits = divideToEven(significand << BigInt(4 * precision), 1n << BigInt(4 * FRACTION_DIGITS)).toString(16);
  return `${withPoint(digits, precision, keepsPoint)}p${signed(exponent, 1)}`;
}

/** The text of a finite value's magnitude, in lower case and without `0x`. `alternate` is the flag `#`. */
export function formatFloat(
  value: number,
  conversion: string,
  precision: number | undefined,
  alternate: boolean,
): string {
  if (conversion === 'a') return hexadecimal(Math.abs(value), precision, alternate);
  const format = conversion === 'f' ? fixed : conversion === 'e' ? scientific : general;
  return format(Math.abs(value), precision ?? DEFAULT_PRECISION, alternate);
}
