// Whole-process time of as, dis, validate and lift beside SPIRV-Tools' and llvm-spirv's. Build first.
// Usage: npm run bench:spirv-tools -- FILE [RUNS]. Bitcode is first compiled, by Volute and by llvm-spirv.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findTool, runTool, scratchFolder, volute } from '../test/support/tools.ts';

const [input, runs = '5'] = process.argv.slice(2);
if (input === undefined) throw new Error('usage: npm run bench:spirv-tools -- FILE.spv|FILE.bc [RUNS]');
const folder = scratchFolder();
const [module, text, output] = ['module.spv', 'module.spvasm', 'output'].map((name) => join(folder, name));

function timed(run) {
  const start = performance.now();
  const { status } = run();
  return { status, milliseconds: performance.now() - start };
}

function median(results) {
  return Math.round(results.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b)[results.length >> 1]);
}

/** The two take turns, so that a change in the machine's load touches both. */
function race(command, peer, args) {
  const [tool, ...flags] = peer.split(' ');
  const [ours, theirs] = [[], []];
  for (let run = 0; run < Number(runs); run++) {
    ours.push(timed(() => volute([...command.split(' '), ...args])));
    theirs.push(timed(() => spawnSync(findTool(tool), [...flags, ...args])));
  }
  const statuses = [ours[0].status, theirs[0].status];
  return {
    command,
    ms: median(ours),
    peer,
    'peer ms': median(theirs),
    'times as fast': Number((median(theirs) / median(ours)).toFixed(2)),
    ...(statuses.some((status) => status !== 0) && { 'exit statuses': statuses.join(', ') }),
  };
}

function measure(title, path) {
  runTool('spirv-dis', [path, '-o', text]);
  console.log(title);
  console.table([
    race('as', 'spirv-as', [text, '-o', output]),
    race('dis', 'spirv-dis', [path, '-o', output]),
    race('dis --raw-id', 'spirv-dis --raw-id', [path, '-o', output]),
    race('validate', 'spirv-val', [path]),
    race('lift', 'llvm-spirv-19 -r', [path, '-o', output]),
  ]);
}

if (input.endsWith('.spv')) measure(input, input);
else {
  const { status, stderr } = volute(['compile', input, '-o', module]);
  if (status !== 0) throw new Error(stderr);
  measure("Volute's module", module);
  runTool('llvm-spirv-19', [input, '-o', module]);
  measure("llvm-spirv's module", module);
}
