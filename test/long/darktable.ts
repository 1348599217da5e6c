// darktable on Vulkan, or with `--api webgpu [--wgpu]` on Dawn or Deno, or with `--api emulator`:
// each program is valid, each kernel builds a pipeline, and some give their source's picture.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { DARKTABLE_PICTURES } from '../../bench/gpu/darktable.ts';
import { differenceBetween, instantiate, sampleOf, sizesFor } from '../../bench/gpu/workload.ts';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { bitcodeOf, darktableNames, darktableProgram } from '../support/corpus.ts';
import { environmentFor } from '../support/drivers.ts';
import { runTool } from '../support/tools.ts';
import { serve, worker } from '../support/worker.ts';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    opt: { type: 'string', default: '2' },
    api: { type: 'string', default: 'vulkan' },
    wgpu: { type: 'boolean' },
    worker: { type: 'boolean' },
  },
});

const PICTURE_SCALE = 0.001;

function placeholder(device, { kind, size, image }) {
  const extents = { '2d': { height: 1 }, '3d': { height: 1, depth: 1 } };
  if (kind === 'image') return device.image({ width: 1, ...extents[image.dimension] });
  return { buffer: null, local: { localBytes: 256 }, value: new Uint8Array(size ?? 0), sampler: { filter: 'nearest' } }[
    kind
  ];
}

async function buildPipelines({ device }, name, bitcode) {
  if (flags.api === 'vulkan')
    runTool(
      'spirv-val',
      ['--target-env', 'vulkan1.3', '-'],
      compile(bitcode, { file: name, target: 'vulkan1.3' }).binary,
    );
  using program = await device.load(
    flags.api === 'webgpu' ? compile(bitcode, { file: name, target: 'webgpu' }) : bitcode,
    { file: name },
  );
  for (const { name: kernel, workGroupSize = [8, 8], arguments: parameters } of program.entryPoints) {
    const args = parameters.map((parameter) => placeholder(device, parameter));
    await program.prepare(kernel, { global: workGroupSize }, args);
    for (const argument of args) argument?.dispose?.();
  }
  return program.entryPoints.length;
}

async function pictureOn(device, loading, work) {
  using program = await loading;
  using instance = instantiate(device, program, work);
  instance.run();
  return sampleOf(await instance.read());
}

async function comparePicture({ device, opencl }, name, bitcode, { source, options }) {
  const work = DARKTABLE_PICTURES[name](sizesFor(PICTURE_SCALE));
  const baseline = await pictureOn(opencl, opencl.loadSource(source, { buildOptions: options.join(' ') }), work);
  const difference = differenceBetween(
    await pictureOn(device, device.load(bitcode, { file: name }), work),
    baseline,
    work,
  );
  if (difference) throw new Error(difference);
}

/** Gives what each task that passed returned. */
async function runTasks(run, task, names) {
  const results = [];
  for (const name of names) {
    const program = darktableProgram(name.replace(/\/.*/, '.cl'));
    const bitcode = await bitcodeOf(program, { optimization: flags.opt });
    await run({ task, name, bitcode, program }).then(
      (result) => results.push(result),
      (error) => {
        console.log(
          `${name}\t${error.message
            .split(/\s*\n\s*/)
            .slice(0, 4)
            .join(' | ')}`,
        );
        process.exitCode = 1;
      },
    );
  }
  return results;
}

if (flags.worker) {
  const opening = Promise.all([flags.api, 'opencl'].map((api) => openDevice({ api })));
  serve(async ({ task, name, bitcode, program }) => {
    const [device, opencl] = await opening;
    return { buildPipelines, comparePicture }[task]({ device, opencl }, name, bitcode, program);
  });
} else {
  const run = worker(fileURLToPath(import.meta.url), {
    args: ['--worker', '--api', flags.api],
    inDeno: flags.wgpu,
    env: environmentFor('intel'),
    timeout: 600_000,
  });
  const [programs, pictured] = [darktableNames(), Object.keys(DARKTABLE_PICTURES)].map((names) =>
    names.filter((name) => name.includes(flags.only)),
  );
  const kernelCounts = await runTasks(run, 'buildPipelines', programs);
  const kernels = kernelCounts.reduce((sum, count) => sum + count, 0);
  console.log(`${kernelCounts.length}/${programs.length} programs are valid and build their ${kernels} pipelines`);
  const pictures = await runTasks(run, 'comparePicture', pictured);
  console.log(`${pictures.length}/${pictured.length} kernels give the picture that their source gives`);
}
