import irreducible from '../examples/irreducible.ll?raw';
import edges from '../examples/playground/edges.cl?raw';
import hello from '../examples/playground/hello.hip?raw';
import mandelbrot from '../examples/playground/mandelbrot.cu?raw';
import race from '../examples/playground/race.cu?raw';
import tiledProduct from '../examples/playground/tiled_product.cu?raw';
import warpSum from '../examples/playground/warp_sum.cu?raw';
import saxpy from '../examples/saxpy.ll?raw';
import { type Work, workFrom } from './work.ts';

/** By title. */
export const EXAMPLES: Readonly<Record<string, Work>> = {
  'A fractal (CUDA)': workFrom({ file: 'mandelbrot.cu', text: mandelbrot }),
  'An image filter (OpenCL C)': workFrom({
    file: 'edges.cl',
    text: edges,
    fields: { 'edges #global': '384, 384', 'edges strength': '1.5' },
  }),
  'A warp reduction (CUDA)': workFrom({ file: 'warp_sum.cu', text: warpSum }),
  'A tiled matrix product (CUDA)': workFrom({
    file: 'tiled_product.cu',
    text: tiledProduct,
    fields: { 'product a contents': 'picture', 'product b contents': 'picture' },
  }),
  'A race to find (CUDA)': workFrom({
    file: 'race.cu',
    text: race,
    device: 'emulator',
    fields: { 'runningSum values contents': '1' },
  }),
  'Printing (HIP)': workFrom({ file: 'hello.hip', text: hello }),
  'a × x + y (LLVM IR)': workFrom({ file: 'saxpy.ll', text: saxpy }),
  'A loop with two ways in (LLVM IR)': workFrom({
    file: 'irreducible.ll',
    text: irreducible,
    fields: { 'steps values': 'u32[1024]' },
  }),
};
