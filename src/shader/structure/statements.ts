// A function's body as nested statements, from which both SPIR-V and WGSL are written.
import type { MetadataNode } from '../../ir/annotation.ts';
import type { Block } from '../../ir/module.ts';
import type { Value } from '../../ir/value.ts';

/** Instructions that run one after another. The only terminators are `ret` and `unreachable`, at the end. */
export interface Code {
  readonly kind: 'code';
  readonly block: Block;
}

export interface If {
  readonly kind: 'if';
  condition: Value;
  readonly whenTrue: Body;
  readonly whenFalse: Body;
}

export interface SwitchArm {
  readonly cases: readonly Value[];
  readonly body: Body;
}

/** No arm runs on into the next. The first one is also the default. */
export interface Switch {
  readonly kind: 'switch';
  selector: Value;
  readonly arms: readonly SwitchArm[];
}

/** Repeats its body until a `break` or a `ret`. */
export interface Repeat {
  readonly kind: 'loop';
  readonly body: Body;
  /** The loop's `llvm.loop` metadata. */
  hints: MetadataNode | undefined;
  /** Whether each round starts with a `break` that is never taken: see second-exits.ts. */
  readonly hasSecondExit: boolean;
}

/** Leaves the innermost loop, from within a switch too. */
export interface Break {
  readonly kind: 'break';
}

export type Statement = Code | If | Switch | Repeat | Break;

/**
 * Each statement but the last can reach its end. An `if` or a `switch` comes right after a `code` statement.
 * A value is used only in the body that defines it, and in those nested in that.
 */
export type Body = Statement[];

export function bodiesOf(statement: Statement): readonly Body[] {
  if (statement.kind === 'if') return [statement.whenTrue, statement.whenFalse];
  if (statement.kind === 'switch') return statement.arms.map(({ body }) => body);
  return statement.kind === 'loop' ? [statement.body] : [];
}
