// All cases, in families that each make one file of several kernels.
import type { Case } from './case.ts';
import { INTRINSIC_CASES, MATH_CASES, SHORT_FLOAT_CASES } from './function-cases.ts';
import { HALF_WMMA_CASES, MATRIX_CASES, WMMA_CASES } from './matrix-cases.ts';
import * as ptx from './ptx-cases.ts';
import { WARP_CASES } from './warp-cases.ts';

export interface Family {
  name: string;
  kernels: { name: string; cases: Case[] }[];
}

function family(name: string, cases: Case[], perKernel = 24): Family {
  const kernels = Array.from({ length: Math.ceil(cases.length / perKernel) }, (_, index) => ({
    name: `${name}_${index}`,
    cases: cases.slice(index * perKernel, (index + 1) * perKernel),
  }));
  return { name, kernels };
}

export const FAMILIES = [
  family('integer', ptx.INTEGER_CASES),
  family('video', ptx.VIDEO_CASES),
  family('comparison', ptx.COMPARISON_CASES),
  family('float', ptx.FLOAT_CASES),
  family('conversion', ptx.CONVERSION_CASES),
  family('memory', ptx.MEMORY_CASES, 8),
  family('math', MATH_CASES, 8),
  family('intrinsic', INTRINSIC_CASES),
  family('short_float', SHORT_FLOAT_CASES),
  family('warp', WARP_CASES, 6),
  family('matrix', MATRIX_CASES, 2),
  family('half_wmma', HALF_WMMA_CASES, 1),
  family('wmma', WMMA_CASES, 1),
];
