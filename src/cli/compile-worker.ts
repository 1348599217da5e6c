// A thread of `volute compile --out-dir`: answers each job with its outcome.
import { dirname } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { VoluteError } from '../support/diagnostic.ts';
import { type Job, type JobOutcome, runJob } from './compile-job.ts';
import { makeFolder } from './files.ts';

async function outcomeOf(job: Job): Promise<JobOutcome> {
  try {
    makeFolder(dirname(job.output));
    await runJob(job, workerData);
    return {};
  } catch (error) {
    return error instanceof VoluteError ? { diagnostics: error.diagnostics } : { fault: (error as Error).stack };
  }
}

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await outcomeOf(job)));
