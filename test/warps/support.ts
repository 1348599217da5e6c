import { join } from 'node:path';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { root, runTool } from '../support/tools.ts';

export const range = (length, at = (index) => index) => Array.from({ length }, (_, index) => at(index));
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const maskOf = (lanes) => sum(lanes.map((lane) => 2 ** (lane % 32)));

export function cudaBitcode(source, level = 2) {
  const args = [...cudaArguments({ headers: join(root, 'include') }), `-O${level}`, '-c', '-emit-llvm', '-o', '-', '-'];
  return runTool('clang-22', args, source);
}

/** Each body becomes `k<index>(unsigned *out)`, in which `t` is the thread's number in its block. */
export function cudaKernels(bodies, level = 2) {
  const kernel = (body, index) =>
    `extern "C" __global__ void k${index}(unsigned *out) { unsigned t = threadIdx.y * blockDim.x + threadIdx.x; ${body} }`;
  return cudaBitcode(['#include <cooperative_groups.h>', ...bodies.map(kernel)].join('\n'), level);
}
