// Depth never overflows the stack, and a size that is only stated is never allocated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundled } from '../support/bundled.ts';
import { worker } from '../support/worker.ts';
import { IR, MLIR, SPIRV, SPIRV_TEXT } from './extremes.ts';
import { FORMATS } from './formats.ts';

const script = bundled(new URL('reading.ts', import.meta.url));

/** With a smaller stack than Node's 984 KiB, shorter inputs show the same. */
function readerWith(stackKib) {
  const execArgv = [`--stack-size=${stackKib}`, '--max-old-space-size=1024', '--single-threaded-gc'];
  return worker(script, { execArgv, timeout: 300_000 });
}

// MLIR's parser has the most frames for each level of nesting.
const [readMlir, readOther] = [600, 300].map(readerWith);

const ACCEPTED = /^$/;

/** `outcomes` has the refusal of each reader that does not accept the input. */
function check(format, name, make, outcomes) {
  test(`.${format} with ${name}`, async () => {
    const input = make();
    const read = format === 'mlir' ? readMlir : readOther;
    for (const reader of Object.keys(FORMATS[format].readers)) {
      assert.match(await read({ format, reader, input }), outcomes[reader] ?? ACCEPTED, reader);
    }
  });
}

for (const [name, make, opencl, vulkan = opencl] of IR) check('ll', name, make, { opencl, vulkan });
for (const [name, make] of SPIRV) check('spv', name, make, {});
for (const [name, make, as] of SPIRV_TEXT) check('spvasm', name, make, { as });
for (const [name, make, compile] of MLIR) check('mlir', name, make, { compile });
