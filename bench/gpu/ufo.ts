// Kernels of the UFO tomography filters, by `program/kernel`. Their reference is the baseline.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolsFolder } from '../../test/support/tools.ts';
import { oneLaunch, picture } from './workload.ts';

export function ufoSource(program) {
  return `#define MEDIAN_BOX_SIZE 5\n${readFileSync(join(toolsFolder, 'ufo-filters-data', `${program}.cl`), 'utf8')}`;
}

/** One work-item for each pixel of a square, which has `floatsEach` of the output and perhaps a margin. */
function square(kernel, side, argsOf, { floatsEach = 1, margin = 0, ...checks } = {}) {
  return (sizes) => {
    const n = sizes.size(side, 32, 2);
    const output = new Float32Array(floatsEach * (n + margin) ** 2);
    const args = argsOf(output, () => sizes.floats(output.length), { ...sizes, n });
    return oneLaunch(kernel, [n, n], args, output, { local: [32, 8], ...checks });
  };
}

function backprojection(output, _, { n, floats }) {
  const waves = [Math.sin, Math.cos].map((wave) => floats(256).map((_, i) => 0.7 * wave(i / 81)));
  const smooth = new Float32Array(257 * n).map((_, i) => 2 + Math.sin(i / 100));
  return [smooth, output, ...waves, 0, 0, 0, 256, n / 2];
}

const blur = (output, input, { floats }) => [input(), output, floats(31), 15];
const complex = (kernel) => square(kernel, 4096, (output, input) => [input(), input(), output], { floatsEach: 2 });

export const UFO = {
  'backproject/backproject_nearest': square('backproject_nearest', 2048, backprojection, { tolerance: 1e-3 }),
  'gaussian/h_gaussian': square('h_gaussian', 4096, blur),
  'gaussian/v_gaussian': square('v_gaussian', 4096, blur),
  'median/filter_inner': square('filter_inner', 2048, (output, input) => [input(), output], { margin: 4 }),
  'metaballs/draw_metaballs': square(
    'draw_metaballs',
    2048,
    (output, _, { n, floats }) => [output, floats(5 * 128, 0, n).map((x, i) => (i % 5 === 4 ? x / 160 : x)), 128],
    { outliers: 1e-4 },
  ),
  'complex/c_mul': complex('c_mul'),
  'complex/c_div': complex('c_div'),
  'forwardproject/forwardproject': square(
    'forwardproject',
    1024,
    (output, input, { n }) => [picture(n, n, input(), 'r'), output, n / 2, 3 / n],
    { tolerance: 2e-2, outliers: 1e-2 },
  ),
};
