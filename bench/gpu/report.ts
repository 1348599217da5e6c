// The results as Markdown tables.
import { PEAKS } from './compute-bound.ts';
import { PUT_ASIDE } from './programs.ts';
import { differenceBetween, differenceFromReference } from './workload.ts';

const UNITS = { bytes: 'GB/s', flops: 'GFLOP/s', doubleFlops: 'GFLOP/s (double)' };
const TABLE_HEAD =
  '| Kernel | Ours, ms | Baseline, ms | Baseline / ours | Rate | Of ceiling |\n|---|--:|--:|--:|--:|--:|';

/** `ours` and `baseline` are what `measure` gave, or a `failure`. */
export function rowOf(name, work, ours, baseline) {
  const baselineFailure = baseline.failure ?? differenceFromReference(baseline.sample, work);
  if (baselineFailure) return { name, failure: `the baseline fails: ${baselineFailure}` };
  if (ours.failure) return { name, failure: ours.failure };
  const unit = Object.keys(UNITS).find((key) => work[key]);
  return {
    name,
    isPutAside: PUT_ASIDE.includes(name),
    ms: ours.ms,
    baselineMs: baseline.ms,
    ratio: baseline.ms / ours.ms,
    unit,
    rate: work[unit] / ours.ms / 1e6,
    baselineRate: work[unit] / baseline.ms / 1e6,
    failure: differenceFromReference(ours.sample, work) ?? differenceBetween(ours.sample, baseline.sample, work),
  };
}

/** The best rate of any row on either side, for each kind of work. */
function ceilingsOf(rows) {
  const ceilings = {};
  for (const { unit, rate, baselineRate } of rows.filter(({ rate }) => rate)) {
    ceilings[unit] = Math.max(ceilings[unit] ?? 0, rate, baselineRate);
  }
  return ceilings;
}

function tableRow({ name, isPutAside, failure, ms, baselineMs, ratio, unit, rate }, ceilings) {
  if (ms === undefined) return `| ${name} | FAILED: ${failure.split('\n').slice(0, 4).join(' ')} |`;
  const cells = [
    isPutAside ? `${name} †` : name,
    ms.toFixed(3),
    baselineMs.toFixed(3),
    ratio.toFixed(2),
    unit ? `${rate.toFixed(rate < 100 ? 1 : 0)} ${UNITS[unit]}` : '',
    unit ? `${Math.round((100 * rate) / ceilings[unit])}%` : '',
  ];
  return `| ${cells.join(' | ')} |${failure ? ` WRONG: ${failure}` : ''}`;
}

function meanAndLowest(what, rows) {
  if (rows.length === 0) return [];
  const ratios = rows.map(({ ratio }) => ratio);
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  return [`${what}, ${rows.length}: geometric mean ${mean.toFixed(3)}, lowest ${Math.min(...ratios).toFixed(2)}`];
}

function sideLine(side, { device, launchMicroseconds }) {
  return `${side}: ${device}${launchMicroseconds ? `; ${launchMicroseconds.toFixed(1)} µs of host time for a launch` : ''}`;
}

export function report({ title, scale, ours, baseline, rows }) {
  const ceilings = ceilingsOf(rows);
  const counted = rows.filter(({ name, ratio }) => ratio && !(name in PEAKS));
  return [
    ...[`## ${title}`, '', sideLine('Ours', ours), sideLine('Baseline', baseline), `Scale: ${scale}`, ''],
    ...[TABLE_HEAD, ...rows.map((row) => tableRow(row, ceilings)), ''],
    ...meanAndLowest('All kernels', counted),
    ...meanAndLowest(
      'Put aside (†)',
      counted.filter(({ isPutAside }) => isPutAside),
    ),
    ...Object.entries(ceilings).map(([unit, rate]) => `Ceiling: ${rate.toFixed(0)} ${UNITS[unit]}`),
  ].join('\n');
}
