import type { Choice } from '../messages.ts';

/** The item of that name, or else the first. A name that comes again gets a number. */
export function choose<Item>(
  of: Choice['of'],
  items: readonly Item[],
  nameOf: (item: Item) => string,
  wanted: string,
): { choice: Choice; index: number } {
  const counts = new Map<string, number>();
  const names = items.map(nameOf).map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
  const index = Math.max(names.indexOf(wanted), 0);
  return { choice: { of, names, chosen: names[index] }, index };
}
