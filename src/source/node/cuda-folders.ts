// Finds the package's CUDA headers, and those of a toolkit.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { CudaFolders } from '../../front/cuda/clang-arguments.ts';
import { refuse } from '../../support/diagnostic.ts';

function includeFolders(toolkit: string): string[] | undefined {
  const include = join(toolkit, 'include');
  // From version 13, CUB, Thrust and libcu++ have a folder of their own.
  return existsSync(join(include, 'cuda_runtime.h')) ? [include, join(include, 'cccl')] : undefined;
}

/** A CUDA_PATH without headers, as a driver alone may leave it, is passed over; a wrong `cudaPath` is an error. */
export function cudaFolders(file: string, cudaPath: string | undefined): CudaFolders {
  const headers = join(createRequire(import.meta.url).resolve('volute/package.json'), '../include');
  const { CUDA_PATH } = process.env;
  if (cudaPath === undefined) return { headers, toolkit: CUDA_PATH ? includeFolders(CUDA_PATH) : undefined };
  const toolkit = includeFolders(cudaPath);
  return toolkit
    ? { headers, toolkit }
    : refuse(`'${cudaPath}' is no CUDA toolkit: it has no include/cuda_runtime.h`, { file });
}
