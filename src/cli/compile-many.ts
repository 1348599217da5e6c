// `volute compile --out-dir`: many files on worker threads, going on past those that fail.

import { once } from 'node:events';
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Diagnostic } from '../support/diagnostic.ts';
import { EXIT, UsageError } from './command.ts';
import type { Job, JobOptions, JobOutcome, JobQueue } from './compile-job.ts';
import { reasonOf } from './files.ts';
import { isCompilable } from './input-kind.ts';
import { checkNotInput, keepInputs } from './kept-inputs.ts';
import { WORKER_MARK } from './marks.ts';
import { showProgress } from './progress.ts';
import { reportDiagnostics, reportFault } from './report.ts';
import { givesWgsl } from './target-flags.ts';

/** What cannot be reached counts as a file, whose job then says why. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Follows links to folders, but not back to one that it is in. */
function namesBelow(folder: string, unreadable: Diagnostic[], above: readonly string[] = []): string[] {
  try {
    const real = realpathSync.native(folder);
    if (above.includes(real)) return [];
    return readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      return isFolder(path) ? namesBelow(path, unreadable, [...above, real]).map((inner) => join(name, inner)) : name;
    });
  } catch (error) {
    unreadable.push({ severity: 'error', file: folder, message: `cannot read the folder: ${reasonOf(error)}` });
    return [];
  }
}

/** A folder's files keep their places below the output folder. */
function listJobs(inputs: readonly string[], outputFolder: string, extension: string, unreadable: Diagnostic[]): Job[] {
  const outputOf = (name: string): string =>
    join(outputFolder, name.slice(0, name.length - extname(name).length) + extension);
  const jobs = inputs.flatMap((input): Job[] => {
    if (input === '-') throw new UsageError('--out-dir needs named files, not standard input');
    if (!isFolder(input)) return [{ input, output: outputOf(basename(input)) }];
    const names = namesBelow(input, unreadable).filter(isCompilable).sort();
    return names.map((name) => ({ input: join(input, name), output: outputOf(name) }));
  });
  keepInputs(jobs.map(({ input }) => input));
  const sources = new Map<string, string>();
  for (const { input, output } of jobs) {
    checkNotInput(output);
    if (sources.has(output))
      throw new UsageError(`${sources.get(output)} and ${input} would both be written to ${output}`);
    sources.set(output, input);
  }
  if (jobs.length + unreadable.length === 0) throw new UsageError('there are no files to compile');
  return jobs;
}

/** Gives the exit status. */
export async function compileMany(
  inputs: readonly string[],
  outputFolder: string,
  options: JobOptions,
  threads?: number,
): Promise<number> {
  const unreadable: Diagnostic[] = [];
  const jobs = listJobs(
    inputs,
    outputFolder,
    givesWgsl(options) ? '.wgsl' : options.asText ? '.spvasm' : '.spv',
    unreadable,
  );
  reportDiagnostics(unreadable);
  const start = performance.now();
  const queue: JobQueue = { jobs, options, next: new Int32Array(new SharedArrayBuffer(4)) };
  let [done, failed, status] = [0, 0, (unreadable.length > 0 ? EXIT.refused : EXIT.done) as number];

  const record = ({ job, diagnostics, fault }: JobOutcome): void => {
    if (diagnostics || fault) {
      showProgress('');
      if (fault) reportFault(fault, jobs[job].input);
      reportDiagnostics(diagnostics ?? []);
      status = Math.max(status, fault ? EXIT.internal : EXIT.refused);
      failed++;
    }
    showProgress(`compiling ${++done}/${jobs.length}`);
  };
  const work = async (): Promise<void> => {
    const worker = new Worker(realpathSync(process.argv[1]), {
      argv: ['worker', WORKER_MARK, ...process.argv.slice(2)],
      workerData: queue,
    });
    await once(worker.on('message', record), 'exit');
  };
  // Ctrl-C lets the files in hand finish, so that no temporary file stays. A second one ends the process.
  process.once('SIGINT', () => {
    Atomics.store(queue.next, 0, jobs.length);
    status = EXIT.interrupted;
  });
  await Promise.all(Array.from({ length: Math.min(threads ?? availableParallelism(), jobs.length) }, work));

  showProgress('');
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const left = done < jobs.length ? ` ${jobs.length - done} not started,` : '';
  process.stderr.write(`${done - failed} compiled, ${failed} failed,${left} in ${seconds} s\n`);
  return status;
}
