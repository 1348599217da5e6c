// The worst error of a function's results, in units in the last place of the true value.
import { big } from '../../../scripts/library/big-float.ts';
import type { MathFunction, Truth } from './functions.ts';
import { type Format, samplesOf } from './samples.ts';

export type Evaluate = (fn: MathFunction, format: Format, samples: number[][]) => Promise<ArrayLike<number>>;

export interface Measurement {
  /** Infinity for a wrong special value. */
  error: number;
  withinBound: boolean;
  /** The call that has the worst error. */
  worst: string;
  /** How many results are right only if subnormals count as zero. */
  flushed: number;
}

/** Floats whose truth comes from doubles are cheap, so they get this many times more samples. */
const QUICK_FACTOR = 25;

const toNumber = (truth: Truth) => (typeof truth === 'number' ? truth : truth.toNumber());
const show = (value: number) => (Object.is(value, -0) ? '-0' : String(value));

export function ulpError(result: number, truth: Truth, format: Format): number {
  const rough = toNumber(truth);
  if (typeof truth === 'number' && (truth === 0 || !Number.isFinite(truth)))
    return Object.is(result, truth) ? 0 : Infinity;
  if (Number.isNaN(result)) return Infinity;
  if (!Number.isFinite(format.round(rough)) && result === format.round(rough)) return 0;
  const exponent = format.name === 'float' ? Math.floor(Math.log2(Math.abs(rough))) : big(truth).floorLog2;
  const unit = Math.min(Math.max(exponent, format.minExponent), format.maxExponent - 1) + 1 - format.precision;
  // As in OpenCL's conformance tests, infinity stands for the first power of two that overflows.
  if (format.name === 'float') return Math.abs(Math.max(-(2 ** 128), Math.min(result, 2 ** 128)) - rough) / 2 ** unit;
  const value = Number.isFinite(result) ? big(result) : big(Math.sign(result)).scale(format.maxExponent);
  return value.sub(truth).abs().scale(-unit).toNumber();
}

/** The operands with every choice of subnormals taken as zero. */
function flushings(operands: number[], isSubnormal: (value: number) => boolean): number[][] {
  return operands.reduce(
    (rows, value) =>
      rows.flatMap((row) =>
        isSubnormal(value)
          ? [
              [...row, value],
              [...row, value * 0],
            ]
          : [[...row, value]],
      ),
    [[]],
  );
}

export async function measure(
  fn: MathFunction,
  format: Format,
  count: number,
  evaluate: Evaluate,
): Promise<Measurement> {
  const quick = format.name === 'float' ? fn.inDoubles : undefined;
  const unbounded = quick ?? fn.truth;
  const truthOf = fn.staysBelowOne ? (x) => Math.min(toNumber(unbounded(x)), 1 - 2 ** -format.precision) : unbounded;
  const samples = samplesOf(fn, format, quick ? count * QUICK_FACTOR : count);
  const results = await evaluate(fn, format, samples);
  const bound = (format.name === 'double' && fn.doubleBound) || fn.bound;
  const isSubnormal = (value: number) => Math.abs(value) < 2 ** format.minExponent;
  const measurement = { error: 0, withinBound: true, worst: '', flushed: 0 };
  samples.forEach((operands, index) => {
    const result = results[index];
    const truth = truthOf(...operands);
    let error = ulpError(result, truth, format);
    if (error > 0.5) {
      const truths = operands.some(isSubnormal)
        ? flushings(operands, isSubnormal).map((row) => truthOf(...row))
        : [truth];
      const underflows = (value: Truth) =>
        result === 0 &&
        toNumber(value) !== 0 &&
        Math.abs(toNumber(value)) <= 2 ** format.minExponent * (1 + 2 ** (4 - format.precision));
      const lenient = Math.min(...truths.map((value) => (underflows(value) ? 0 : ulpError(result, value, format))));
      if (lenient < error && error > Math.min(bound, 16)) measurement.flushed++;
      error = lenient;
    }
    if (error <= measurement.error) return;
    measurement.error = error;
    measurement.worst = `${fn.name}(${operands.map(show).join(', ')}) = ${show(result)}, not ${show(toNumber(truth))}`;
  });
  measurement.withinBound = measurement.error <= bound && measurement.error < Infinity;
  return measurement;
}
