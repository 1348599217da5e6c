// From a command's table of flags to parsed arguments and to its help text.
import { parseArgs } from 'node:util';
import { suggestion } from '../support/suggest.ts';
import { type Command, type Flags, type FlagValues, UsageError } from './command.ts';

export interface ParsedArguments {
  readonly inputs: string[];
  readonly flags: FlagValues<Flags>;
}

function withHelp(flags: Flags): Flags {
  return { ...flags, help: { short: 'h', help: 'Show this help' } };
}

export function parseArguments(command: Command, args: string[]): ParsedArguments {
  const flags = withHelp(command.flags);
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short, multiple = false }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), multiple, ...(short && { short }) },
    ]),
  );
  // Not strict: a value may start with a dash, as in `--spirv-ext -all`, and the messages are ours.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    if (!Object.hasOwn(flags, token.name)) {
      const known = Object.keys(flags).map((name) => `--${name}`);
      const typed = args[token.index].split('=')[0];
      throw new UsageError(`unknown flag '${typed}'${typed.length > 2 ? suggestion(typed, known) : ''}`);
    }
    const { value } = flags[token.name];
    if (value && token.value === undefined) throw new UsageError(`'${token.rawName}' needs a value: ${value}`);
    if (!value && token.value !== undefined) throw new UsageError(`'${token.rawName}' takes no value`);
  }
  return { inputs: positionals, flags: values as FlagValues<Flags> };
}

export function twoColumns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join('');
}

export function commandHelp(name: string, summary: string, command: Command): string {
  const rows = Object.entries(withHelp(command.flags)).map(([flag, { short, value, help }]): [string, string] => [
    `${short ? `-${short}, ` : '    '}--${flag}${value ? ` ${value}` : ''}`,
    help,
  ]);
  return `${summary}\n\nUsage: volute ${name} ${command.usage}\n\n${twoColumns(rows)}\nExample:\n  ${command.example}\n`;
}
