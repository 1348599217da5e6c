// The worst error of each math function on a device, as a Markdown table. Exits 1 if one is out of bounds.
//   accuracy.ts [--samples N] [--only REGEXP] [--api vulkan|webgpu] [--device INDEX]
import { parseArgs } from 'node:util';
import { openDevice } from '../../src/runtime/index.ts';
import { MATH_FUNCTIONS } from './accuracy/functions.ts';
import { evaluatorOn } from './accuracy/kernels.ts';
import { measure } from './accuracy/measure.ts';
import { FORMATS } from './accuracy/samples.ts';

const { values: options } = parseArgs({
  options: {
    samples: { type: 'string', default: '8000' },
    only: { type: 'string', default: '' },
    api: { type: 'string', default: 'vulkan' },
    device: { type: 'string' },
  },
});

using device = await openDevice({ api: options.api, index: options.device && Number(options.device) });
const evaluate = evaluatorOn(device);
const failures = [];
console.log(`${device.info.name}, ${device.info.driver}. A star marks results that take subnormals for zero.\n`);
console.log('| Function | Bound | float | double |\n|---|---|---|---|');
for (const fn of MATH_FUNCTIONS.filter(({ name }) => name.match(options.only))) {
  const cells = [fn.name, [fn.bound, fn.doubleBound].filter(Boolean).join(' / ').replace('Infinity', 'none')];
  for (const format of FORMATS) {
    const { error, flushed, withinBound, worst } = await measure(fn, format, Number(options.samples), evaluate);
    cells.push(`${error.toFixed(2)}${flushed ? '*' : ''}`);
    if (!withinBound) failures.push(`${format.name} ${worst}`);
  }
  console.log(`| ${cells.join(' | ')} |`);
}
console.log(['', `${failures.length} out of bounds`, ...failures].join('\n'));
process.exitCode = failures.length > 0 ? 1 : 0;
