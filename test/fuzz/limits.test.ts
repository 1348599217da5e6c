// Depth never overflows the stack, and a size that is only stated is never allocated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundled } from '../support/bundled.ts';
import { worker } from '../support/worker.ts';
import { IR, MLIR, SPIRV, SPIRV_TEXT } from './extremes.ts';
import { FORMATS } from './formats.ts';

/** With half of Node's stack, inputs can be half as long. */
const execArgv = ['--stack-size=450', '--max-old-space-size=512', '--single-threaded-gc'];
const read = worker(bundled(new URL('reading.ts', import.meta.url)), { execArgv });

function check(format, name, make, outcomes) {
  test(`.${format} with ${name}`, async () => {
    const input = make();
    for (const reader of Object.keys(FORMATS[format].readers)) {
      assert.match(await read({ format, reader, input }), outcomes[reader] ?? /^/, reader);
    }
  });
}

for (const [name, make, opencl, vulkan = opencl] of IR) check('ll', name, make, { opencl, vulkan });
for (const [name, make] of SPIRV) check('spv', name, make, {});
for (const [name, make, as] of SPIRV_TEXT) check('spvasm', name, make, { as });
for (const [name, make, compile] of MLIR) check('mlir', name, make, { compile });
