// A sample of the cases, with what nvcc's code gave for one block on an H100. `npm run test:nvcc -- --record` writes it.
import { readFileSync, writeFileSync } from 'node:fs';
import type { Case } from './case.ts';
import { FAMILIES } from './groups.ts';
import { BLOCK } from './program.ts';

const FILE = new URL('h100.txt', import.meta.url);
const ONE_IN = 40;
/** Those with code of their own, which a regular sample could miss. */
const ALWAYS =
  /^(erfinvf|erfcinv|erfcxf|normcdf|j1f|y0|cyl_bessel_i1f|rcbrtf|rnorm3d|__frsqrt_rn)\(|^(fma.rm.f64|div.rp.f32|sqrt.rz.f64|fma.rn.relu.bf16x2|vadd.u32.u32.u32.sat|prmt.b32|bfe.s32)$|\[g\], 8, n|isspacep.shared|madc.hi.cc.s32|bra AGAIN|m16n8k16.row.col.f32.f16|x4.trans|both sums/;
/** The first depend on the size of the launch, and the others take long to compile. */
const NEVER = /%n(ctaid|clusterid)|^wmma \d/;

const CASES = FAMILIES.flatMap(({ kernels }) => kernels.flatMap(({ cases }) => cases));

export function writeRecording(results: Map<Case, BigUint64Array>): void {
  const sample = CASES.filter(({ name }, index) => (index % ONE_IN === 0 || ALWAYS.test(name)) && !NEVER.test(name));
  const hex = (each) => Array.from(results.get(each).subarray(0, BLOCK), (bits) => bits.toString(16)).join(' ');
  writeFileSync(FILE, sample.map((each) => `${each.signature}\t${each.name}\t${hex(each)}\n`).join(''));
}

export function readRecording(): [Case, BigUint64Array][] {
  return readFileSync(FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const [signature, name, results] = line.split('\t');
      const each = CASES.find((candidate) => candidate.signature === signature && candidate.name === name);
      return [each, BigUint64Array.from(results.split(' '), (hex) => BigInt(`0x${hex}`))];
    });
}
