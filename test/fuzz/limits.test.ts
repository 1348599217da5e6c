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

// MLIR's parser, and the lifter in an operation on constants, have the most frames for each level that they allow.
const [readDeeply, readOther] = [600, 300].map(readerWith);

const ACCEPTED = /^$/;

/** `lifting` stands for `lift` and both back ends. */
const SPIRV_REFUSALS = {
  'nested structs': { validate: /nested more than 256/, lifting: /nest more than 256/, mlir: /nested more than 256/ },
  'nested pointers': { mlir: /nested more than 256/ },
  'a type that holds itself': { validate: /used before it is defined/, lifting: /not a type/, mlir: /not a type/ },
  'a doubling constant': { lifting: /made of more than \d+ types/, mlir: /longer than \d+ characters/ },
  'a doubling operation': { opencl: /nest more than 256/, vulkan: /nest more than 256/, mlir: /more than \d+ parts/ },
  'a huge array': { lifting: /at most \d+ parts/ },
  'a huge vector': { validate: /cannot have \d+ components/, lifting: /not a vector that LLVM has/ },
  'a huge replicated constant': { validate: /needs capability Replicated/, lifting: /at most \d+ members/ },
  'a huge bound': { validate: /bound \d+ is over the limit/ },
};

/** `outcomes` has the refusal of each reader that does not accept the input. */
function check(format, name, make, outcomes) {
  test(`.${format} with ${name}`, async () => {
    const input = make();
    const read = format === 'mlir' || name === 'a doubling operation' ? readDeeply : readOther;
    for (const reader of Object.keys(FORMATS[format].readers)) {
      assert.match(await read({ format, reader, input }), outcomes[reader] ?? ACCEPTED, reader);
    }
  });
}

for (const [name, make, opencl, vulkan = opencl] of IR) check('ll', name, make, { opencl, vulkan });
for (const [name, make] of SPIRV) {
  const { lifting, ...others } = SPIRV_REFUSALS[name] ?? {};
  check('spv', name, make, { lift: lifting, opencl: lifting, vulkan: lifting, ...others });
}
for (const [name, make, as] of SPIRV_TEXT) check('spvasm', name, make, { as });
for (const [name, make, compile] of MLIR) {
  // Printing a splat does not spell it out.
  check('mlir', name, make, { compile, transform: name === 'a huge splat' ? ACCEPTED : compile });
}
