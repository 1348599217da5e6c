// CUDA kernels, by `program/kernel`. Their reference is what nvcc makes of the same source.
import { oneLaunch } from './workload.ts';

/** A thread for each `floatsEach` values of the input and of the output. */
function mapping(kernel, full, floatsEach, more, rest = {}) {
  return ({ size, floats }) => {
    const output = new Float32Array(size(full, 32768));
    const args = [floats(output.length, -2, 2), output, ...more(output.length)];
    return oneLaunch(kernel, output.length / floatsEach, args, output, { tolerance: 1e-3, ...rest });
  };
}

const byRows = (kernel) => mapping(kernel, 2 ** 25, 1024 / 32, () => [1024]);

function triad({ size, floats }) {
  const n = size(2 ** 25, 8192);
  const output = new Float32Array(n);
  return oneLaunch('triad', n / 32, [floats(n), floats(n), output, 2.5, n], output, { bytes: 12 * n });
}

function gravity({ size, floats }) {
  const n = size(2 ** 16, 256, 2);
  const output = new Float32Array(n);
  return oneLaunch('gravity', n, [floats(4 * n), output, n], output, { tolerance: 1e-3, flops: 20 * n * n });
}

function attention({ size, floats }) {
  const n = size(2 ** 14, 8);
  const output = new Float32Array(64 * n);
  return oneLaunch('attention', 32 * n, [floats(64 * n), floats(64 * 512), floats(64 * 512), output, 512], output);
}

function tiled({ size, floats }) {
  const n = size(2048, 16, 3);
  const output = new Float32Array(n * n);
  const rest = { local: [16, 16], flops: 2 * n ** 3 };
  return oneLaunch('tiled', [n, n], [floats(n * n), floats(n * n), output, n], output, rest);
}

/** `threadsOf` gives the launch for matrices of that side. */
function ofHalves(kernel, threadsOf) {
  return ({ size, words }) => {
    const n = size(2048, 128, 3);
    const output = new Float32Array(n * n);
    const halves = () => words(n * n, 1024, Uint16Array).map((fraction) => 0x3800 + fraction);
    return oneLaunch(kernel, threadsOf(n), [halves(), halves(), output, n], output, { local: [128, 1] });
  };
}

function blockSum({ size, floats }) {
  const output = new Float32Array(size(4096, 2));
  const n = 2 ** 14 * output.length;
  return oneLaunch('block_sum', 256 * output.length, [floats(n), output, n], output, { bytes: 4 * n });
}

/** The bits of the results may be one apart. */
function bfloatSilu({ size, words }) {
  const output = new Uint16Array(size(2 ** 26, 512));
  const input = words(output.length, 512, Uint16Array).map((bits) => 0x3e80 + bits);
  return oneLaunch('bfloat_silu', output.length / 2, [input, output, 0.25], output, { tolerance: 1e-4 });
}

function collatz({ size, words }) {
  const output = new Uint32Array(size(2 ** 22, 256));
  return oneLaunch('collatz', output.length, [words(output.length), output], output);
}

export const CUDA = {
  'streams/triad': triad,
  'streams/gelu': mapping('gelu', 2 ** 25, 1, () => []),
  'streams/half_pairs': mapping('half_pairs', 2 ** 23, 2, () => [1000]),
  'streams/gravity': gravity,
  'streams/heat': mapping('heat', 2 ** 25, 1, (n) => [4096, n / 4096]),
  'streams/rotary': mapping('rotary', 2 ** 25, 2, () => [48]),
  'streams/bfloat_silu': bfloatSilu,
  'streams/collatz': collatz,
  'warps/block_sum': blockSum,
  'warps/softmax': byRows('softmax'),
  'warps/layer_norm': byRows('layer_norm'),
  'warps/prefix_sums': byRows('prefix_sums'),
  'warps/attention': attention,
  'matrices/tiled': tiled,
  'matrices/tensor_cores': ofHalves('tensor_cores', (n) => [n, n / 32]),
  'matrices/staged_tensor_cores': ofHalves('staged_tensor_cores', (n) => [2 * n, n / 64]),
};
