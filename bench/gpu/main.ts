// Times OpenCL C through clang, Volute and Vulkan against the same source built by an OpenCL driver.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openDevice } from '../../src/runtime/index.ts';
import { clangArguments, darktableProgram } from '../../test/support/corpus.ts';
import { useTestDrivers } from '../../test/support/drivers.ts';
import { readPack, writePack } from '../../test/support/pack.ts';
import { root, runTool } from '../../test/support/tools.ts';
import { COMPUTE_BOUND, PEAKS } from './compute-bound.ts';
import { DARKTABLE_BENCHMARKS } from './darktable.ts';
import { MEMORY_BOUND } from './memory-bound.ts';
import { ceilingsOf, geometricMean, summary, TABLE_HEAD, tableRow } from './report.ts';
import { differenceBetween, differenceFromReference, instantiate, sizesFor } from './workload.ts';

const HELP = `Usage: npm run bench:gpu -- [flags]

  --only A,B          Kernels whose name has one of these
  --scale X           A share of the full work (default: 1 on a GPU, 0.002 on a CPU)
  --runs N            Timed runs of each, after as many to warm up; the median counts (default: 15)
  --options FLAGS     For both compilers, such as --options=-cl-fast-relaxed-math
  --vulkan NAME, --opencl NAME    A part of each device's name (default: the best on each)
  --test-drivers      Use lavapipe and Intel's CPU driver from the tools folder
  --json FILE         Also write the results as JSON
  --pack FILE         Write the sources and their IR to a file, and run nothing
  --from FILE         Run from such a file; needs neither clang nor darktable
`;

const { values: flags } = parseArgs({
  options: {
    ...Object.fromEntries(
      ['scale', 'vulkan', 'opencl', 'json', 'pack', 'from'].map((name) => [name, { type: 'string' }]),
    ),
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '15' },
    options: { type: 'string', default: '' },
    'test-drivers': { type: 'boolean' },
    help: { type: 'boolean' },
  },
});

const WORKLOADS = { ...PEAKS, ...MEMORY_BOUND, ...COMPUTE_BOUND, ...DARKTABLE_BENCHMARKS };
const CPU_SCALE = 0.002;
const QUEUED_LAUNCHES = 2000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function buildProgram(name) {
  const [program, kernel] = name.split('/');
  const path = join(root, 'bench/gpu/kernels', `${name in PEAKS ? 'peak' : name}.cl`);
  const source = kernel ? darktableProgram(`${program}.cl`).source : readFileSync(path, 'utf8');
  const options = ['-cl-std=CL1.2', ...flags.options.split(' ').filter(Boolean)];
  return {
    source,
    options,
    bitcode: runTool('clang-22', [...clangArguments(2, options), '-x', 'cl', '-', '-o', '-'], source),
  };
}

const loadOurs = (device, { bitcode }, file) => device.load(bitcode, { file });
const loadBaseline = (device, { source, options }, file) =>
  device.loadSource(source, { file, buildOptions: options.join(' ') });

/** The runs are queued together, so that the device never idles and lowers its clock. */
async function measure(device, loading, work) {
  using program = await loading;
  using instance = instantiate(device, program, work);
  instance.run();
  const result = await instance.read();
  const round = () => Promise.all(Array.from({ length: Number(flags.runs) }, () => device.time(instance.run)));
  await round();
  return { result, ms: median(await round()) };
}

async function compare({ vulkan, opencl }, name, program, scale) {
  const work = WORKLOADS[name](sizesFor(scale));
  const baseline = await measure(opencl, loadBaseline(opencl, program, name), work);
  const ours = await measure(vulkan, loadOurs(vulkan, program, name), work);
  const baselineFailure = differenceFromReference(baseline.result, work);
  const unit = ['bytes', 'flops', 'doubleFlops'].find((key) => work[key]);
  return {
    name,
    ms: ours.ms,
    baselineMs: baseline.ms,
    ratio: baseline.ms / ours.ms,
    unit,
    rate: work[unit] / ours.ms / 1e6,
    baselineRate: work[unit] / baseline.ms / 1e6,
    failure: baselineFailure
      ? `the baseline is wrong: ${baselineFailure}`
      : (differenceFromReference(ours.result, work) ?? differenceBetween(ours.result, baseline.result, work)),
  };
}

/** From the first call until the last launch has been handed to the driver. */
async function launchMicroseconds(device, loading) {
  using program = await loading;
  using data = device.buffer(Float32Array, 64);
  const rounds = [];
  while (rounds.length < 7) {
    await device.finish();
    const start = performance.now();
    for (let count = 0; count < QUEUED_LAUNCHES; count++)
      program.launch('saxpy', { global: 64 }, [0.5, data, data, 64]);
    await Promise.resolve();
    rounds.push((1000 * (performance.now() - start)) / QUEUED_LAUNCHES);
  }
  return median(rounds);
}

async function benchmark(names, programOf) {
  await using vulkan = await openDevice({ api: 'vulkan', name: flags.vulkan });
  await using opencl = await openDevice({ api: 'opencl', name: flags.opencl });
  const scale = Number(flags.scale ?? (vulkan.info.kind === 'cpu' ? CPU_SCALE : 1));
  const [ours, baseline] = [vulkan, opencl].map(({ info }) => `${info.name}, ${info.driver}`);
  console.log(`Ours: ${ours}\nBaseline: ${baseline}\nScale: ${scale}\n`);
  const rows = [];
  for (const name of names) {
    const row = await compare({ vulkan, opencl }, name, programOf(name), scale).catch((error) => ({
      name,
      failure: error.message,
    }));
    console.error(`${name}: ${row.failure?.split('\n')[0] ?? row.ratio.toFixed(2)}`);
    rows.push(row);
  }
  const ceilings = ceilingsOf(rows);
  console.log([TABLE_HEAD, ...rows.map((row) => tableRow(row, ceilings)), ''].join('\n'));
  const ratios = rows.filter(({ name, ratio }) => ratio && !(name in PEAKS)).map(({ ratio }) => ratio);
  const saxpy = programOf('saxpy');
  return {
    ours,
    baseline,
    scale,
    rows,
    ceilings,
    mean: geometricMean(ratios),
    worst: Math.min(...ratios),
    launchMicroseconds: {
      ours: await launchMicroseconds(vulkan, loadOurs(vulkan, saxpy, 'saxpy')),
      baseline: await launchMicroseconds(opencl, loadBaseline(opencl, saxpy, 'saxpy')),
    },
  };
}

const names = Object.keys(WORKLOADS).filter((name) => flags.only.split(',').some((part) => name.includes(part)));
if (flags.help) console.log(HELP);
else if (flags.pack)
  writePack(flags.pack, Object.fromEntries(Object.keys(WORKLOADS).map((name) => [name, buildProgram(name)])));
else {
  if (flags['test-drivers']) useTestDrivers();
  const packed = flags.from && readPack(flags.from);
  const results = await benchmark(names, (name) => (packed ? packed[name] : buildProgram(name)));
  console.log(summary(results));
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify(results, null, 2)}\n`);
  process.exitCode = results.rows.some(({ failure }) => failure) ? 1 : 0;
}
