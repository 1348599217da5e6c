// Volute's speed and memory beside the native tools', as Markdown tables: see docs/benchmarks.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bitcodeOf, piglitNames, piglitProgram } from '../../test/support/corpus.ts';
import { findTool, root } from '../../test/support/tools.ts';
import { AXES } from './axes.ts';
import { firstResult } from './first-result.ts';
import { largeModule } from './large-module.ts';
import { folder, inLibrary, printTable, race, runOnce, VOLUTE } from './measure.ts';

const OPENCL = 'opencl3.0';
const VULKAN = 'vulkan1.3';
const output = join(folder, 'output');
const whole = (number) => number.toFixed(0);
const ratio = (number) => `${number.toFixed(1)}×`;

/** An entrant: the mean of the later half of the calls, when V8 has settled. A median would hide major collections. */
function warm(file, target, count) {
  return () => {
    const { times, mib } = inLibrary(file, target, count);
    const later = times.slice(count >> 1);
    return { ms: later.reduce((sum, ms) => sum + ms) / later.length, mib };
  };
}

async function large({ module, runs }) {
  const input = module ?? (await largeModule());
  const results = race(
    {
      'llvm-spirv 19': ['llvm-spirv-19', input, '-o', output],
      'Volute, OpenCL': [...VOLUTE, 'compile', input, '-o', output],
      'Volute, Vulkan': [...VOLUTE, 'compile', input, '--target', VULKAN, '-o', output],
      'Volute, OpenCL, warm': warm(input, OPENCL, 20),
      'Volute, Vulkan, warm': warm(input, VULKAN, 8),
    },
    runs,
  );
  results['llc 22'] = runOnce(['llc-22', '-O0', '-mtriple=spirv64', '-filetype=obj', input, '-o', output]);
  const peer = results['llvm-spirv 19'].ms;
  const rows = Object.entries(results).map(([name, { ms, mib }]) => [name, whole(ms), ratio(peer / ms), whole(mib)]);
  printTable('A large module', ['', 'ms', 'Speed against llvm-spirv', 'Peak MiB'], rows);
}

function small({ runs }) {
  const compile = [...VOLUTE, 'compile', join(root, 'examples/saxpy.ll'), '-o', output];
  const commands = {
    'node -e 0': [process.execPath, '-e', '0'],
    OpenCL: compile,
    Vulkan: [...compile, '--target', VULKAN],
  };
  const results = race(commands, runs * 5);
  const rows = Object.entries(results).map(([name, { ms }]) => [name, whole(ms), whole(ms - results['node -e 0'].ms)]);
  printTable('A small kernel', ['', 'ms', 'Over bare Node'], rows);
}

async function batch({ runs }) {
  const inputs = join(folder, 'piglit');
  mkdirSync(inputs);
  let count = 0;
  for (const name of piglitNames()) {
    const bitcode = await bitcodeOf(piglitProgram(name), { clang: '19' }).catch(() => undefined);
    if (bitcode) writeFileSync(join(inputs, `${count++}.bc`), bitcode);
  }
  // Each run gets an empty folder: ext4 waits for the disk when a file replaces another.
  const inShell = (script, ...args) => [
    'sh',
    '-c',
    `cd "${inputs}"; out=$(mktemp -d -p "${folder}"); ${script}`,
    'sh',
    ...args,
  ];
  // llvm-spirv refuses a few.
  const eachFile = `ls | xargs -P ${availableParallelism()} -I {} "$1" {} -o "$out/{}.spv" 2>/dev/null || true`;
  const results = race(
    {
      'llvm-spirv 19, a process for each': inShell(eachFile, findTool('llvm-spirv-19')),
      'Volute, one call': inShell('"$@" --out-dir "$out"', ...VOLUTE, 'compile', '.'),
    },
    runs,
  );
  const [{ ms: peer }] = Object.values(results);
  const rows = Object.entries(results).map(([name, { ms }]) => [name, whole(ms), ratio(peer / ms)]);
  printTable(`piglit's ${count} programs`, ['', 'ms', 'Speed'], rows);
}

function scaling({ runs }) {
  const rows = Object.entries(AXES).map(([axis, [size, textOf]]) => {
    const files = [size, size * 10].map((each) => {
      const file = join(folder, `${each}.ll`);
      writeFileSync(file, `target triple = "spir64"\n${textOf(each)}`);
      return file;
    });
    const cells = [OPENCL, VULKAN].flatMap((target) => {
      const [smaller, larger] = files.map((file) => [...VOLUTE, 'compile', file, '--target', target, '-o', output]);
      const entrants = {
        smaller,
        larger,
        smallerWarm: warm(files[0], target, 40),
        largerWarm: warm(files[1], target, 6),
      };
      const [few, many, fewWarm, manyWarm] = Object.values(race(entrants, runs));
      return [ratio(many.ms / few.ms), ratio(manyWarm.ms / fewWarm.ms), ratio(many.mib / few.mib)];
    });
    return [`${axis}, from ${size}`, ...cells];
  });
  const head = ['OpenCL', 'Vulkan'].flatMap((api) => [`${api} time`, 'warm', 'memory']);
  printTable('Ten times the input', ['', ...head], rows);
}

function repeated() {
  const rows = [OPENCL, VULKAN].map((target) => {
    const { heaps } = inLibrary(join(root, 'examples/blur.ll'), target, 2000);
    return [target, ...[9, 14, 19].map((hundreds) => heaps[hundreds].toFixed(2))];
  });
  printTable('Live MiB after many compilations in one process', ['', '1,000', '1,500', '2,000'], rows);
}

const PARTS = { large, first: firstResult, small, batch, scaling, repeated };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { module: { type: 'string' }, runs: { type: 'string', default: '5' }, help: { type: 'boolean' } },
});
if (values.help || positionals.some((name) => !PARTS[name])) {
  console.log(`Usage: npm run bench -- [${Object.keys(PARTS).join('|')}]... [--module LARGE.bc] [--runs N]`);
  process.exit(values.help ? 0 : 2);
}
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  await PARTS[name]({ module: values.module, runs: Number(values.runs) });
}
