import { UsageError } from './command.ts';

/** By SpecId, from each `--spec-const ID=VALUE`. */
export function readSpecConstFlags(settings: readonly string[] = []): [number, string][] {
  return settings.map((setting) => {
    const match = /^(\d+)=(.+)$/.exec(setting);
    if (!match) throw new UsageError(`--spec-const takes ID=VALUE, not '${setting}'`);
    return [Number(match[1]), match[2]];
  });
}
