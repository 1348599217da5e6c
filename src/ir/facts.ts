// What one pass finds out for a later one, where no instruction can say it. Facts are printed with the IR, and read back.

export interface FactOwner {
  facts: Map<string, unknown> | undefined;
}

/** One kind of fact about a module, a function or a variable. Its values must survive JSON. */
export class Fact<T> {
  private readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  get(owner: FactOwner): T | undefined {
    return owner.facts?.get(this.name) as T | undefined;
  }

  set(owner: FactOwner, value: T): T {
    owner.facts = (owner.facts ?? new Map()).set(this.name, value);
    return value;
  }
}
