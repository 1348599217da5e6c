import { validate } from '../../tools/validate/index.ts';
import { defineCommand, EXIT, UsageError } from '../command.ts';
import { displayName, readInput } from '../files.ts';
import { reportDiagnostics } from '../report.ts';
import { readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

export const command = defineCommand({
  usage: 'IN.spv… [--target TARGET]',
  example: 'volute validate kernel.spv --target vulkan1.3',
  flags: {
    ...TARGET_FLAGS,
    'scalar-block-layout': { help: "Allow Vulkan's scalar block layout" },
  },
  async run(inputs, flags): Promise<number> {
    if (inputs.length === 0) throw new UsageError('expected an input file');
    const options = { ...(await readTargetFlags(flags)), scalarBlockLayout: flags['scalar-block-layout'] };
    let status: number = EXIT.done;
    for (const input of inputs) {
      const diagnostics = validate(await readInput(input), { ...options, file: displayName(input) });
      reportDiagnostics(diagnostics);
      if (diagnostics.length > 0) status = EXIT.refused;
    }
    return status;
  },
});
