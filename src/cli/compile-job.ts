// One input to one output, in a form that can cross to a worker thread.
import { isSpirvBinary } from '../spirv/reader.ts';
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

/** Each thread takes its next job itself, so that none waits for a message. */
export interface JobQueue {
  readonly jobs: readonly Job[];
  readonly options: JobOptions;
  /** In shared memory: the index of the first job that no thread has taken. */
  readonly next: Int32Array;
}

/** A job that is done has neither diagnostics nor a fault. */
export interface JobOutcome {
  /** Its index in the queue. */
  readonly job: number;
  readonly diagnostics?: readonly Diagnostic[];
  /** The stack of a fault of ours. */
  readonly fault?: string;
}

export async function runJob({ input, output }: Job, options: JobOptions): Promise<void> {
  const binary = await compileFile(input, await readInput(input), options);
  writeOutput(
    output,
    options.asText && isSpirvBinary(binary)
      ? (await import('../spirv/text/disassemble.ts')).disassemble(binary)
      : binary,
  );
}
