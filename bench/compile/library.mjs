// Compiles one file again and again through the built library, and prints its times and heap sizes as JSON.
// Usage: node --expose-gc library.mjs FILE TARGET COUNT
import { readFileSync } from 'node:fs';
import { compile } from '../../dist/index.js';

const [file, target, count] = process.argv.slice(2);
const input = readFileSync(file);
const times = [];
const heaps = [];
for (let run = 1; run <= Number(count); run++) {
  const start = performance.now();
  compile(input, { target });
  times.push(performance.now() - start);
  if (run % 100 !== 0) continue;
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  heaps.push((heapUsed + arrayBuffers) / 2 ** 20);
}
console.log(JSON.stringify({ times, heaps }));
