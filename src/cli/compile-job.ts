// One input to one output, in a form that can cross to a worker thread.

import { isSpirvBinary } from '../spirv/reader.ts';
import type { Diagnostic } from '../support/diagnostic.ts';
import { compileFileListing, type FileOptions } from './compile-file.ts';
import { dependencyRules } from './depfile.ts';
import { readInput, writeOutput } from './files.ts';

export interface Job {
  readonly input: string;
  readonly output: string;
  readonly depfile?: string;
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

/** Gives the files that it read. */
export async function runJob({ input, output, depfile }: Job, options: JobOptions): Promise<readonly string[]> {
  const { binary, filesRead } = await compileFileListing(input, await readInput(input), options);
  const asText = options.asText && isSpirvBinary(binary);
  writeOutput(output, asText ? (await import('../spirv/text/disassemble.ts')).disassemble(binary) : binary);
  if (depfile !== undefined) writeOutput(depfile, dependencyRules(output, filesRead));
  return filesRead;
}
