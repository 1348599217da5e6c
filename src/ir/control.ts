// Structured control flow for passes that expand one instruction into several blocks.
import type { Builder } from './builder.ts';
import { Block } from './module.ts';
import { Opcode, Predicate } from './opcode.ts';
import type { Value } from './value.ts';

/** Each arm gives the same number of values; the result is their phis. */
export function buildIfElse(
  builder: Builder,
  condition: Value,
  whenTrue: () => Value[],
  whenFalse: () => Value[],
): Value[] {
  if (condition.kind === 'int') return condition.value ? whenTrue() : whenFalse();
  const starts = [new Block(), new Block()];
  const merge = new Block();
  builder.branchIf(condition, starts[0], starts[1]);
  const ends: Block[] = [];
  const [first, second] = [whenTrue, whenFalse].map((arm, index) => {
    builder.enter(starts[index]);
    const values = arm();
    ends.push(builder.block);
    builder.branch(merge);
    return values;
  });
  builder.enter(merge);
  return first.map((value, index) => builder.phi(value.type, [value, second[index]], [...ends]));
}

export interface Case {
  readonly key: number;
  build(): Value[];
}

/** The last case is also for any other key. Each gives the same number of values; the result is their phis. */
export function buildSwitch(builder: Builder, key: Value, cases: readonly Case[]): Value[] {
  if (cases.length === 1) return cases[0].build();
  const starts = cases.map(() => new Block());
  const merge = new Block();
  const keys = cases.slice(0, -1).map((one) => builder.operand(one.key, key.type));
  builder.emit(Opcode.Switch, builder.types.void, [key, ...keys]).targets = [
    ...starts.slice(-1),
    ...starts.slice(0, -1),
  ];
  const ends: Block[] = [];
  const results = cases.map((one, index) => {
    builder.enter(starts[index]);
    const values = one.build();
    ends.push(builder.block);
    builder.branch(merge);
    return values;
  });
  builder.enter(merge);
  return results[0].map(({ type }, index) =>
    builder.phi(
      type,
      results.map((values) => values[index]),
      [...ends],
    ),
  );
}

export function buildIf(builder: Builder, condition: Value, body: () => void): void {
  const whenTrue = (): Value[] => {
    body();
    return [];
  };
  buildIfElse(builder, condition, whenTrue, () => []);
}

export interface LoopStep {
  /** The carried values after this round. */
  readonly next: Value[];
  /** Whether another round follows. */
  readonly again: Value;
}

/** A do-while loop that carries values; gives those of the last round. */
export function buildLoop(builder: Builder, initial: readonly Value[], body: (carried: Value[]) => LoopStep): Value[] {
  const before = builder.block;
  const header = new Block();
  const exit = new Block();
  builder.branch(header);
  builder.enter(header);
  const phis = initial.map((value) => builder.phi(value.type, [value], [before]));
  const { next, again } = body(phis);
  phis.forEach((phi, index) => {
    phi.operands.push(next[index]);
    phi.targets = [before, builder.block];
  });
  builder.branchIf(again, header, exit);
  builder.enter(exit);
  return next;
}

/** Runs the body for `start`, `start + step`, … while below `end`, which may be at once. Unsigned. */
export function buildFor(builder: Builder, start: Value, end: Value, step: Value, body: (index: Value) => void): void {
  buildIf(builder, builder.compare(Predicate.Ult, start, end), () => {
    buildLoop(builder, [start], ([index]) => {
      body(index);
      const next = builder.add(index, step);
      return { next: [next], again: builder.compare(Predicate.Ult, next, end) };
    });
  });
}
