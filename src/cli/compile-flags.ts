// The flags of every command that compiles.
import { type FlagValues, UsageError } from './command.ts';
import type { FileOptions } from './compile-file.ts';

export const FRONT_END_FLAGS = {
  'lower-abi': { help: 'Pass aggregates as clang does, for IR that passes them by value' },
  'recursion-depth': { value: 'N', help: 'How many calls deep a recursion may go (default: 128)' },
  optimizer: { value: 'on|off', help: "Volute's own optimizer (default: on, but off for OpenCL)" },
  clang: { value: 'PROGRAM', help: 'The clang for kernel source (default: VOLUTE_CLANG, or the newest on PATH)' },
  optimize: { short: 'O', value: 'LEVEL', help: "clang's optimization level (default: 2)" },
  define: { short: 'D', value: 'NAME=VALUE', multiple: true, help: 'Define a macro for clang' },
  include: { short: 'I', value: 'FOLDER', multiple: true, help: 'Add an include folder for clang' },
  'cuda-path': { value: 'FOLDER', help: "A CUDA toolkit whose headers to use (default: CUDA_PATH, or Volute's own)" },
  use_fast_math: { help: "As nvcc's: the GPU's approximations for float division, sin, exp, log, pow and their kin" },
  'clang-arg': { value: 'FLAG', multiple: true, help: 'Pass any other flag to clang' },
} as const;

export function readFrontEndFlags(flags: FlagValues<typeof FRONT_END_FLAGS>): FileOptions {
  const prefixed = (prefix: string, values: readonly string[] = []): string[] => values.map((value) => prefix + value);
  const depth = flags['recursion-depth'];
  if (depth !== undefined && !/^[1-9]\d*$/.test(depth))
    throw new UsageError(`--recursion-depth takes a positive number, not '${depth}'`);
  const { optimizer } = flags;
  if (optimizer !== undefined && optimizer !== 'on' && optimizer !== 'off')
    throw new UsageError(`--optimizer takes 'on' or 'off', not '${optimizer}'`);
  return {
    optimizer: optimizer && optimizer === 'on',
    lowerAbi: flags['lower-abi'],
    recursionDepth: depth === undefined ? undefined : Number(depth),
    clang: flags.clang,
    cudaPath: flags['cuda-path'],
    clangArguments: [
      ...prefixed('-O', flags.optimize === undefined ? [] : [flags.optimize]),
      ...prefixed('-D', flags.define),
      ...prefixed(
        '-I',
        flags.include?.map((folder) => folder.replace(/^@/, './@')),
      ),
      ...(flags.use_fast_math ? ['-fapprox-func', '-D__USE_FAST_MATH__'] : []),
      ...(flags['clang-arg'] ?? []),
    ],
  };
}
