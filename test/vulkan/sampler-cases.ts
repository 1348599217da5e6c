// Samples small images with the device's samplers, and with the code that stands in for them.
import { compile } from '../../src/index.ts';
import { Random } from '../support/random.ts';

const [WIDTH, HEIGHT, COUNT] = [8, 4, 256];
const CLAMPING = ['clamp-to-edge', 'clamp'];
const SAMPLERS = ['nearest', 'linear'].flatMap((filter) => [
  ...CLAMPING.map((addressing) => ({ filter, addressing })),
  ...[...CLAMPING, 'repeat', 'mirrored-repeat'].map((addressing) => ({ filter, addressing, normalized: true })),
]);

/** Gives the results by the name of the case. Positions are odd sixteenths of a texel, which any sampler can tell apart. */
async function sampleAll(device, binary) {
  const random = new Random(1);
  const texels = (length) => Float32Array.from({ length }, () => random.below(16));
  const places = Float32Array.from({ length: 2 * COUNT }, () => (2 * random.below(128) + 1) / 16 - 4);
  const results = {};
  using program = await device.load({ binary });
  const sample = async (name, kernel, ...args) => {
    results[name] = new Float32Array(4 * COUNT);
    await program.launch(kernel, { global: COUNT }, [...args, results[name]]);
  };
  for (const channels of ['r', 'rgba']) {
    using image = device.image({ width: WIDTH, height: HEIGHT, channels }, texels(WIDTH * HEIGHT * channels.length));
    using line = device.image({ width: WIDTH, channels }, texels(WIDTH * channels.length));
    await sample(`${channels} by constants`, 'by_constants', image, line, places.map(Math.round));
    for (const sampler of SAMPLERS) {
      const at = sampler.normalized ? places.map((place, index) => place / (index % 2 ? HEIGHT : WIDTH)) : places;
      await sample(`${channels} ${Object.values(sampler).join(' ')}`, 'by_argument', image, sampler, at);
    }
  }
  return results;
}

export function withHostSamplers(description) {
  return { ...description, features: [...description.features, 'hostSamplers'] };
}

/** `bitcode` is that of samplers.cl. Gives the names of the cases in which the two differ. */
export async function samplerDifferences(device, bitcode) {
  const { description } = device.info;
  const inCode = await sampleAll(device, compile(bitcode, { target: description }).binary);
  const onDevice = await sampleAll(device, compile(bitcode, { target: withHostSamplers(description) }).binary);
  return Object.keys(inCode).filter((name) => inCode[name].some((value, index) => value !== onDevice[name][index]));
}
