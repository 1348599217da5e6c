// How clang is told to compile CUDA and HIP with the package's headers. It is apart from how clang is run.

export interface CudaFolders {
  /** Where clang finds the package's `include/`. */
  readonly headers: string;
  /** The include folders of a CUDA toolkit, whose headers then come first. */
  readonly toolkit?: readonly string[];
}

/** Ampere has every warp function and bf16, and not yet the clusters that other GPUs have no counterpart for. */
const ARCHITECTURE = '--cuda-gpu-arch=sm_80';

/** What nvcc accepts or passes over in silence, and the type punning that CUDA code relies on. */
const AS_NVCC = [
  '-std=c++17',
  '-fno-strict-aliasing',
  '-Wno-c++11-narrowing',
  '-Wno-register',
  '-Wno-pass-failed',
  '-Wno-unknown-cuda-version',
];

/** `own` are the user's arguments, which will follow these. */
export function cudaArguments({ headers, toolkit = [] }: CudaFolders, own: readonly string[] = []): string[] {
  // A second architecture would be a second compilation, and not replace the first.
  const hasArchitecture = own.some((argument) => /^--(cuda-gpu|offload)-arch/.test(argument));
  return [
    ...['-x', 'cuda', '--cuda-device-only', '-nogpulib', '-nogpuinc'],
    ...['-Xclang', '-target-feature', '-Xclang', '+ptx75'],
    ...(hasArchitecture ? [] : [ARCHITECTURE]),
    ...AS_NVCC,
    // For reflection: the names of parameters, and each function's type, which the name of an `extern "C"` one lacks.
    '-fno-discard-value-names',
    ...['-Xclang', '-fsanitize=cfi-icall', '-Xclang', `-fsanitize-ignorelist=${headers}/volute/unchecked.txt`],
    ...(toolkit.length > 0 ? ['-D__VOLUTE_TOOLKIT__'] : []),
    ...[...toolkit, headers].flatMap((folder) => ['-isystem', folder]),
    ...['-idirafter', `${headers}/freestanding`],
    ...['-include', 'volute/prelude.h'],
  ];
}

/** Source that makes the kernels among `names` that are a template's instances, such as `reduce<float, 256>`. */
export function instantiations(names: readonly string[]): string {
  const instances = names.filter((name) => /^[\w:]+ *<[^;{}#\n]*>$/.test(name));
  return instances.map((name, index) => `auto __volute_instance${index} = &${name};\n`).join('');
}
