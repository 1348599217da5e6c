// A workload is a function of `sizesFor(scale)` that gives data and launches for any device:
//   launches   [kernel, options, args]; a typed array or `picture` among the arguments goes to device memory
//   output     the argument to check; `reference(index)` gives one of its elements, where the host can compute it
//   tolerance  the error allowed, relative to 1 + the value; `outliers` is the share that may pass it
//   defined    which elements the kernel gives a value, if not all
//   bytes, flops or doubleFlops   the work done, for a rate
import { Random } from '../../test/support/random.ts';

const REFERENCE_SAMPLES = 64;

/** Sizes and random data for `scale` times the full work. */
export function sizesFor(scale) {
  const random = new Random(1);
  const filled = (array, next) => {
    for (let index = 0; index < array.length; index++) array[index] = next();
    return array;
  };
  return {
    random,
    /** A multiple of `unit`, for work that grows as the `power` of this size. */
    size: (full, unit, power = 1) => Math.max(1, Math.round((full * scale ** (1 / power)) / unit)) * unit,
    floats: (length, low = 0, high = 1, type = Float32Array) =>
      filled(new type(length), () => low + (high - low) * random.fraction()),
    words: (length, bound = 2 ** 32) => filled(new Uint32Array(length), () => random.below(bound)),
  };
}

export function picture(width, height, data = undefined, channels = 'rgba') {
  return { image: { width, height, channels }, data };
}

/** Puts the data on the device. `run` queues the launches. */
export function instantiate(device, program, { launches, output }) {
  const resources = new Map();
  const place = (value) => {
    if (!ArrayBuffer.isView(value) && !value.image) return value;
    if (!resources.has(value))
      resources.set(value, value.image ? device.image(value.image, value.data) : device.buffer(value));
    return resources.get(value);
  };
  const placed = launches.map(([kernel, options, args]) => [kernel, options, args.map(place)]);
  return {
    run() {
      for (const launch of placed) program.launch(...launch);
    },
    read: () => resources.get(output).read(),
    [Symbol.dispose]() {
      for (const resource of resources.values()) resource.dispose();
    },
  };
}

/** Says how the result differs from `wanted(index)` at the indices, if it does. */
function difference(result, count, indexAt, wanted, { tolerance = 0, outliers = 0, defined = () => true }) {
  let misses = 0;
  let first = '';
  for (let sample = 0; sample < count; sample++) {
    const index = indexAt(sample);
    if (!defined(index)) continue;
    const value = wanted(index);
    if (Object.is(result[index], value) || Math.abs(result[index] - value) <= tolerance * (1 + Math.abs(value)))
      continue;
    if (misses++ === 0) first = `[${index}] is ${result[index]}, not ${value}`;
  }
  return misses > Math.ceil(outliers * count) ? `${misses} of ${count} values differ; ${first}` : undefined;
}

export function differenceFromReference(result, work) {
  const random = new Random(2);
  return (
    work.reference && difference(result, REFERENCE_SAMPLES, () => random.below(result.length), work.reference, work)
  );
}

export function differenceBetween(result, baseline, work) {
  if (!work.reference && baseline.every((value) => value === baseline[0])) return 'the baseline is blank';
  return difference(result, result.length, Number, (index) => baseline[index], work);
}
