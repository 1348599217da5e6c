import { kernelDeclarations } from '../../tools/reflect/declarations.ts';
import { reflect } from '../../tools/reflect/index.ts';
import { reflectionTable } from '../../tools/reflect/table.ts';
import { defineCommand, singleInput, UsageError } from '../command.ts';
import { FRONT_END_FLAGS, readFrontEndFlags } from '../compile-flags.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { isCompilable } from '../input-kind.ts';
import { readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

export const command = defineCommand({
  usage: 'IN [--json | --typescript]',
  example: 'volute reflect kernel.spv --json',
  flags: {
    output: { short: 'o', value: 'FILE', help: 'Where to write (default: standard output)' },
    json: { help: 'Print JSON in place of a table' },
    typescript: { help: "Print TypeScript types for each kernel's arguments" },
    ...TARGET_FLAGS,
    ...FRONT_END_FLAGS,
  },
  async run(inputs, flags): Promise<void> {
    const { output = '-', json, typescript } = flags;
    const options = { ...(await readTargetFlags(flags)), ...readFrontEndFlags(flags) };
    if (json && typescript) throw new UsageError("'--json' and '--typescript' do not go together");
    const input = singleInput(inputs);
    const bytes = await readInput(input);
    const binary = isCompilable(input)
      ? await (await import('../compile-file.ts')).compileFile(input, bytes, options)
      : bytes;
    const reflection = reflect(binary, { file: displayName(input) });
    if (json) writeOutput(output, `${JSON.stringify(reflection, undefined, 2)}\n`);
    else writeOutput(output, typescript ? kernelDeclarations(reflection) : reflectionTable(reflection));
  },
});
