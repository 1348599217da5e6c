// Times OpenCL C through clang, Volute and Vulkan against the same source built by an OpenCL driver;
// or through Volute and WebGPU against Vulkan, or against the same algorithm written in WGSL.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { KERNEL_HEADING, WGSL_REFLECTION_PREFIX } from '../../src/target/wgsl-module.ts';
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
  --webgpu vulkan|wgsl            Time the 32-bit kernels through Dawn, against our Vulkan code or plain WGSL
  --vulkan NAME, --opencl NAME    A part of each device's name (default: the best on each)
  --test-drivers      Use lavapipe and Intel's CPU driver from the tools folder
  --json FILE         Also write the results as JSON
  --pack FILE         Write the sources and their IR to a file, and run nothing
  --from FILE         Run from such a file; needs neither clang nor darktable
`;

const { values: flags } = parseArgs({
  options: {
    ...Object.fromEntries(
      ['scale', 'webgpu', 'vulkan', 'opencl', 'json', 'pack', 'from'].map((name) => [name, { type: 'string' }]),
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
  const wgsl = path.replace(/cl$/, 'wgsl');
  return {
    source,
    wgsl: existsSync(wgsl) ? readFileSync(wgsl, 'utf8') : undefined,
    options,
    bitcode: runTool('clang-22', [...clangArguments(2, options), '-x', 'cl', '-', '-o', '-'], source),
  };
}

const loadOurs = (device, { bitcode }, file) => device.load(bitcode, { file });
const loadSource = (device, { source, options }, file) =>
  device.loadSource(source, { file, buildOptions: options.join(' ') });

/** The plain kernel has the same bindings as ours, and takes its place in the module. */
function loadWgsl(device, { bitcode, wgsl }, file) {
  const ours = new TextDecoder().decode(compile(bitcode, { file, target: 'webgpu' }).binary);
  return device.load(ours.split(KERNEL_HEADING)[0] + wgsl + ours.slice(ours.indexOf(WGSL_REFLECTION_PREFIX)));
}

const COMPARISONS = {
  opencl: { api: 'vulkan', baselineApi: 'opencl', loadBaseline: loadSource },
  vulkan: { api: 'webgpu', baselineApi: 'vulkan', loadBaseline: loadOurs },
  wgsl: { api: 'webgpu', baselineApi: 'webgpu', loadBaseline: loadWgsl },
};
const { api, baselineApi, loadBaseline } = COMPARISONS[flags.webgpu ?? 'opencl'];

function isCompared(name, { wgsl }) {
  if (flags.webgpu === 'wgsl') return wgsl !== undefined;
  return !flags.webgpu || !WORKLOADS[name](sizesFor(0)).doubleFlops;
}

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

async function compare({ device, baselineDevice }, name, program, scale) {
  const work = WORKLOADS[name](sizesFor(scale));
  const baseline = await measure(baselineDevice, loadBaseline(baselineDevice, program, name), work);
  const ours = await measure(device, loadOurs(device, program, name), work);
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
  using x = device.buffer(Float32Array, 64);
  using y = device.buffer(Float32Array, 64);
  const rounds = [];
  while (rounds.length < 7) {
    await device.finish();
    const start = performance.now();
    for (let count = 0; count < QUEUED_LAUNCHES; count++) program.launch('saxpy', { global: 64 }, [0.5, x, y, 64]);
    await Promise.resolve();
    rounds.push((1000 * (performance.now() - start)) / QUEUED_LAUNCHES);
  }
  return median(rounds);
}

const open = (api) => openDevice({ api, name: { vulkan: flags.vulkan, opencl: flags.opencl }[api] });

async function benchmark(names, programOf) {
  await using device = await open(api);
  await using baselineDevice = await open(baselineApi);
  const scale = Number(flags.scale ?? (device.info.kind === 'cpu' ? CPU_SCALE : 1));
  const [ours, baseline] = [device, baselineDevice].map(({ info }) => `${info.name}, ${info.driver}`);
  console.log(`Ours: ${ours}\nBaseline: ${baseline}\nScale: ${scale}\n`);
  const rows = [];
  for (const name of names) {
    const program = programOf(name);
    if (!isCompared(name, program)) continue;
    const row = await compare({ device, baselineDevice }, name, program, scale).catch((error) => ({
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
      ours: await launchMicroseconds(device, loadOurs(device, saxpy, 'saxpy')),
      baseline: await launchMicroseconds(baselineDevice, loadBaseline(baselineDevice, saxpy, 'saxpy')),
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
