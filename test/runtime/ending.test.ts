// A process can end while a kernel runs on.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { CLI } from '../cli/support.ts';
import { DRIVER_TOOLS, environmentFor } from '../support/drivers.ts';
import { folderWith } from '../support/project.ts';
import { needs, root } from '../support/tools.ts';
import { bitcode, lazy } from './support.ts';

/** Nested, since lavapipe ends any one loop after 65,535 rounds. */
const folder = lazy(() => {
  const loops = [...'ijk'].map((name) => `for (uint ${name} = 0; ${name} < 60000 + p[1]; ${name}++)`).join(' ');
  return folderWith({ 'stuck.bc': bitcode(`kernel void k(volatile global uint *p) { ${loops} p[0]++; }`) });
});

for (const [driver, api] of [
  ['vulkan', 'vulkan'],
  ['intel', 'opencl'],
]) {
  test(`process.exit ends a wait on ${api}`, needs(DRIVER_TOOLS[driver], 'clang-22'), () => {
    const script = `import { readFileSync } from 'node:fs';
      import { openDevice } from ${JSON.stringify(join(root, 'dist/runtime.js'))};
      const device = await openDevice({ api: '${api}' });
      const program = await device.load(readFileSync('stuck.bc'));
      const signal = AbortSignal.timeout(500);
      await program.launch('k', { global: 1, signal }, [new Uint32Array(2)]).catch(({ name }) => console.log(name));
      process.exit(3);`;
    const options = {
      cwd: folder(),
      env: environmentFor(driver),
      encoding: 'utf8',
      timeout: 60_000,
      killSignal: 'SIGKILL',
    };
    const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
    assert.deepEqual([status, stdout], [3, 'TimeoutError\n']);
  });
}

test(
  'a signal also ends the process that the command started for a driver',
  needs('intel-opencl', 'clang-22'),
  async (context) => {
    const args = [CLI, ...'run stuck.bc --api opencl --global 1 --arg u32[2]'.split(' ')];
    const command = spawn(process.execPath, args, {
      cwd: folder(),
      env: { ...environmentFor('intel'), LD_PRELOAD: '' },
    });
    const ended = once(command, 'exit');
    let child = '';
    for (let round = 0; !child && round < 400; round++) {
      await setTimeout(50);
      child = readFileSync(`/proc/${command.pid}/task/${command.pid}/children`, 'utf8').trim();
    }
    command.kill('SIGTERM');
    assert.deepEqual(await ended, [null, 'SIGTERM']);
    if (!child) return context.skip('the driver needs no library preloaded here');
    const lives = existsSync(`/proc/${child}`);
    if (lives) process.kill(Number(child), 'SIGKILL');
    assert.ok(!lives);
  },
);
