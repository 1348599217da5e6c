// `volute compile --watch`: one process that stays warm, and compiles again whenever a file that it read changes.
import { statSync, unwatchFile, watchFile } from 'node:fs';
import { VoluteError } from '../support/diagnostic.ts';
import { type Job, type JobOptions, runJob } from './compile-job.ts';
import { reportDiagnostics } from './report.ts';

/** Polling also sees a file that an editor replaces, that is missing for now, or that is on a network or behind a link. */
const POLL_MILLISECONDS = 50;

function changedSince(path: string, time: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= time;
}

/** Settles at the first change to any of the files, also if that was while they were being compiled. */
async function nextChange(paths: readonly string[], since: number): Promise<void> {
  await new Promise<void>((settle) => {
    for (const path of paths) {
      watchFile(path, { interval: POLL_MILLISECONDS }, (now, before) => now.ctimeMs !== before.ctimeMs && settle());
    }
    // A watcher takes its first look a little later.
    setTimeout(() => paths.some((path) => changedSince(path, since)) && settle(), POLL_MILLISECONDS);
  });
  for (const path of paths) unwatchFile(path);
}

/** Goes on until the process is ended. An error leaves the last good output as it is. */
export async function watch(job: Job, options: JobOptions): Promise<never> {
  let watched: readonly string[] = [job.input];
  for (;;) {
    const started = Date.now();
    let outcome: string;
    try {
      watched = await runJob(job, options);
      outcome = `wrote ${job.output} in ${Date.now() - started} ms`;
    } catch (error) {
      if (!(error instanceof VoluteError)) throw error;
      reportDiagnostics(error.diagnostics);
      watched = [...new Set([...watched, ...error.diagnostics.flatMap(({ file }) => file ?? [])])];
      outcome = `${job.output} is as it was`;
    }
    process.stderr.write(`${outcome}; waiting for changes\n`);
    await nextChange(watched, started);
  }
}
