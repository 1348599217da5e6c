// The results as a Markdown table.
const UNITS = { bytes: 'GB/s', flops: 'GFLOP/s', doubleFlops: 'GFLOP/s (double)' };

/** The best rate of any row on either side, for each kind of work. */
export function ceilingsOf(rows) {
  const ceilings = {};
  for (const { unit, rate, baselineRate } of rows.filter(({ rate }) => rate)) {
    ceilings[unit] = Math.max(ceilings[unit] ?? 0, rate, baselineRate);
  }
  return ceilings;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export const TABLE_HEAD =
  '| Kernel | Ours, ms | Baseline, ms | Baseline / ours | Rate | Of ceiling |\n|---|--:|--:|--:|--:|--:|';

export function tableRow({ name, failure, ms, baselineMs, ratio, unit, rate }, ceilings) {
  if (ms === undefined) return `| ${name} | FAILED: ${failure.split('\n').slice(0, 4).join(' ')} |`;
  const share = `${Math.round((100 * rate) / ceilings[unit])}%`;
  const cells = [
    name,
    ms.toFixed(3),
    baselineMs.toFixed(3),
    ratio.toFixed(2),
    `${rate.toFixed(rate < 100 ? 1 : 0)} ${UNITS[unit]}`,
    share,
  ];
  return `| ${cells.join(' | ')} |${failure ? ` WRONG: ${failure}` : ''}`;
}

export function summary({ ceilings, mean, worst, launchMicroseconds: { ours, baseline } }) {
  return [
    `Geometric mean of the ratios: ${mean.toFixed(3)}; lowest: ${worst.toFixed(2)}`,
    `Ceilings: ${Object.entries(ceilings)
      .map(([unit, rate]) => `${rate.toFixed(0)} ${UNITS[unit]}`)
      .join(', ')}`,
    `Host time for a queued launch: ${ours.toFixed(1)} µs, and ${baseline.toFixed(1)} µs for the baseline`,
  ].join('\n');
}
