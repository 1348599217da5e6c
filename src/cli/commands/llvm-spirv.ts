// Takes the Khronos translator's common flags, so that clang's driver and build scripts can call Volute as it.
import { extname } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { defineCommand, type FlagValues, singleInput, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

const FLAGS = {
  output: { short: 'o', value: 'FILE', help: "Where to write (default: the input's name with .spv or .ll)" },
  reverse: { short: 'r', help: 'Translate SPIR-V to LLVM IR text' },
  'spirv-ext': TARGET_FLAGS['spirv-ext'],
  'spirv-max-version': { value: '1.N', help: 'The highest SPIR-V version to write' },
  'spirv-allow-unknown-intrinsics': { value: 'PREFIXES', help: 'Import unknown intrinsics: all, or those after a =' },
  'spirv-target-env': { value: 'CL1.2|CL2.0|SPV-IR', help: 'With -r: the builtins to write' },
  'spirv-tools-dis': { help: 'Write SPIR-V text' },
  version: { help: 'Print the version' },
} as const;

const BUILTINS = new Map<string, 'opencl' | 'spirv'>([
  ['CL1.2', 'opencl'],
  ['CL2.0', 'opencl'],
  ['SPV-IR', 'spirv'],
]);

async function forward(input: string, output: string, flags: FlagValues<typeof FLAGS>): Promise<void> {
  const { 'spirv-max-version': version, 'spirv-allow-unknown-intrinsics': prefixes } = flags;
  if (version !== undefined && !/^1\.[0-6]$/.test(version)) {
    throw new UsageError(`--spirv-max-version takes 1.0 to 1.6, not '${version}'`);
  }
  const target = await readTargetFlags({ target: version && `spv${version}`, 'spirv-ext': flags['spirv-ext'] });
  const options = { ...target, allowUnknownIntrinsics: prefixes?.split(','), asText: flags['spirv-tools-dis'] };
  await (await import('../compile-job.ts')).runJob({ input, output }, options);
}

export const command = defineCommand({
  usage: 'IN [-o OUT] [-r]',
  example: 'volute llvm-spirv kernel.bc --spirv-ext=+all -o kernel.spv',
  flags: FLAGS,
  // LLVM's tools take a long flag with one dash too, and the intrinsics flag with or without a value.
  respell: (argument) =>
    argument
      .replace(/^-(?=[a-z][\w-])/, '--')
      .replace(/^(--spirv-allow-unknown-intrinsics)$/, '$1=')
      .replace(/^-o=/, '-o'),
  async run(inputs, flags): Promise<void> {
    if (flags.version) return writeOutput('-', `volute ${manifest.version}, standing in for llvm-spirv\n`);
    const input = inputs.length === 0 ? '-' : singleInput(inputs);
    const builtins = BUILTINS.get(flags['spirv-target-env'] ?? 'CL1.2');
    if (!builtins) throw new UsageError(`--spirv-target-env takes ${[...BUILTINS.keys()].join(', ')}`);
    const beside = input.slice(0, input.length - extname(input).length) + (flags.reverse ? '.ll' : '.spv');
    const output = flags.output ?? (input === '-' ? '-' : beside);
    if (!flags.reverse) return forward(input, output, flags);
    const { liftToBytes } = await import('../../api/lift.ts');
    writeOutput(output, liftToBytes(await readInput(input), { file: displayName(input), builtins }));
  },
});
