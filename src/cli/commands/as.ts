import { assemble } from '../../spirv/text/assemble.ts';
import { versionText } from '../../spirv/version.ts';
import { defineCommand, singleInput } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';

async function versionOfTarget(target: string): Promise<string> {
  const { readTargetFlags } = await import('../target-flags.ts');
  const { resolveTarget } = await import('../../target/resolve.ts');
  return versionText(resolveTarget(await readTargetFlags({ target })).version);
}

export const command = defineCommand({
  usage: 'IN.spvasm [-o OUT.spv]',
  example: 'volute as kernel.spvasm -o kernel.spv',
  flags: {
    output: { short: 'o', value: 'FILE', help: "Where to write the module (default: IN's name with .spv)" },
    target: { value: 'TARGET', help: "Stamp this target's version (default: the header comment's, else 1.6)" },
    'preserve-numeric-ids': { help: 'Keep the numbers of ids such as %7' },
  },
  async run(inputs, flags): Promise<void> {
    const input = singleInput(inputs);
    const version = flags.target === undefined ? undefined : await versionOfTarget(flags.target);
    const options = { file: displayName(input), version, preserveNumericIds: flags['preserve-numeric-ids'] };
    const binary = assemble(await readInput(input), options);
    writeOutput(flags.output ?? (input === '-' ? '-' : `${input.replace(/\.(spvasm|spt|txt)$/i, '')}.spv`), binary);
  },
});
