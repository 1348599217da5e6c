// Cases as kernels. Thread t of a launch works out sample t of each of its kernel's cases.
import type { Case } from './case.ts';
import { LETTERS, operandsOf } from './operands.ts';

export const BLOCK = 64;
const MOST_OPERANDS = 4;

export const PRELUDE = `#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string.h>
typedef unsigned long long Bits;
template <class To, class From> __device__ __forceinline__ To as(From from) {
  To to = To();
  memcpy((void *)&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}
// From -4 to 3, so that any sum of products of them is exact.
__device__ __forceinline__ int small(unsigned seed, int index) { return int((seed + index) * 0x9e3779b1u * (2 * index + 1)) >> 29; }
`;

function caseSource({ signature, body, isRaw }: Case, index: number): string {
  const typeOf = (letter) => (isRaw && LETTERS[letter].raw) || LETTERS[letter].cType;
  const operands = [...signature.slice(2)].map(
    (letter, at) => `auto ${'abcd'[at]} = as<${typeOf(letter)}>(in[${index * MOST_OPERANDS + at} * n + t]);`,
  );
  return `  { typedef ${typeOf(signature[0])} Result; ${operands.join(' ')} Bits *cell = out + ${index} * n + t;
    *cell = as<Bits>([&]() __attribute__((always_inline)) -> Result { ${body} }()); }`;
}

export function kernelSource(name: string, cases: Case[]): string {
  return `extern "C" __global__ void ${name}(Bits *out, const Bits *in, unsigned n) {
  unsigned t = blockIdx.x * ${BLOCK} + threadIdx.x, lane = t % 32;
${cases.map(caseSource).join('\n')}
}
`;
}

export function inputOf(cases: Case[], samples: number): BigUint64Array {
  const input = new BigUint64Array(cases.length * MOST_OPERANDS * samples);
  for (const [index, each] of cases.entries()) {
    for (const [sample, operands] of operandsOf(each, samples).entries()) {
      for (const [at, bits] of operands.entries()) input[(index * MOST_OPERANDS + at) * samples + sample] = bits;
    }
  }
  return input;
}

/** A `main` that runs each kernel in turn, from standard input to standard output. */
export function hostSource(kernels: [name: string, cases: number][], samples: number): string {
  const launches = kernels.map(([name, count]) => `  run(${name}, ${count * samples});`);
  return `#include <stdio.h>
#include <stdlib.h>
#include <vector>
void run(void (*kernel)(Bits *, const Bits *, unsigned), size_t results) {
  std::vector<Bits> host(results * ${MOST_OPERANDS});
  Bits *in, *out;
  if (fread(host.data(), 8, host.size(), stdin) != host.size()) exit(1);
  cudaMalloc(&in, host.size() * 8), cudaMalloc(&out, results * 8), cudaMemset(out, 0, results * 8);
  cudaMemcpy(in, host.data(), host.size() * 8, cudaMemcpyHostToDevice);
  kernel<<<${samples / BLOCK}, ${BLOCK}>>>(out, in, ${samples});
  if (cudaError_t error = cudaMemcpy(host.data(), out, results * 8, cudaMemcpyDeviceToHost)) fputs(cudaGetErrorString(error), stderr), exit(1);
  fwrite(host.data(), 8, results, stdout);
}
int main() {
${launches.join('\n')}
}
`;
}
