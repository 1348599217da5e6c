/** Numbers things in the order in which they are first asked for. */
export class Numbering<T> {
  readonly all: T[] = [];
  private readonly numbers = new Map<T, number>();

  constructor(first: Iterable<T> = []) {
    for (const item of first) this.of(item);
  }

  has(item: T): boolean {
    return this.numbers.has(item);
  }

  of(item: T): number {
    const number = this.numbers.get(item) ?? this.all.push(item) - 1;
    this.numbers.set(item, number);
    return number;
  }
}

/** For tables that readers keep by code. Of several codes with one meaning, the last is the current one. */
export function codesOf<T>(table: Readonly<Record<number, T>>): (meaning: T) => number {
  const codes = new Map(Object.entries(table).map(([code, meaning]) => [meaning, Number(code)]));
  return (meaning) => codes.get(meaning) ?? 0;
}

/** 0 for none. */
export function encodeAlignment(align: number): number {
  return 32 - Math.clz32(align);
}
