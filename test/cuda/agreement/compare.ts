// Compares a case's results with nvcc's.
import { encodeFloat, fractionBits } from '../../../src/ir/float-bits.ts';
import type { Case } from './case.ts';
import { LETTERS, lanesOf, numberOf, operandsOf } from './operands.ts';

export interface Verdict {
  /** The samples that differ by more than the bound. */
  differences: string[];
  /** How many more do where an operand or the result is subnormal, which a device may take for zero. */
  flushed: number;
  /** The greatest distance in ULP, among those that no absolute bound covers. */
  worst: number;
}

/** Halves have no excuse. The least normal number counts, since it may have been subnormal before it was rounded. */
function isSubnormal(letter: string, lane: bigint): boolean {
  const { float } = LETTERS[letter];
  if (!float || float.format === 'half') return false;
  const magnitude = BigInt.asUintN(float.bits - 1, lane);
  return magnitude > 0n && magnitude <= 1n << BigInt(fractionBits(float));
}

/** In ULP. Any NaN is as good as another. */
function distance({ signature: [letter], anyZero }: Case, actual: bigint, expected: bigint): number {
  const { float } = LETTERS[letter];
  const [x, y] = [actual, expected].map((lane) => numberOf(letter, lane));
  if (actual === expected || (Number.isNaN(x) && Number.isNaN(y)) || (anyZero && x === y)) return 0;
  if (!float || Number.isNaN(x) || Number.isNaN(y) || x === y) return Number.POSITIVE_INFINITY;
  const rank = (lane: bigint) => BigInt.asUintN(float.bits - 1, lane) * (lane >> BigInt(float.bits - 1) ? -1n : 1n);
  return Math.abs(Number(rank(actual) - rank(expected)));
}

export function compare(each: Case, actual: BigUint64Array, expected: BigUint64Array): Verdict {
  const verdict: Verdict = { differences: [], flushed: 0, worst: 0 };
  const [result, , ...letters] = each.signature;
  for (const [sample, operands] of operandsOf(each, actual.length).entries()) {
    const [ours, theirs] = [actual, expected].map((results) => lanesOf(result, results[sample]));
    const operandLanes = operands.map((bits, at) => lanesOf(letters[at], bits));
    for (const lane of ours.keys()) {
      const numbers = operandLanes.map((lanes, at) => numberOf(letters[at], lanes[lane] ?? lanes[0]));
      const limit = (bound = 0) => (typeof bound === 'function' ? bound(...numbers) : bound);
      const [x, y] = [ours, theirs].map((lanes) => numberOf(result, lanes[lane]));
      const error = distance(each, ours[lane], theirs[lane]);
      if (error === 0 || each.where?.(...numbers) === false || Math.abs(x - y) < limit(each.absolute)) continue;
      const hasSubnormal =
        isSubnormal(result, theirs[lane]) ||
        operandLanes.some((lanes, at) => lanes.some((bits) => isSubnormal(letters[at], bits)));
      if (!hasSubnormal) verdict.worst = Math.max(verdict.worst, error);
      if (error <= limit(each.ulp)) continue;
      const truth =
        each.truth && numbers.every(Number.isFinite) && encodeFloat(LETTERS[result].float, each.truth(...numbers));
      if (truth && distance(each, ours[lane], truth) <= limit(each.ulp)) continue;
      const shown = (letter, bits, number) =>
        LETTERS[letter].float ? (Object.is(number, -0) ? '-0' : number) : `0x${bits.toString(16)}`;
      const given = numbers.map((number, at) => shown(letters[at], operands[at], number)).join(', ');
      if (hasSubnormal) verdict.flushed++;
      else
        verdict.differences.push(
          `(${given}) gives ${shown(result, ours[lane], x)}, not ${shown(result, theirs[lane], y)}`,
        );
    }
  }
  return verdict;
}
