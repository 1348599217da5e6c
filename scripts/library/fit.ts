// Fits polynomials by weighted least squares on Chebyshev nodes, which comes within a small factor of the minimax fit.
import { type BigFloat, big } from './big-float.ts';

/** At one point: the value that the polynomial should have, and what an error of 1 in it does to the result. */
export type Sample = [value: BigFloat, weight: BigFloat];

export interface Approximation {
  from: number;
  to: number;
  sample(t: BigFloat): Sample;
  /** The error allowed, in units of 2^-precision. */
  tolerance?: number;
}

const NODES = 100;
const MAX_TERMS = 30;

function dot(left: BigFloat[], right: BigFloat[]): BigFloat {
  return left.reduce((sum, value, index) => sum.add(value.mul(right[index])), big(0));
}

/**
 * Solves the normal equations. The lowest coefficient is found and rounded first, and each higher one then makes up
 * for the rounding of those before it.
 */
function solve(columns: BigFloat[][], wanted: BigFloat[], precision: number): BigFloat[] {
  const rows = columns.map((column) => [dot(column, wanted), ...columns.map((other) => dot(column, other))]);
  for (let pivot = rows.length - 1; pivot > 0; pivot--) {
    for (let row = 0; row < pivot; row++) {
      const factor = rows[row][pivot + 1].div(rows[pivot][pivot + 1]);
      rows[row] = rows[row].map((value, index) => value.sub(rows[pivot][index].mul(factor)));
    }
  }
  const solution: BigFloat[] = [];
  for (const [constant, ...row] of rows) {
    solution.push(constant.sub(dot(solution, row)).div(row[solution.length]).roundTo(precision));
  }
  return solution;
}

/** The coefficients, lowest first and of `precision` bits each, of the shortest polynomial that is close enough. */
export function fit({ from, to, sample, tolerance = 0.3 }: Approximation, precision: number): BigFloat[] {
  const nodes = Array.from({ length: NODES }, (_, index) =>
    big(Math.fround((from + to) / 2 + ((to - from) / 2) * Math.cos((Math.PI * (index + 0.5)) / NODES))),
  );
  const samples = nodes.map(sample);
  const wanted = samples.map(([value, weight]) => value.mul(weight));
  const columns = [samples.map(([, weight]) => weight)];
  while (columns.length <= MAX_TERMS) {
    const coefficients = solve(columns, wanted, precision);
    const errors = wanted.map((value, node) =>
      dot(
        coefficients,
        columns.map((column) => column[node]),
      ).sub(value),
    );
    if (errors.every((error) => error.abs().scale(precision).toNumber() <= tolerance)) return coefficients;
    columns.push(columns[columns.length - 1].map((value, node) => value.mul(nodes[node])));
  }
  throw new Error(`no polynomial of ${MAX_TERMS} terms is close enough on [${from}, ${to}]`);
}
