import { disassembleToBytes } from '../../spirv/text/disassemble.ts';
import { defineCommand, singleInput, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { paletteFor } from '../report.ts';

export const command = defineCommand({
  usage: 'IN.spv [-o OUT]',
  example: 'volute dis kernel.spv --raw-id',
  flags: {
    output: { short: 'o', value: 'FILE', help: 'Where to write the text (default: standard output)' },
    format: { value: 'FORMAT', help: "spvasm (the default), or mlir for MLIR's spirv dialect" },
    'raw-id': { help: 'Print ids as numbers, not as friendly names' },
    'no-header': { help: 'Leave out the comment with version, generator and bound' },
    color: { help: 'Colour the text even when it does not go to a terminal' },
    'no-color': { help: 'Do not colour the text' },
  },
  async run(inputs, flags): Promise<void> {
    const { output = '-', format = 'spvasm' } = flags;
    if (format !== 'spvasm' && format !== 'mlir')
      throw new UsageError(`unknown format '${format}': use spvasm or mlir`);
    const input = singleInput(inputs);
    const binary = await readInput(input);
    const file = displayName(input);
    if (format === 'mlir') {
      const { disassembleToMlir } = await import('../../mlir/disassemble.ts');
      return writeOutput(output, disassembleToMlir(binary, file));
    }
    const color =
      !flags['no-color'] && (flags.color ?? (output === '-' && paletteFor(process.stdout).isColorSupported));
    writeOutput(
      output,
      disassembleToBytes(binary, { file, rawId: flags['raw-id'], header: !flags['no-header'], color }),
    );
  },
});
