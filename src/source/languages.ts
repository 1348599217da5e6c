// The languages that clang compiles for Volute.

const OPEN_CL = ['--target=spir64', '-cl-kernel-arg-info'];
const OFFLOAD = ['-nogpulib', '-nogpuinc', '-fno-discard-value-names'];
const SM_70 = ['--cuda-gpu-arch=sm_70', '--cuda-feature=+ptx64', '-Wno-unknown-cuda-version'];

/** `flags` compile the language without any header of ours. */
export const LANGUAGES = {
  opencl: { extension: '.cl', flags: ['-x', 'cl', '-cl-std=CL3.0', ...OPEN_CL] },
  'opencl-c++': { extension: '.clcpp', flags: ['-x', 'clcpp', '-cl-std=CLC++2021', ...OPEN_CL] },
  hip: { extension: '.hip', flags: ['-x', 'hip', '--offload=spirv64', '--offload-device-only', ...OFFLOAD] },
  cuda: { extension: '.cu', flags: ['-x', 'cuda', '--cuda-device-only', ...SM_70, ...OFFLOAD] },
} as const;

export type SourceLanguage = keyof typeof LANGUAGES;

export const SOURCE_EXTENSIONS: readonly string[] = Object.values(LANGUAGES).map(({ extension }) => extension);

export function languageOf(file: string): SourceLanguage | undefined {
  const names = Object.keys(LANGUAGES) as SourceLanguage[];
  return names.find((name) => file.toLowerCase().endsWith(LANGUAGES[name].extension));
}
