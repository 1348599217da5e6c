// A workload is a function of `sizesFor(scale)` that gives data and launches for any device:
//   launches   [kernel, options, args]; a typed array or `picture` among the arguments goes to device memory
//   output     the argument to check; `reference(index)` gives one of its elements, where the host can compute it
//   tolerance  the error allowed, relative to 1 + the value; `outliers` is the share that may pass it
//   defined    which elements the kernel gives a value, if not all
//   bytes, flops or doubleFlops   the work done, for a rate
import { Random } from '../../test/support/random.ts';

const REFERENCE_SAMPLES = 64;
/** So many values are drawn, and then repeated; and so many of a result are compared. It is a prime. */
const SAMPLE_LENGTH = 1_048_583;

/** Sizes and random data for `scale` times the full work. */
export function sizesFor(scale) {
  const random = new Random(1);
  const filled = (array, next) => {
    for (let index = 0; index < Math.min(array.length, SAMPLE_LENGTH); index++) array[index] = next();
    for (let done = SAMPLE_LENGTH; done < array.length; done *= 2) array.copyWithin(done, 0, done);
    return array;
  };
  return {
    random,
    /** A multiple of `unit`, for work that grows as the `power` of this size. */
    size: (full, unit, power = 1) => Math.max(1, Math.round((full * scale ** (1 / power)) / unit)) * unit,
    floats: (length, low = 0, high = 1, type = Float32Array) =>
      filled(new type(length), () => low + (high - low) * random.fraction()),
    words: (length, bound = 2 ** 32, type = Uint32Array) => filled(new type(length), () => random.below(bound)),
  };
}

export function picture(width, height, data = undefined, channels = 'rgba') {
  return { image: { width, height, channels }, data };
}

/** Integers must be equal, and floats close. */
export function oneLaunch(kernel, global, args, output, { local = 256, ...rest } = {}) {
  const tolerance = output instanceof Float32Array ? 1e-4 : 0;
  return { launches: [[kernel, { global, local }, args]], output, tolerance, ...rest };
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

/** All of a small result, or its values at places that are the same for every result of that length. */
export function sampleOf(result) {
  const random = new Random(2);
  const isSmall = result.length <= SAMPLE_LENGTH;
  const indices = new Uint32Array(Math.min(result.length, SAMPLE_LENGTH));
  const values = new Float64Array(indices.length);
  for (let at = 0; at < indices.length; at++) {
    indices[at] = isSmall ? at : Math.floor(((at + random.fraction()) * result.length) / SAMPLE_LENGTH);
    values[at] = result[indices[at]];
  }
  return { indices, values };
}

/** Says how the sample differs from `wanted(at)` at `count` places, if it does. */
function difference(
  { indices, values },
  count,
  placeOf,
  wanted,
  { tolerance = 0, outliers = 0, defined = () => true },
) {
  let misses = 0;
  let first = '';
  for (let turn = 0; turn < count; turn++) {
    const at = placeOf(turn);
    if (!defined(indices[at])) continue;
    const value = wanted(at);
    if (Object.is(values[at], value) || Math.abs(values[at] - value) <= tolerance * (1 + Math.abs(value))) continue;
    if (misses++ === 0) first = `[${indices[at]}] is ${values[at]}, not ${value}`;
  }
  return misses > Math.ceil(outliers * count) ? `${misses} of ${count} values differ; ${first}` : undefined;
}

export function differenceFromReference(sample, work) {
  const random = new Random(2);
  const { indices } = sample;
  const wanted = (at) => work.reference(indices[at]);
  return work.reference && difference(sample, REFERENCE_SAMPLES, () => random.below(indices.length), wanted, work);
}

export function differenceBetween(sample, { values }, work) {
  if (!work.reference && values.every((value) => value === values[0])) return 'the baseline is blank';
  return difference(sample, values.length, Number, (at) => values[at], work);
}
