// One input to one output, in a form that can cross to a worker thread.
import type { Diagnostic } from '../support/diagnostic.ts';
import { compileFile, type FileOptions } from './compile-file.ts';
import { readInput, writeOutput } from './files.ts';

export interface Job {
  readonly input: string;
  readonly output: string;
}

export interface JobOptions extends FileOptions {
  readonly asText?: boolean;
}

/** A job that is done has neither. */
export interface JobOutcome {
  readonly diagnostics?: readonly Diagnostic[];
  /** The stack of a fault of ours. */
  readonly fault?: string;
}

export async function runJob({ input, output }: Job, options: JobOptions): Promise<void> {
  const binary = await compileFile(input, await readInput(input), options);
  writeOutput(output, options.asText ? (await import('../spirv/text/disassemble.ts')).disassemble(binary) : binary);
}
