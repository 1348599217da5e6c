// OpenCL C to SPIR-V by each of the three compilers.
import { compile } from '../../src/index.ts';
import { memoized, openCl } from '../builtins/kernels.ts';
import { runTool } from '../support/tools.ts';

export const PRODUCER_TOOLS = ['clang-19', 'clang-22', 'llc-22', 'llvm-spirv-19'];

/** By producer: the clang whose IR it reads, and what it does with that. */
export const PRODUCERS = {
  llc: {
    clang: '22',
    translate: (ir) => runTool('llc-22', ['-O0', '-mtriple=spirv64', '-filetype=obj', '-o', '-'], ir),
  },
  'llvm-spirv': { clang: '19', translate: (ir) => runTool('llvm-spirv-19', ['-', '-o', '-'], ir) },
  Volute: { clang: '22', translate: (ir) => compile(ir).binary },
};

export const produce = memoized((producer, source, flags = []) => {
  const { clang, translate } = PRODUCERS[producer];
  return translate(openCl(source, { clang, standard: 'CL1.2', flags }));
});

const VARIED = `typedef struct { int count; float4 weights; } Filter;
  constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
  constant float table[3] = { 0.25f, 0.5f, 1e-40f };
  __attribute__((noinline)) float weigh(float4 texel, float4 weights) { return dot(texel, weights) + sqrt(texel.w); }
  kernel __attribute__((reqd_work_group_size(8, 2, 1)))
  void blur(global float *out, local uint *count, read_only image2d_t picture, sampler_t given, Filter filter, long bias) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float sum = 0;
    for (int tap = 0; tap < filter.count; tap++)
      sum += table[tap % 3] * weigh(read_imagef(picture, tap & 1 ? at : at + tap), filter.weights);
    if (sum > 1) atomic_inc(count);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore2(read_imagef(picture, nearest, at).zx + read_imagef(picture, given, at).y, at.x, out);
    out[at.y] = convert_uchar_sat(sum) + clz(bias >> *count);
  }`;

/** One kernel with many features, from each producer. */
export function kernelModules() {
  return Object.keys(PRODUCERS).map((name) => ({ name, binary: produce(name, VARIED), target: 'spv1.6' }));
}
