// Runs random programs on the host and on a driver, many in one module, and says where they differ.
import { fileURLToPath } from 'node:url';
import { bundled } from '../support/bundled.ts';
import { environmentFor } from '../support/drivers.ts';
import { worker } from '../support/worker.ts';
import { blankOutput, OTHER_ROUTES, runOnHost } from './host.ts';
import { moduleText, Program } from './program.ts';

const BATCH = 25;
export const KINDS = ['plain', 'arrays', 'cuda', 'opencl'];
const launcher = bundled(new URL('launcher.ts', import.meta.url));

/** One program that fails takes its batch with it, so a failed batch is halved until that one is alone. */
async function inBatches(programs, run) {
  try {
    return programs.length > 0 ? await run(programs) : [];
  } catch (error) {
    if (programs.length === 1) return [error];
    const half = programs.length >> 1;
    return [...(await inBatches(programs.slice(0, half), run)), ...(await inBatches(programs.slice(half), run))];
  }
}

function describeDifference(program, expected, actual) {
  if (actual instanceof Error) return actual.message;
  const at = expected.findIndex((byte, index) => byte !== actual[index]);
  if (at < 0) return undefined;
  const [item, within] = [Math.floor(at / program.outputBytes), at % program.outputBytes];
  const slot = program.slots.find(({ offset, size }) => within >= offset && within < offset + size);
  const { offset, size, what } = slot ?? { offset: within, size: 1, what: 'a byte between results' };
  const start = at - within + offset;
  const hex = (bytes) => Buffer.from(bytes.slice(start, start + size).reverse()).toString('hex');
  return `work-item ${item}, ${what} at byte ${offset}: the host has ${hex(expected)}, the driver ${hex(actual)}`;
}

/** A program has one right output, so the driver's is right if LLVM gives it by any route. */
async function isConfirmed(program, actual) {
  for (const passes of actual instanceof Error ? [] : OTHER_ROUTES) {
    const [output] = await inBatches([program], (one) => runOnHost(one, passes));
    if (!(output instanceof Error) && Buffer.compare(output, actual) === 0) return true;
  }
  return false;
}

/** Drivers spend most of their time on optimizations, which are not what is tested. Intel's vectorizer also crashes. */
const DRIVER_SETTINGS = {
  CL_CONFIG_USE_VECTORIZER: 'False',
  GALLIVM_PERF: 'nopt',
  LP_NATIVE_VECTOR_WIDTH: '256',
  MESA_SHADER_CACHE_DISABLE: 'true',
};

function launcherFor(target) {
  return worker(target === 'wgpu' ? fileURLToPath(new URL('launcher.ts', import.meta.url)) : launcher, {
    args: [target],
    execArgv: ['--single-threaded-gc'],
    env: { ...DRIVER_SETTINGS, ...environmentFor(target.split('-')[0]) },
    timeout: 300_000,
    inDeno: target === 'wgpu',
  });
}

function runOnDevice(launch, programs) {
  const launches = programs.map((program) => ({
    kernel: program.kernel,
    items: program.shape,
    args: [blankOutput(program), program.input],
    leavesMask: program.pairsAnywhere,
  }));
  return launch({ text: moduleText(programs), launches });
}

/** SwiftShader optimizes a whole module again for each pipeline, so it gets one program at a time. */
async function runOnTarget(target, launch, programs) {
  const outputs = [];
  for (const batch of target === 'swiftshader' ? programs.map((program) => [program]) : [programs]) {
    outputs.push(...(await inBatches(batch, (some) => runOnDevice(launch, some))));
  }
  return outputs;
}

/**
 * A target is `intel`, `pocl`, `swiftshader`, `webgpu` or `vulkan`, with `-lesser` to withhold features, `vulkan-wide`, or `intel-optimized`:
 * see launcher.ts. The kinds of program take turns, a batch each. Gives a function that compares the next
 * `count` programs, calls `report` for each that differs, and gives the totals so far. LLVM itself crashes on a few
 * programs, which do not count.
 */
export function comparerFor(targets, firstSeed, kinds = KINDS) {
  const launchers = targets.map(launcherFor);
  const totals = { programs: 0, parallel: 0, withBarriers: 0, withWarps: 0, skipped: 0, confirmed: 0 };
  let seed = firstSeed;
  let batches = 0;

  async function compareBatch(batch, report) {
    const onHost = await inBatches(batch, runOnHost);
    const [programs, expected] = [batch, onHost].map((list) =>
      list.filter((_, index) => !(onHost[index] instanceof Error)),
    );
    if (programs.length === 0 && batch.length > 2) throw onHost[0];
    totals.programs += programs.length;
    totals.parallel += programs.filter(({ workItems }) => workItems > 1).length;
    totals.withBarriers += programs.filter(({ functions }) => functions.at(-1).includes('barrier')).length;
    totals.withWarps += programs.filter(({ dialect }) => dialect).length;
    totals.skipped += batch.length - programs.length;
    const outputs = await Promise.all(launchers.map((launch, index) => runOnTarget(targets[index], launch, programs)));
    for (const [index, target] of targets.entries()) {
      for (const [position, program] of programs.entries()) {
        const reason = describeDifference(program, expected[position], outputs[index][position]);
        if (!reason) continue;
        if (await isConfirmed(program, outputs[index][position])) totals.confirmed++;
        else report({ target, seed: program.seed, kind: program.kind, reason, text: moduleText([program]) });
      }
    }
  }

  return async (count, report) => {
    for (const end = totals.programs + count; totals.programs < end; ) {
      const length = Math.min(BATCH, end - totals.programs);
      const kind = kinds[batches++ % kinds.length];
      await compareBatch(
        Array.from({ length }, () => new Program(seed++, kind)),
        report,
      );
    }
    return totals;
  };
}
