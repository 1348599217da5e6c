// One transformer block: causal attention and a feed-forward layer, each behind an RMS norm and added to its input.
import { readFileSync } from 'node:fs';
import { type Device, type DeviceBuffer, toHalf } from 'volute/runtime';
import { compileSource } from 'volute/source';
import type { Kernels, Model } from './kernels.js';

/** A matrix has a row for each output. */
export type Weights = Record<'attentionGain' | 'qkv' | 'projection' | 'feedGain' | 'up' | 'down', Float32Array>;

/** Takes and gives a row of `model.width` numbers for each token. */
export type Block = (tokens: Float32Array) => Promise<Float32Array>;

type Halves = DeviceBuffer<Uint16Array>;

/** All the weights lie in one buffer, and each tensor is a view of it. */
function upload(device: Device, weights: Weights): Record<keyof Weights, Halves> {
  const tensors = Object.entries(weights);
  const all = device.buffer(
    Uint16Array,
    tensors.reduce((sum, [, { length }]) => sum + length, 0),
  );
  let start = 0;
  const views = tensors.map(([name, numbers]) => {
    const view = all.view(start, numbers.length);
    view.write(toHalf(numbers));
    start += numbers.length;
    return [name, view];
  });
  return Object.fromEntries(views);
}

export async function loadBlock(device: Device, model: Model, weights: Weights): Promise<Block> {
  const source = await compileSource(readFileSync(new URL('block.cl', import.meta.url), 'utf8'));
  const program = await device.load<Kernels>(source);
  const { attentionGain, qkv, projection, feedGain, up, down } = upload(device, weights);
  const { width } = model;

  return async (input: Float32Array): Promise<Float32Array> => {
    const tokens = input.length / width;
    type Rows = DeviceBuffer<Float32Array>;
    const linear = (from: Rows, matrix: Halves, to: Rows, options = {}): void => {
      const layer = {
        inputs: from.length / tokens,
        outputs: to.length / tokens,
        appliesGelu: 0,
        addsToOutput: 0,
        ...options,
      };
      program.launch('linear', { global: [layer.outputs, tokens] }, [layer, from, matrix, to]);
    };
    using x = device.buffer(input);
    using scratch = device.buffer(Float32Array, x.length);
    using projected = device.buffer(Float32Array, 3 * x.length);
    using hidden = device.buffer(Float32Array, (tokens * up.length) / width);

    program.launch('rms_norm', { global: tokens }, [model, x, attentionGain, scratch]);
    linear(scratch, qkv, projected);
    program.launch('attend', { global: [width, tokens] }, [model, projected, scratch]);
    linear(scratch, projection, x, { addsToOutput: 1 });
    program.launch('rms_norm', { global: tokens }, [model, x, feedGain, scratch]);
    linear(scratch, up, hidden, { appliesGelu: 1 });
    linear(hidden, down, x, { addsToOutput: 1 });
    return await x.read();
  };
}
