// The emulator beside Oclgrind, on the GPU benchmark's kernels at small sizes, with all checks and with none.
// Each figure is the first launch in a fresh process, so the emulator's includes V8's warming up.
// usage: emulator.ts [--only TEXT] [--scale 1]
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openDevice } from '../dist/runtime.js';
import { irForEmulator } from '../src/cli/run/emulator.ts';
import { oclgrindEnvironment } from '../test/support/oclgrind.ts';
import { serve, worker } from '../test/support/worker.ts';
import { COMPUTE_BOUND } from './gpu/compute-bound.ts';
import { MEMORY_BOUND } from './gpu/memory-bound.ts';
import { geometricMean } from './gpu/report.ts';
import { differenceFromReference, instantiate, sizesFor } from './gpu/workload.ts';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    scale: { type: 'string', default: '1' },
    worker: { type: 'boolean' },
  },
});

/** Of the full size, such that Oclgrind takes some seconds with its checks. Without them each is four times as large. */
const SCALES = {
  sgemm: 6e-4,
  nbody: 6e-4,
  mandelbrot: 1.5e-4,
  sha256: 5e-4,
  saxpy: 4e-3,
  reduction: 4e-3,
  scan: 1e-3,
  transpose: 2e-3,
  stencil: 2e-3,
  histogram: 8e-3,
  black_scholes: 2e-3,
};
const UNCHECKED_FACTOR = 4;

async function measure({ name, api, checks }) {
  const path = fileURLToPath(new URL(`gpu/kernels/${name}.cl`, import.meta.url));
  const scale = SCALES[name] * Number(flags.scale) * (checks ? 1 : UNCHECKED_FACTOR);
  const work = { ...MEMORY_BOUND, ...COMPUTE_BOUND }[name](sizesFor(scale));
  const device = await openDevice({ api, checks });
  const program = await (api === 'emulator'
    ? device.load(await irForEmulator(path, undefined, {}, checks))
    : device.loadSource(readFileSync(path, 'utf8'), { buildOptions: '-cl-std=CL1.2' }));
  const instance = instantiate(device, program, work);
  await device.finish();
  const [start, usedBefore] = [performance.now(), process.cpuUsage()];
  instance.run();
  await device.finish();
  const { user, system } = process.cpuUsage(usedBefore);
  const times = { wall: performance.now() - start, cpu: (user + system) / 1000 };
  const difference = differenceFromReference(await instance.read(), work);
  if (difference) throw new Error(difference);
  setImmediate(() => process.exit(0));
  return times;
}

function inFreshProcess(task, env = process.env) {
  const args = [...process.argv.slice(2), '--worker'];
  return worker(fileURLToPath(import.meta.url), { args, env, timeout: 600_000 })(task);
}

async function compare(checks) {
  console.log(`\n| With ${checks ? 'all' : 'no'} checks | Oclgrind, ms | Emulator, ms | Speed | By CPU time |`);
  console.log('|---|--:|--:|--:|--:|');
  const oclgrind = oclgrindEnvironment(checks);
  const ratios = { wall: [], cpu: [] };
  for (const name of Object.keys(SCALES).filter((each) => each.match(flags.only))) {
    const ours = await inFreshProcess({ name, api: 'emulator', checks });
    const peer = await inFreshProcess({ name, api: 'opencl', checks }, oclgrind).catch(() => undefined);
    if (peer) for (const clock of ['wall', 'cpu']) ratios[clock].push(peer[clock] / ours[clock]);
    const speeds = Object.values(ratios).map((all) => (peer ? `${all.at(-1).toFixed(0)}×` : ''));
    console.log(`| ${[name, peer?.wall.toFixed(0) ?? 'fails', ours.wall.toFixed(1), ...speeds].join(' | ')} |`);
  }
  const means = Object.values(ratios).map((all) => `${geometricMean(all).toFixed(0)}×`);
  console.log(`| Geometric mean | | | ${means.join(' | ')} |`);
}

if (flags.worker) serve(measure);
else for (const checks of [true, false]) await compare(checks);
