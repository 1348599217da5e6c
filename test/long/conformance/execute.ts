// Runs the tests of one piglit program and compares the results.
import { bytesOf, loadScalar, storedLanes } from '../../../src/runtime/scalars.ts';

const FLOAT_FORMATS = {
  f16: { fraction: 10, leastExponent: -14 },
  f32: { fraction: 23, leastExponent: -126 },
  f64: { fraction: 52, leastExponent: -1022 },
};

/** Some programs launch more work-items than their buffers have elements. The emulator is to find that. */
const SLACK_BYTES = 1024;

function unitInLastPlace(value, scalar) {
  const { fraction, leastExponent } = FLOAT_FORMATS[scalar.name];
  return 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), leastExponent) - fraction);
}

/** piglit's own runner passes any number where a float should not be finite, or has an absolute tolerance. */
function agrees(got, wanted, scalar, { amount, ulp }, strict) {
  if (got === wanted || (Number.isNaN(got) && Number.isNaN(wanted))) return true;
  const unchecked = scalar.float && (!Number.isFinite(wanted) || (amount > 0 && !ulp) || amount >= 2 ** 24);
  if (unchecked && !strict) return !Number.isNaN(got);
  const difference = Math.abs(Number(got - wanted));
  return Number.isFinite(difference) && difference <= amount * (ulp ? unitInLastPlace(wanted, scalar) : 1);
}

function firstDifference(bytes, { index, type, data, tolerance }, strict) {
  const { scalar, lanes } = type;
  const result = new scalar.array(bytes.buffer, bytes.byteOffset, data.length);
  for (let at = 0; at < data.length; at++) {
    const [got, wanted] = [result, data].map((array) => loadScalar(array, at, scalar));
    if (at % storedLanes(type) < lanes && !agrees(got, wanted, scalar, tolerance, strict)) {
      return `argument ${index}[${at}] is ${got}, not ${wanted}`;
    }
  }
  return undefined;
}

/** An argument may be listed twice: as it goes in, and as it is expected to come out. */
function argumentValue(device, parameter, listed) {
  const input = listed.find(({ expected }) => !expected);
  const { kind, sampler, image, absent, data } = input ?? listed[0];
  if (kind === 'sampler') return sampler;
  if (kind === 'image') return device.image(image, input?.data);
  if (absent) return parameter?.kind === 'local' ? { localBytes: data.byteLength } : null;
  const bytes = new Uint8Array(
    Math.max(...listed.map((each) => each.data.byteLength)) +
      (kind === 'buffer' && device.info.api !== 'emulator' ? SLACK_BYTES : 0),
  );
  if (input) bytes.set(bytesOf(data));
  return bytes;
}

async function runTest(device, program, { kernel, launch, args }, strict) {
  const parameters = program.entryPoints.find(({ name }) => name === kernel)?.arguments ?? [];
  const length = Math.max(0, ...args.map(({ index }) => index + 1));
  const listed = (at) => args.filter(({ index }) => index === at);
  const values = Array.from({ length }, (_, at) => argumentValue(device, parameters[at], listed(at)));
  try {
    await program.launch(kernel, launch, values);
    for (const argument of args.filter(({ expected }) => expected)) {
      const value = values[argument.index];
      const difference = firstDifference(argument.image ? await value.read() : value, argument, strict);
      if (difference) return difference;
    }
    return undefined;
  } finally {
    for (const value of values) value?.dispose?.();
  }
}

/** Gives the first miss, if there is one. */
export async function runTests(device, program, tests, strict) {
  for (const test of tests) {
    const miss = await runTest(device, program, test, strict).then(
      (difference) => difference && { stage: 'wrong', cause: difference },
      (error) => ({ stage: 'launch', cause: error.message }),
    );
    if (miss) return { ...miss, cause: `${test.name}: ${miss.cause}` };
  }
  return undefined;
}
