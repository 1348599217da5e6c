import { link } from '../../tools/link/index.ts';
import { defineCommand, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';

export const command = defineCommand({
  usage: 'IN.spv… -o OUT.spv',
  example: 'volute link kernel.spv library.spv -o program.spv',
  flags: {
    output: { short: 'o', value: 'FILE', help: 'Where to write the module' },
    library: { help: 'Let imports stay unresolved, for a later link' },
  },
  async run(inputs, { output, library }): Promise<void> {
    if (inputs.length === 0) throw new UsageError('expected at least one input file');
    if (output === undefined) throw new UsageError("say where to write the module with '-o FILE'");
    const binaries = await Promise.all(inputs.map(readInput));
    writeOutput(output, link(binaries, { files: inputs.map(displayName), library }));
  },
});
