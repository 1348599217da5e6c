// Writes the `functions.generated.ts` of each library. Run: npm run generate:library
import { coefficientsHeader } from './library/coefficients.ts';
import { cudaCoefficientsHeader } from './library/cuda-coefficients.ts';
import { generate } from './library/generate.ts';

generate({
  folder: 'shader/math',
  prefix: 'volute',
  mad: () => '__glsl_Fma',
  variants: [0, 1],
  coefficients: coefficientsHeader,
});

generate({
  folder: 'front/cuda/library',
  prefix: 'volute.cuda',
  mad: (width) => `llvm.fmuladd.f${width}`,
  variants: [0],
  // Else a mask on a float's bits becomes `fabs`, which may flush a subnormal.
  flags: ['-Xclang', '-no-implicit-float'],
  coefficients: cudaCoefficientsHeader,
});
