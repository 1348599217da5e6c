// Workloads whose speed is that of arithmetic. Each is named for its file in kernels/.
import { createHash } from 'node:crypto';

function sumOver(count, term) {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

function sgemm({ size, floats }) {
  const n = size(4096, 64, 2.5);
  const [a, b, output] = [floats(n * n, -1, 1), floats(n * n, -1, 1), new Float32Array(n * n)];
  const launches = [['sgemm', { global: [n / 4, n / 4], local: [16, 16] }, [n, a, b, output]]];
  const reference = (i) => sumOver(n, (k) => a[i - (i % n) + k] * b[k * n + (i % n)]);
  return { launches, output, reference, tolerance: 2e-4, flops: 2 * n ** 3 };
}

/** The squared distance between two of the points, which lie four apart. */
function distance2(points, i, j) {
  return sumOver(3, (axis) => (points[4 * i + axis] - points[4 * j + axis]) ** 2);
}

/** Element `index` of the sum, over all other points, of the difference to them times `weight(j, distance²)`. */
function pairSum(points, index, weight) {
  const [i, axis] = [index >> 2, index & 3];
  const term = (j) => (j === i ? 0 : (points[4 * j + axis] - points[index]) * weight(j, distance2(points, i, j)));
  return axis === 3 ? 0 : sumOver(points.length / 4, term);
}

function nbody({ size, floats }) {
  const n = size(2 ** 18, 256, 1.2);
  const bodies = floats(4 * n).map((value, index) => (index % 4 === 3 ? value / n : value));
  const output = new Float32Array(4 * n);
  const launches = [['nbody', { global: n, local: 256 }, [bodies, output, n, 0.01, { localBytes: 16 * 256 }]]];
  const reference = (index) => pairSum(bodies, index, (j, r2) => bodies[4 * j + 3] / (r2 + 0.01) ** 1.5);
  return { launches, output, reference, tolerance: 1e-3, flops: 20 * n * n };
}

/** Rounding decides the fate of points on the set's edge, so a few may differ. */
function mandelbrot({ size }) {
  const [n, limit] = [size(8192, 32, 2), 512];
  const pitch = 2.5 / n;
  const output = new Int32Array(n * n);
  const launches = [['mandelbrot', { global: [n, n], local: [32, 8] }, [output, [-2, -1.25], pitch, limit]]];
  const reference = (index) => {
    const [cx, cy] = [-2 + pitch * (index % n), -1.25 + pitch * Math.floor(index / n)];
    let step = 0;
    for (let x = 0, y = 0; step < limit && x * x + y * y <= 4; step++) [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
    return step;
  };
  const meanSteps = sumOver(4096, (sample) => reference((sample * 2654435761) % (n * n))) / 4096;
  return { launches, output, reference, outliers: 0.02, flops: 8 * meanSteps * n * n };
}

function sha256({ size, words }) {
  const n = size(2 ** 22, 256);
  const [messages, output] = [words(16 * n), new Uint32Array(8 * n)];
  const launches = [['sha256', { global: n, local: 256 }, [messages, output]]];
  const digest = (id) =>
    createHash('sha256')
      .update(messages.subarray(16 * id, 16 * id + 16))
      .digest();
  return { launches, output, reference: (index) => digest(index >> 3).readUInt32LE(4 * (index & 7)), bytes: 96 * n };
}

/** The atoms sit near the points of a lattice, so that none is too close to another. */
function lennard_jones({ size, floats }) {
  const n = size(2 ** 17, 256, 1.2);
  const side = Math.ceil(Math.cbrt(n));
  const site = (index) => 1.1 * (Math.floor((index >> 2) / side ** (index & 3)) % side);
  const atoms = floats(4 * n, 0, 0.2, Float64Array).map((jitter, index) =>
    index % 4 === 3 ? 0 : site(index) + jitter,
  );
  const output = new Float64Array(4 * n);
  const launches = [['lennard_jones', { global: n, local: 256 }, [atoms, output, n, 100]]];
  const reference = (index) => pairSum(atoms, index, (_, r2) => (r2 < 100 ? (24 - 48 / r2 ** 3) / r2 ** 4 : 0));
  return { launches, output, reference, tolerance: 1e-9, doubleFlops: 8 * n * n };
}

function peak(type, array, unit) {
  return ({ size }) => {
    const n = size(2 ** 21, 256);
    const output = new array(n);
    const launches = [[`peak_${type}`, { global: n, local: 256 }, [output, 0.5]]];
    return { launches, output, reference: () => 16, tolerance: 1e-5, [unit]: 2 * 16 * 1024 * n };
  };
}

export const COMPUTE_BOUND = { sgemm, nbody, mandelbrot, sha256, lennard_jones };

/** They find ceilings, and do not count toward the mean. */
export const PEAKS = {
  peak_float: peak('float', Float32Array, 'flops'),
  peak_double: peak('double', Float64Array, 'doubleFlops'),
};
