// No command writes over one of its inputs, under whatever name.
import { type BigIntStats, fstatSync, statSync } from 'node:fs';
import { UsageError } from './command.ts';

const STANDARD_INPUT = 0;

/** The inputs' names, by the identity of their files. */
const kept = new Map<string, string>();

/** Nothing for what is no regular file, or cannot be reached: reading or writing it reports that. */
function identityOf(stat: () => BigIntStats | undefined): string | undefined {
  try {
    const status = stat();
    return status?.isFile() ? `${status.dev} ${status.ino}` : undefined;
  } catch {
    return undefined;
  }
}

function statOf(path: string): BigIntStats | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false });
}

export function keepInputs(paths: readonly string[]): void {
  for (const path of paths) {
    const identity = identityOf(() => (path === '-' ? fstatSync(STANDARD_INPUT, { bigint: true }) : statOf(path)));
    if (identity) kept.set(identity, path === '-' ? 'the file on standard input' : path);
  }
}

/** For the one command that must work in place. */
export function releaseInput(path: string): void {
  kept.delete(identityOf(() => statOf(path)) ?? '');
}

export function checkNotInput(output: string): void {
  const input = output === '-' ? undefined : kept.get(identityOf(() => statOf(output)) ?? '');
  if (input !== undefined) throw new UsageError(`the output would replace ${input}`);
}
