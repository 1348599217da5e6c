// The names of passes, for `opt --passes` and `compile --print-after`.
import { availablePasses } from '../api/inspect.ts';
import type { Pass } from '../pipeline/pass.ts';
import { suggestion } from '../support/suggest.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { UsageError } from './command.ts';
import { loadBackEnd } from './compile-file.ts';

export async function passesFor(target: TargetChoice): Promise<Pass[]> {
  return availablePasses(await loadBackEnd(resolveTarget(target)));
}

/** Each of the lists has names with commas between them. An unknown name is wrong usage. */
export async function readPassNames(
  lists: readonly string[],
  target: TargetChoice,
  others: string[] = [],
): Promise<string[]> {
  const known = [...(await passesFor(target)).map(({ name }) => name), ...others];
  const names = lists.flatMap((list) => list.split(',')).flatMap((name) => name.trim() || []);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new UsageError(
    `this target has no pass '${unknown}'${suggestion(unknown, known)}; 'volute opt --list-passes' with the same --target lists them`,
  );
}
