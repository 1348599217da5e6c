// How code that works on the IR refuses part of it. The public API turns problems into located diagnostics.
import type { Instruction } from './instruction.ts';
import type { GlobalValue } from './module.ts';

export interface Problem {
  readonly message: string;
  /** The enclosing function, or the global at fault. */
  readonly global?: GlobalValue;
  readonly instruction?: Instruction;
}

/** A part of the input that goes into the output as it stands, so that only the validator can say if it is right. */
export interface Doubt extends Omit<Problem, 'message'> {
  /** The name of the SPIR-V instruction that it becomes. */
  readonly becomes: string;
}

/** Thrown where the place is not at hand; whoever walks the instructions catches it and records a Problem. */
export class Unsupported extends Error {}

export function unsupported(message: string): never {
  throw new Unsupported(message);
}

/** For a `catch` clause: records an Unsupported at its place, and lets any other error go on. */
export function recordProblem(
  problems: Problem[],
  error: unknown,
  global?: GlobalValue,
  instruction?: Instruction,
): void {
  if (!(error instanceof Unsupported)) throw error;
  problems.push({ message: error.message, global, instruction });
}
