// Arrays in the forms that V8 handles best. Hot code that meets several forms is compiled again for each.

/** For tables of a function's blocks. Most are short, and a typed array or `fill` costs more than all their use. */
export function filled(length: number, value: number): number[] {
  const table = new Array<number>(length);
  for (let index = 0; index < length; index++) table[index] = value;
  return table;
}

/**
 * An array literal, for those that instructions hold. A real one has another form when it is empty, and once a few
 * have lived long V8 makes all the rest in the old generation, where they keep dead instructions alive.
 */
export function listOf<T>(...items: T[]): T[] {
  return items;
}

/** As `map`, whose result changes form when its caller is optimized. Short ones get no room to grow. */
export function mapped<From, To>(items: readonly From[], change: (item: From, index: number) => To): To[] {
  if (items.length === 1) return listOf(change(items[0], 0));
  if (items.length === 2) return listOf(change(items[0], 0), change(items[1], 1));
  if (items.length === 3) return listOf(change(items[0], 0), change(items[1], 1), change(items[2], 2));
  const result = listOf<To>();
  for (let index = 0; index < items.length; index++) result.push(change(items[index], index));
  return result;
}

/** As `Array.from({ length }, …)`, which takes ten times as long. */
export function tabulated<T>(length: number, itemAt: (index: number) => T): T[] {
  const items = listOf<T>();
  for (let index = 0; index < length; index++) items.push(itemAt(index));
  return items;
}
