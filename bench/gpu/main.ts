// Times OpenCL C through clang, Volute and Vulkan against the same source built by an OpenCL driver.
// contenders.ts has the other comparisons.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { useTestDrivers } from '../../test/support/drivers.ts';
import { readPack, writePack } from '../../test/support/pack.ts';
import { COMPARISONS, openApi } from './contenders.ts';
import { launchMicroseconds, measure } from './measure.ts';
import { buildProgram, WORKLOADS } from './programs.ts';
import { report, rowOf } from './report.ts';
import { sizesFor } from './workload.ts';

const HELP = `Usage: npm run bench:gpu -- [flags]

  --only A,B          Kernels whose name has one of these
  --scale X           A share of the full work (default: 1 on a GPU, 0.002 on a CPU)
  --runs N            Timed runs of each, after as many to warm up; the median counts (default: 15)
  --options FLAGS     For both compilers of OpenCL C, such as --options=-cl-fast-relaxed-math
  --vulkan NAME, --opencl NAME    A part of each device's name (default: the best on each)
  --test-drivers      Use lavapipe and Intel's CPU driver from the tools folder
  --json FILE         Also write the results as JSON
  --pack FILE         Write the sources and their IR to a file, and run nothing
  --from FILE         Run from such a file; needs neither compilers nor third-party sources

Other tables than the one against the OpenCL driver, in any number:
  --cuda              The CUDA kernels against nvcc's code for sm_90
  --unoptimized       IR from -O0 against the same from -O2
  --webgpu vulkan     The 32-bit kernels through Dawn against our Vulkan code
  --webgpu browser    The same with the checks that a browser adds
  --webgpu wgsl       Through Dawn against the same algorithms in plain WGSL
  --all               Every table
`;

const { values: flags } = parseArgs({
  options: {
    ...Object.fromEntries(
      ['scale', 'vulkan', 'opencl', 'json', 'pack', 'from'].map((name) => [name, { type: 'string' }]),
    ),
    ...Object.fromEntries(
      ['test-drivers', 'cuda', 'unoptimized', 'all', 'help'].map((name) => [name, { type: 'boolean' }]),
    ),
    webgpu: { type: 'string', multiple: true, default: [] },
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '15' },
    options: { type: 'string', default: '' },
  },
});

const CPU_SCALE = 0.002;

function chosenComparisons() {
  if (flags.all) return Object.values(COMPARISONS);
  const names = [...['cuda', 'unoptimized'].filter((name) => flags[name]), ...flags.webgpu];
  const unknown = names.find((name) => !(name in COMPARISONS));
  if (unknown) throw new Error(`--webgpu takes vulkan, browser or wgsl, not '${unknown}'`);
  return (names.length > 0 ? names : ['opencl']).map((name) => COMPARISONS[name]);
}

/** Adds the kernel's row to each table that takes it. A contender that several share is measured once. */
async function addRows(tables, devices, name, program, scale) {
  const takers = tables.filter(({ takes }) => takes(program, WORKLOADS[name](sizesFor(0))));
  if (takers.length === 0) return;
  const work = WORKLOADS[name](sizesFor(scale));
  const results = new Map();
  for (const contender of new Set(takers.flatMap(({ baseline, ours }) => [baseline, ours]))) {
    const device = devices.get(contender.api);
    const measuring = measure(device, contender.load(device, program, name), work, Number(flags.runs));
    results.set(contender, await measuring.catch(({ message }) => ({ failure: message })));
  }
  for (const { rows, ours, baseline } of takers) rows.push(rowOf(name, work, results.get(ours), results.get(baseline)));
  const outcomeOf = ({ failure, ratio, ms }) => failure?.split('\n')[0] ?? `${ratio.toFixed(2)} at ${ms.toFixed(3)} ms`;
  console.error(`${name}: ${takers.map(({ rows }) => outcomeOf(rows.at(-1))).join(', ')}`);
}

async function benchmark(names, programOf) {
  const tables = chosenComparisons().map((comparison) => ({ ...comparison, rows: [] }));
  const contenders = tables.flatMap(({ ours, baseline }) => [ours, baseline]);
  const devices = new Map();
  for (const api of new Set(contenders.map(({ api }) => api)))
    devices.set(api, await openApi(api, { vulkan: flags.vulkan, opencl: flags.opencl }));
  const scale = Number(flags.scale ?? (devices.get(contenders[0].api).info.kind === 'cpu' ? CPU_SCALE : 1));
  for (const name of names) await addRows(tables, devices, name, programOf(name), scale);

  const describe = async ({ api, load }, rows) => {
    const device = devices.get(api);
    const hasSaxpy = rows.some(({ name, failure }) => name === 'saxpy' && !failure);
    const launch = hasSaxpy ? await launchMicroseconds(device, load(device, programOf('saxpy'), 'saxpy')) : undefined;
    return { device: `${device.info.name}, ${device.info.driver}`, launchMicroseconds: launch };
  };
  const results = [];
  for (const { title, ours, baseline, rows } of tables.filter(({ rows }) => rows.length > 0))
    results.push({ title, scale, ours: await describe(ours, rows), baseline: await describe(baseline, rows), rows });
  for (const device of devices.values()) await device.dispose();
  return results;
}

const packed = flags.from && readPack(flags.from);
const names = Object.keys(packed || WORKLOADS).filter((name) =>
  flags.only.split(',').some((part) => name.includes(part)),
);
const build = (name) => buildProgram(name, flags.options.split(' ').filter(Boolean));
if (flags.help) console.log(HELP);
else if (flags.pack) writePack(flags.pack, Object.fromEntries(names.map((name) => [name, { ...build(name) }])));
else {
  if (flags['test-drivers']) useTestDrivers();
  const tables = await benchmark(names, packed ? (name) => packed[name] : build);
  console.log(tables.map(report).join('\n\n'));
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify(tables, null, 2)}\n`);
  // A device that was given to the runtime keeps Dawn, and so the process, alive.
  process.exit(tables.some(({ rows }) => rows.some(({ failure }) => failure)) ? 1 : 0);
}
