import { liftToBitcode, liftToBytes } from '../../api/lift.ts';
import { defineCommand, singleInput, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { readSpecConstFlags } from '../spec-const-flag.ts';

export const command = defineCommand({
  usage: 'IN.spv [-o OUT.ll|OUT.bc]',
  example: 'volute lift kernel.spv -o kernel.ll --builtins spirv',
  flags: {
    output: {
      short: 'o',
      value: 'FILE',
      help: 'Where to write: bitcode if it ends in .bc, else text (default: standard output)',
    },
    builtins: { value: 'NAMES', help: "opencl (the default) for OpenCL C's names, or spirv for __spirv_* calls" },
    'spec-const': { value: 'ID=VALUE', multiple: true, help: "A spec constant's value, in place of its default" },
  },
  async run(inputs, flags): Promise<void> {
    const { output = '-', builtins = 'opencl' } = flags;
    if (builtins !== 'opencl' && builtins !== 'spirv')
      throw new UsageError(`unknown builtins '${builtins}': use opencl or spirv`);
    const specConstants = new Map(readSpecConstFlags(flags['spec-const']));
    const input = singleInput(inputs);
    const lift = output.toLowerCase().endsWith('.bc') ? liftToBitcode : liftToBytes;
    writeOutput(output, lift(await readInput(input), { file: displayName(input), builtins, specConstants }));
  },
});
