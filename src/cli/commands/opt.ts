import { runPasses } from '../../api/inspect.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { defineCommand, singleInput } from '../command.ts';
import { irOfFile, loadJob } from '../compile-file.ts';
import { FRONT_END_FLAGS, readFrontEndFlags } from '../compile-flags.ts';
import { readInput, writeOutput } from '../files.ts';
import { passesFor, readPassNames } from '../pass-flags.ts';
import { readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

function listOf(passes: readonly Pass[]): string {
  const width = Math.max(...passes.map(({ name }) => name.length));
  const lineOf = ({ name, guarantees, requires }: Pass): string => {
    const needed = requires.filter((other) => passes.some((pass) => pass.name === other));
    return `${name.padEnd(width)}  ${guarantees}${needed.length > 0 ? ` Requires ${needed.join(', ')}.` : ''}\n`;
  };
  return passes.map(lineOf).join('');
}

export const command = defineCommand({
  usage: 'IN --passes A,B [-o OUT], or --list-passes',
  example: 'volute opt blur.ll --passes inline,simplify --target vulkan1.3',
  flags: {
    passes: { value: 'A,B', multiple: true, help: 'The passes to run, each after those that it requires' },
    'list-passes': { help: "List the target's passes in order, with what each guarantees" },
    output: { short: 'o', value: 'FILE', help: 'Where to write the IR (default: standard output)' },
    ...TARGET_FLAGS,
    ...FRONT_END_FLAGS,
  },
  async run(inputs, flags): Promise<void> {
    const { output = '-' } = flags;
    const target = await readTargetFlags(flags);
    if (flags['list-passes']) return writeOutput('-', listOf(await passesFor(target)));
    const input = singleInput(inputs);
    const names = await readPassNames(flags.passes ?? [], target);
    // A pass that is named runs, whatever the target's default.
    const options = { ...target, ...readFrontEndFlags(flags), optimizer: flags.optimizer !== 'off' };
    const job = await loadJob(input, [await irOfFile(input, await readInput(input), options)], options);
    writeOutput(output, runPasses(job, names));
  },
});
