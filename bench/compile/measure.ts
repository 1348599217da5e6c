// Wall time and peak memory of whole processes.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTool, root, scratchFolder } from '../../test/support/tools.ts';

export const folder = scratchFolder();
export const VOLUTE = [process.execPath, join(root, 'dist/cli.cjs')];

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** Gives what it printed, too. */
export function runOnce([program, ...args], variables = process.env) {
  // Node reads the certificates at every start, which has nothing to do with either side.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = variables;
  const report = join(folder, 'memory');
  const start = performance.now();
  const command = ['-f', '%M', '-o', report, findTool(program) ?? program, ...args];
  const { status, stdout, stderr, error } = spawnSync('time', command, { env, encoding: 'utf8' });
  const ms = performance.now() - start;
  if (error) throw new Error("the benchmark needs GNU time: 'apt-get install time'");
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return { ms, mib: Number(readFileSync(report, 'utf8')) / 1024, stdout };
}

/**
 * Medians by name. An entrant is a command, or a function that measures as `runOnce` does. They take turns, so that
 * a change in the machine's load meets them all.
 */
export function race(entrants, runs) {
  const samples = Object.keys(entrants).map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, entrant] of Object.values(entrants).entries()) {
      samples[index].push(Array.isArray(entrant) ? runOnce(entrant) : entrant());
    }
  }
  const summary = (list) => ({ ms: median(list.map(({ ms }) => ms)), mib: median(list.map(({ mib }) => mib)) });
  return Object.fromEntries(Object.keys(entrants).map((name, index) => [name, summary(samples[index])]));
}

/** Runs library.mjs, and gives what it measured from inside. */
export function inLibrary(...args) {
  const script = join(root, 'bench/compile/library.mjs');
  const { stdout, mib } = runOnce([process.execPath, '--expose-gc', script, ...args]);
  return { ...JSON.parse(stdout), mib };
}

export function printTable(title, head, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log([`\n${title}\n`, line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n'));
}
