// Runs the block with made-up weights: `npx tsx main.ts [vulkan|opencl|webgpu|emulator]`.
import { type Api, openDevice } from 'volute/runtime';
import { loadBlock } from './block.js';

const [WIDTH, HIDDEN, TOKENS] = [16, 64, 5];

function wave(length: number, scale: number): Float32Array {
  return Float32Array.from({ length }, (_, index) => scale * Math.sin(index * index + length));
}

await using device = await openDevice({ api: process.argv[2] as Api | undefined });
const block = await loadBlock(
  device,
  { width: WIDTH, heads: 2, epsilon: 1e-5 },
  {
    attentionGain: new Float32Array(WIDTH).fill(1),
    qkv: wave(3 * WIDTH * WIDTH, 0.25),
    projection: wave(WIDTH * WIDTH, 0.25),
    feedGain: new Float32Array(WIDTH).fill(1),
    up: wave(HIDDEN * WIDTH, 0.25),
    down: wave(WIDTH * HIDDEN, 0.125),
  },
);
const output = await block(wave(TOKENS * WIDTH, 1));
console.log(Array.from(output.subarray(-4), (value) => value.toFixed(2)).join(', '));
