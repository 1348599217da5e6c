// Kernels as people write them when they leave speed to the compiler. Each is named for its file in kernels/, and its
// reference is the baseline.
import { oneLaunch } from './workload.ts';

function permute({ size, floats }) {
  const n = size(256, 1) * 3 * 200 * 224;
  const output = new Float32Array(n);
  return oneLaunch('permute', n, [floats(n), output, 3, 200, 224], output, { bytes: 8 * n });
}

function vector_loads({ size, floats }) {
  const n = size(2 ** 25, 4096);
  const output = new Float32Array(n);
  return oneLaunch('vector_loads', n / 16, [floats(n), floats(n), output], output, { bytes: 12 * n });
}

function particles({ size, floats }) {
  const n = size(2 ** 22, 256);
  const output = new Float32Array(8 * n);
  return oneLaunch('particles', n, [floats(8 * n), output, 0.01], output, { bytes: 64 * n });
}

function smith_waterman({ size, words }) {
  const n = size(2 ** 18, 256);
  const output = new Int32Array(n);
  const letters = (length) => words(length, 4, Uint8Array);
  return oneLaunch('smith_waterman', n, [letters(64), letters(128 * n), output, 128], output);
}

function vector_gemm({ size, floats }) {
  const n = size(2048, 128, 3);
  const output = new Float32Array(n * n);
  const rest = { local: [16, 16], flops: 2 * n ** 3 };
  return oneLaunch('vector_gemm', [n / 8, n / 8], [floats(n * n), floats(n * n), output, n], output, rest);
}

function recurrent({ size, floats }) {
  const output = new Float32Array(size(2 ** 22, 256));
  return oneLaunch('recurrent', output.length, [floats(output.length, -2, 2), output, 0.5, 200], output);
}

function convolution({ size, floats }) {
  const n = size(4096, 32, 2);
  const output = new Float32Array(n * n);
  const rest = { local: [32, 8], flops: 2 * 121 * n * n };
  return oneLaunch('convolution', [n, n], [floats((n + 10) ** 2), floats(121), output, 11], output, rest);
}

function local_widths({ size, floats }) {
  const output = new Float32Array(size(2 ** 22, 256));
  return oneLaunch('local_widths', output.length, [floats(output.length), output, 8], output);
}

function pooling({ size, floats }) {
  const n = 1000 * size(8192, 32);
  const output = new Float32Array(n);
  return oneLaunch('pooling', n, [floats(4 * n), output, 1000], output, { bytes: 20 * n });
}

function crc32({ size, words }) {
  const output = new Uint32Array(size(2 ** 21, 256));
  const records = new Uint8Array(words(16 * output.length).buffer);
  return oneLaunch('crc32', output.length, [records, output], output, { bytes: records.length });
}

function kmeans({ size, floats }) {
  const n = size(2 ** 20, 256);
  const output = new Float32Array(n);
  return oneLaunch('kmeans', n, [floats(20 * n), floats(20 * 64), output, 64, 20], output, { flops: 3 * 20 * 64 * n });
}

function bitonic({ size, words }) {
  const output = new Uint32Array(size(2 ** 24, 512));
  return oneLaunch('bitonic', output.length / 2, [words(output.length), output], output);
}

function grayscale({ size, words }) {
  const n = size(2 ** 26, 256);
  const output = new Uint8Array(n);
  return oneLaunch('grayscale', n, [new Uint8Array(words(0.75 * n).buffer), output], output, { bytes: 4 * n });
}

function modular_power({ size, words }) {
  const output = new Uint32Array(size(2 ** 22, 256));
  return oneLaunch('modular_power', output.length, [words(output.length), output, 0x7654321f, 4294967291], output);
}

export const EVERYDAY = {
  ...{ permute, vector_loads, particles, smith_waterman, vector_gemm, recurrent, convolution, local_widths, pooling },
  ...{ crc32, kmeans, bitonic, grayscale, modular_power },
};
