// Workloads whose speed is that of device memory. Each is named for its file in kernels/.
const sum = (values) => values.reduce((total, value) => total + value, 0);

function saxpy({ size, floats }) {
  const n = size(2 ** 26, 256);
  const [x, y] = [floats(n), floats(n)];
  const launches = [['saxpy', { global: n, local: 256 }, [2.5, x, y, n]]];
  return { launches, output: y, reference: (i) => 2.5 * x[i] + y[i], tolerance: 1e-6, bytes: 12 * n };
}

function copy({ size, floats }) {
  const n = size(2 ** 25, 256);
  const [input, output] = [floats(4 * n), new Float32Array(4 * n)];
  const launches = [['copy', { global: n, local: 256 }, [input, output]]];
  return { launches, output, reference: (i) => input[i], bytes: 32 * n };
}

function reduction({ size, floats }) {
  const [n, groups] = [size(2 ** 27, 256), size(4096, 1)];
  const [input, partials, output] = [floats(n), new Float32Array(groups), new Float32Array(1)];
  const scratch = { localBytes: 4 * 256 };
  const launches = [
    ['reduction', { global: 256 * groups, local: 256 }, [input, partials, n, scratch]],
    ['reduction', { global: 256, local: 256 }, [partials, output, groups, scratch]],
  ];
  let total = 0;
  for (let i = 0; i < n; i++) total += input[i];
  return { launches, output, reference: () => total, tolerance: 1e-5, bytes: 4 * n };
}

function scanLaunches(from, to) {
  const n = from.length / 4;
  const blocks = Math.ceil(n / 256);
  const [totals, scanned] = [0, 1].map(() => new Uint32Array(4 * Math.ceil(blocks / 4)));
  const options = { global: 256 * blocks, local: 256 };
  const rest = blocks === 1 ? [] : [...scanLaunches(totals, scanned), ['add_totals', options, [to, scanned, n]]];
  return [['scan_blocks', options, [from, to, totals, n]], ...rest];
}

function scan({ size, words }) {
  const input = words(size(2 ** 26, 1024), 16);
  const output = new Uint32Array(input.length);
  const prefixes = new Uint32Array(input.length);
  for (let i = 1; i < input.length; i++) prefixes[i] = prefixes[i - 1] + input[i - 1];
  return { launches: scanLaunches(input, output), output, reference: (i) => prefixes[i], bytes: 16 * input.length };
}

function transpose({ size, floats }) {
  const [width, height] = [size(16384, 32, 2), size(8192, 32, 2)];
  const [input, output] = [floats(width * height), new Float32Array(width * height)];
  const launches = [['transpose', { global: [width, height / 4], local: [32, 8] }, [input, output, width, height]]];
  const reference = (i) => input[(i % height) * width + Math.floor(i / height)];
  return { launches, output, reference, bytes: 8 * width * height };
}

function stencil({ size, floats }) {
  const n = size(512, 32, 3);
  const [input, output] = [floats(n ** 3), new Float32Array(n ** 3)];
  const launches = [['stencil', { global: [n, n, n], local: [32, 4, 2] }, [input, output, n, 0.4, 0.1]]];
  const strides = [1, n, n * n];
  const reference = (i) =>
    strides.some((stride) => (Math.floor(i / stride) % n) % (n - 1) === 0)
      ? input[i]
      : 0.4 * input[i] + 0.1 * sum(strides.map((stride) => input[i - stride] + input[i + stride]));
  return { launches, output, reference, tolerance: 1e-6, bytes: 8 * n ** 3 };
}

/** By Simpson's rule, so that it shares nothing with the kernel's approximation. */
function normal(d) {
  const steps = 2000;
  const end = Math.max(-10, Math.min(10, d));
  const weighted = (_, i) => (i % steps === 0 ? 1 : 2 + 2 * (i % 2)) * Math.exp(-(((i * end) / steps) ** 2) / 2);
  return 0.5 + (sum(Array.from({ length: steps + 1 }, weighted)) * end) / (3 * steps * Math.sqrt(2 * Math.PI));
}

function black_scholes({ size, floats }) {
  const n = size(2 ** 25, 256);
  const [price, strike, years] = [floats(n, 5, 30), floats(n, 1, 100), floats(n, 0.25, 10)];
  const [call, put] = [new Float32Array(n), new Float32Array(n)];
  const [rate, volatility] = [0.02, 0.3];
  const launches = [['black_scholes', { global: n, local: 256 }, [price, strike, years, call, put, rate, volatility]]];
  const reference = (i) => {
    const spread = volatility * Math.sqrt(years[i]);
    const d1 = (Math.log(price[i] / strike[i]) + (rate + volatility ** 2 / 2) * years[i]) / spread;
    return price[i] * normal(d1) - strike[i] * Math.exp(-rate * years[i]) * normal(d1 - spread);
  };
  return { launches, output: call, reference, tolerance: 1e-4, bytes: 20 * n };
}

function histogram({ size, words }) {
  const n = size(2 ** 26, 256);
  const pixels = new Uint8Array(words(n).buffer);
  const [output, counts] = [new Uint32Array(256), new Uint32Array(256)];
  for (let i = 0; i < pixels.length; i++) counts[pixels[i]]++;
  const launches = [['histogram', { global: 256 * size(2048, 1), local: 256 }, [pixels, n, output]]];
  return { launches, output, reference: (bin) => counts[bin], bytes: 4 * n };
}

/** Rows have 4 to 20 entries near the diagonal, as a mesh gives. */
function spmv({ size, floats, random }) {
  const rows = size(2 ** 22, 256);
  const starts = new Int32Array(rows + 1);
  for (let row = 0; row < rows; row++) starts[row + 1] = starts[row] + 4 + random.below(17);
  const columns = new Int32Array(starts[rows]);
  for (let row = 0; row < rows; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) columns[at] = (row + random.below(1024)) % rows;
  }
  const [values, x, output] = [floats(columns.length), floats(rows), new Float32Array(rows)];
  const launches = [['spmv', { global: rows, local: 256 }, [starts, columns, values, x, output]]];
  const reference = (row) =>
    sum(values.slice(starts[row], starts[row + 1]).map((value, k) => value * x[columns[starts[row] + k]]));
  return { launches, output, reference, tolerance: 1e-5, bytes: 8 * columns.length + 12 * rows };
}

export const MEMORY_BOUND = { saxpy, copy, reduction, scan, transpose, stencil, black_scholes, histogram, spmv };
