// Whole-process time of as, dis and validate beside SPIRV-Tools', on one module. Build first.
// Usage: spirv-tools.ts MODULE.spv
import { join } from 'node:path';
import { root, runTool, scratchFolder } from '../test/support/tools.ts';

const RUNS = 5;
const [module] = process.argv.slice(2);
const folder = scratchFolder();
const [text, output] = [join(folder, 'module.spvasm'), join(folder, 'output')];

function medianMilliseconds(tool, args) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    runTool(tool, args);
    return performance.now() - start;
  });
  return Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
}

runTool('spirv-dis', [module, '-o', text]);
const rows = [
  ['as', 'spirv-as', [text, '-o', output]],
  ['dis', 'spirv-dis', [module, '-o', output]],
  ['dis', 'spirv-dis', ['--raw-id', module, '-o', output]],
  ['validate', 'spirv-val', [module]],
].map(([command, peer, args]) => ({
  command: args.includes('--raw-id') ? `${command} --raw-id` : command,
  'Volute (ms)': medianMilliseconds(process.execPath, [join(root, 'dist/cli.cjs'), command, ...args]),
  'SPIRV-Tools (ms)': medianMilliseconds(peer, args),
}));
console.table(rows);
