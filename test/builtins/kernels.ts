// Small kernels as IR, from source in the tests.
import { runTool } from '../support/tools.ts';

export const DRIVERS = ['intel', 'vulkan'];

/** Remembers results by argument, so that each driver's test does not run the front end again. */
export function memoized(make) {
  const known = new Map();
  return (...args) => {
    const key = JSON.stringify(args);
    if (!known.has(key)) known.set(key, make(...args));
    return known.get(key);
  };
}

export const openCl = memoized((source, { clang = 22, level = '-O2', standard = 'CL2.0', flags = [] } = {}) =>
  runTool(
    `clang-${clang}`,
    ['-x', 'cl', '--target=spir64', `-cl-std=${standard}`, level, ...flags, '-w', '-c', '-emit-llvm', '-o', '-', '-'],
    source,
  ),
);

const CUDA_PRELUDE = ['global', 'device', 'shared', 'constant']
  .map((name) => `#define __${name}__ __attribute__((${name}))\n`)
  .join('');

export const cuda = memoized((source, level = '-O2') =>
  runTool(
    'clang-22',
    [
      '-x',
      'cuda',
      '--cuda-device-only',
      '-nogpulib',
      '-nogpuinc',
      '--cuda-feature=+ptx70',
      level,
      '-w',
      '-c',
      '-emit-llvm',
      '-o',
      '-',
      '-',
    ],
    `#include <__clang_cuda_builtin_vars.h>\n${CUDA_PRELUDE}${source}`,
  ),
);
