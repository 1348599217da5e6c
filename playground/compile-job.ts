// As the library's `compile`, for a job that may have been changed. That also leaves out of the page the readers and
// writers of full debug information.
import { settleDoubts } from '../src/api/doubts.ts';
import { compileJob, type Job } from '../src/api/pipeline.ts';
import { warningsOf } from '../src/api/problems.ts';
import type { Diagnostic } from '../src/support/diagnostic.ts';

export function compiled(job: Job): { binary: Uint8Array; warnings: readonly Diagnostic[] } {
  const { module, output: binary } = compileJob(job);
  if (module.doubts.length > 0) settleDoubts(module, job.environment, binary);
  return { binary, warnings: warningsOf(module) };
}
