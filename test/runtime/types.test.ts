import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratchFolder } from '../support/tools.ts';

// An unused @ts-expect-error is itself an error, so a clean run shows that each wrong launch fails.
const PROGRAM = `
import { type BufferArgument, type KernelModule, type LocalArgument, openDevice, type VectorArgument } from '${root}src/runtime/index.ts';
type Kernels = { blur: [radius: number, data: BufferArgument<Float32Array>, at: VectorArgument<2>, tile: LocalArgument] };
declare const module: KernelModule<Kernels>;
await using device = await openDevice();
using program = await device.load(module);
using data = device.buffer(Float32Array, 4);
const tile = { localBytes: 64 };
program.launch('blur', { global: 4 }, [1, data, [0, 1], tile]);
program.launch('blur', { global: [2, 2] }, [1, new Float32Array(4), [0, 1], tile]);
program.launch('blur', { global: 4 }, [1, device.buffer(Float32Array.of(1)), [0, 1], tile]);
export const result: Float32Array = await data.read();
// @ts-expect-error
program.launch('blurr', { global: 4 }, [1, data, [0, 1], tile]);
// @ts-expect-error
program.launch('blur', { global: 4 }, [1, data, [0, 1]]);
// @ts-expect-error
program.launch('blur', { global: 4 }, [1, device.buffer(Int32Array, 4), [0, 1], tile]);
// @ts-expect-error
program.launch('blur', { global: 4 }, [1, data, [0, 1, 2], tile]);
(await device.load('any IR')).launch('any', { global: 1 }, [1n, data, null]);
`;

test('a wrong launch fails type checking', () => {
  const folder = scratchFolder();
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { typeRoots: [join(root, 'node_modules/@types')] },
    include: ['user.mts'],
  };
  writeFileSync(join(folder, 'user.mts'), PROGRAM);
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), ['-p', folder], { encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});
