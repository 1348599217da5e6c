// Kernels of darktable, by `program/kernel`, on a 24-megapixel picture of noise. Their reference is the baseline.
import { picture } from './workload.ts';

const LAB = { low: [0, -128, -128, 0], high: [100, 128, 128, 1] };

/** `argsOf` gets the input, the output, and the size with the rest of `sizes`. */
function filter(kernel, argsOf, { channels = 'rgba', pictures = 2, local = [32, 8], ...checks } = {}) {
  return (sizes) => {
    const [width, height] = [sizes.size(6144, 64, 2), sizes.size(4096, 32, 2)];
    const input = picture(width, height, sizes.floats(width * height * channels.length), channels);
    const output = picture(width, height);
    const launches = [[kernel, { global: [width, height], local }, argsOf(input, output, { ...sizes, width, height })]];
    return {
      launches,
      output,
      tolerance: 1e-4,
      bytes: (16 * (pictures - 1) + 4 * channels.length) * width * height,
      ...checks,
    };
  };
}

/** The usual parameters, and then these. */
function pointFilter(kernel, args, options = {}) {
  return filter(kernel, (input, output, { width, height }) => [input, output, width, height, ...args], options);
}

const SPLINE = [1, 4, 6, 4, 1].flatMap((row, _, all) => all.map((column) => (row * column) / 256));
const BAYER_RGGB = 0x94949494;

export const DARKTABLE_BENCHMARKS = {
  'atrous/eaw_decompose': filter(
    'eaw_decompose',
    (input, output, { width, height }) => [
      input,
      output,
      picture(width, height),
      width,
      height,
      1,
      0.5,
      Float32Array.from(SPLINE),
    ],
    { pictures: 3, tolerance: 1e-3 },
  ),
  // It picks a direction by comparing two sums, so rounding may flip a near tie. Only green is always written.
  'demosaic_ppg/ppg_demosaic_green': pointFilter('ppg_demosaic_green', [BAYER_RGGB, { localBytes: 4 * 38 * 14 }], {
    channels: 'r',
    outliers: 1e-4,
    defined: (index) => index % 4 === 1,
  }),
  // Dither starts at a threshold, which rounding may move.
  'extended/vignette': filter(
    'vignette',
    (input, output, { width, height }) => [
      ...[input, output, width, height, [2 / width, 2 / height], [1, 1], [2, 0.5]],
      ...[0.4, 0.5, -0.5, -0.5, 1 / 256, 0],
    ],
    { outliers: 1e-3 },
  ),
};

function gaussianColumns({ size, floats }) {
  const [width, height] = [size(6144, 64, 2), size(4096, 32, 2)];
  const output = new Float32Array(4 * width * height);
  const coefficients = [0.2, 0.05, 0.15, -0.04, -0.9, 0.2, 0.8, 0.4];
  const args = [floats(output.length), output, width, height, ...coefficients, LAB.high, LAB.low];
  return { launches: [['gaussian_column_4c', { global: width, local: 64 }, args]], output, tolerance: 1e-4 };
}

export const DARKTABLE_PICTURES = {
  ...DARKTABLE_BENCHMARKS,
  'basic/exposure': pointFilter('exposure', [0.05, 1.7]),
  // It turns the picture by 0.3 radians with a linear sampler, whose weights OpenCL allows to be coarse.
  'basic/clip_rotate_bilinear': filter(
    'clip_rotate_bilinear',
    (input, output, { width, height }) => [
      ...[input, output, width, height, width, height, [0, 0], [0, 0], 1, 1, 0, [width / 2, height / 2], [0, 0]],
      ...[
        [0.955, 0.296, -0.296, 0.955],
        [0, 0, 0, 0],
        [0, 0],
        [0, 0, 0, 0],
        [0, 0],
      ],
    ],
    { tolerance: 1e-2, outliers: 1e-3 },
  ),
  'extended/velvia': pointFilter('velvia', [0.6, 0.3]),
  'extended/splittoning': pointFilter('splittoning', [0.1, 0.5, 0.1, 0.6, 0.7, 0.4]),
  'sharpen/sharpen_hblur': filter(
    'sharpen_hblur',
    (input, output, { width, height, floats }) => [
      input,
      output,
      floats(9),
      4,
      width,
      height,
      64,
      { localBytes: 4 * 72 },
    ],
    { local: [64, 1] },
  ),
  'gaussian/gaussian_column_4c': gaussianColumns,
};
