// Launches 10,000 kernels in the ways that take resources, and prints how memory grew. Run with --expose-gc.

import { readdirSync, readFileSync } from 'node:fs';
import { testDevice } from '../support/launch.ts';
import { bitcode } from './support.ts';

const device = await testDevice(process.argv[2]);
const program = await device.load(bitcode(readFileSync(new URL('kernels.cl', import.meta.url))));
const total = device.buffer(Float32Array, 1);
const one = device.buffer(Float32Array.of(1));

async function launchMany(rounds) {
  for (let round = 0; round < rounds; round++) {
    using image = device.image({ width: 64, height: 64 });
    await device.time(() => {
      for (let count = 0; count < 16; count++) program.launch('saxpy', { global: 1 }, [1, one, total]);
      program.launch('saxpy', { global: 1 }, [1, one, new Float32Array(1 << 16)]);
      program.launch('large', { global: 1 }, [new Int32Array(1), new Int32Array(100)]);
      for (const filter of ['nearest', 'linear'])
        program.launch('sample', { global: 1 }, [image, { filter }, [0, 0], new Float32Array(1)]);
    });
  }
}

async function usage() {
  for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setTimeout(resolve, 10, globalThis.gc()));
  const { rss, heapUsed } = process.memoryUsage();
  return { rss, heapUsed, files: readdirSync('/proc/self/fd').length };
}

await launchMany(100);
const before = await usage();
await launchMany(500);
const after = await usage();
const growth = Object.fromEntries(Object.keys(after).map((key) => [key, after[key] - before[key]]));
console.log(JSON.stringify({ ...growth, total: (await total.read())[0] }));
await device.dispose();
