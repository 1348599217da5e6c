// How long a person waits who works on one kernel of a large program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../../dist/index.js';
import { environmentFor } from '../../test/support/drivers.ts';
import { toolsFolder } from '../../test/support/tools.ts';
import { largeModule } from './large-module.ts';
import { folder, median, printTable, race, runOnce, VOLUTE } from './measure.ts';

const output = join(folder, 'output');
const WARMING_SAVES = 3;
const PICTURE = 'f32[64,64,4]';
const EXPOSURE = [PICTURE, PICTURE, 'i32=64', 'i32=64', 'f32=0.5', 'f32=2'].flatMap((value) => ['--arg', value]);

/** From saving the file until the output is written. */
async function recompilation(input, runs) {
  const watched = join(folder, 'watched.bc');
  copyFileSync(input, watched);
  const child = spawn(VOLUTE[0], [VOLUTE[1], 'compile', watched, '-o', output, '--watch']);
  await once(child.stderr, 'data');
  const times = [];
  for (let save = 0; save < WARMING_SAVES + runs; save++) {
    await new Promise((idle) => setTimeout(idle, 500));
    // A file that is seen half written would give a quick error.
    copyFileSync(input, `${watched}.new`);
    renameSync(`${watched}.new`, watched);
    const start = performance.now();
    await once(child.stderr, 'data');
    times.push(performance.now() - start);
  }
  child.kill();
  return { ms: median(times.slice(WARMING_SAVES)) };
}

/** The drivers' own caches start empty too. */
function firstAndSecondRun(api, runs) {
  const source = join(toolsFolder, 'darktable');
  const launch = ['--kernel', 'exposure', '--global', '64,64', ...EXPOSURE];
  const command = [...VOLUTE, 'run', join(source, 'basic.cl'), '-I', source, '--api', api, ...launch];
  let variables = {};
  const first = () => {
    const cache = mkdtempSync(join(folder, 'cache-'));
    variables = { ...environmentFor('intel'), XDG_CACHE_HOME: cache, VOLUTE_CACHE: cache };
    return runOnce(command, variables);
  };
  return race({ first, second: () => runOnce(command, variables) }, runs);
}

export async function firstResult({ module, runs }) {
  const input = module ?? (await largeModule());
  const [{ name }] = compile(readFileSync(input)).reflection.entryPoints;
  const { peer, kernel } = race(
    {
      peer: ['llvm-spirv-19', input, '-o', output],
      kernel: [...VOLUTE, 'compile', input, '--kernel', name, '-o', output],
    },
    runs,
  );
  const pairs = [
    ['One kernel with `--kernel`', kernel, 'llvm-spirv 19', peer],
    ['A recompilation under `--watch`', await recompilation(input, runs), 'llvm-spirv 19', peer],
    ...['vulkan', 'opencl'].map((api) => {
      const { first, second } = firstAndSecondRun(api, runs);
      return [`A second \`volute run\` on ${api}`, second, 'The first', first];
    }),
  ];
  const rows = pairs.map(([work, { ms }, against, other]) => {
    return [work, ms.toFixed(0), against, other.ms.toFixed(0), `${(other.ms / ms).toFixed(1)}×`];
  });
  printTable('Time to the first result', ['', 'ms', 'Against', 'Its ms', 'Speed'], rows);
}
