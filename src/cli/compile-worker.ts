// A thread of `volute compile --out-dir`: takes jobs until there are none, and posts the outcome of each.
import { dirname } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { VoluteError } from '../support/diagnostic.ts';
import { type JobOutcome, type JobQueue, runJob } from './compile-job.ts';
import { makeFolder } from './files.ts';

const madeFolders = new Set<string>();

async function outcomeOf(job: number, { jobs, options }: JobQueue): Promise<JobOutcome> {
  try {
    const folder = dirname(jobs[job].output);
    if (!madeFolders.has(folder)) makeFolder(folder);
    madeFolders.add(folder);
    await runJob(jobs[job], options);
    return { job };
  } catch (error) {
    return error instanceof VoluteError
      ? { job, diagnostics: error.diagnostics }
      : { job, fault: (error as Error).stack };
  }
}

export async function takeJobs(): Promise<void> {
  const queue: JobQueue = workerData;
  for (let job = Atomics.add(queue.next, 0, 1); job < queue.jobs.length; job = Atomics.add(queue.next, 0, 1)) {
    parentPort?.postMessage(await outcomeOf(job, queue));
  }
}
