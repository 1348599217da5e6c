#!/usr/bin/env node
// The `volute` executable. It runs the bundled command line from V8's cached bytecode, since parsing the bundle takes
// several times as long as compiling a small kernel. The first run of each command leaves its cache beside the bundle.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as commandLine from './main.ts';
import { WORKER_MARK } from './worker-mark.ts';

/** From the build, which keeps the bundle ASCII. The name holds a hash of the bundle, so no cache outlives its code. */
declare const BUNDLE_NAME: string;

const isMainThread = process.argv[3] !== WORKER_MARK;
const bundle = join(__dirname, BUNDLE_NAME);
const command = /^[a-z]{2,8}$/.exec(process.argv[2])?.[0] ?? 'other';
const cache = `${bundle}.${command}.${process.arch}-${process.versions.v8}.cache`;

/** Where there is no cache, or none can be written, the command only starts more slowly. */
function ifPossible<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const cachedData = ifPossible(() => readFileSync(cache));
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
const isCached = script.cachedDataRejected === false;
if (!isCached && isMainThread) {
  process.once('exit', () =>
    ifPossible(() => {
      const partial = `${cache}.${process.pid}.cache`;
      writeFileSync(partial, script.createCachedData());
      renameSync(partial, cache);
    }),
  );
}

const { main, serveJobs }: typeof commandLine = script.runInThisContext()(require);
// Bytecode that is made under other V8 flags would not be taken by the next run.
if (isMainThread) main({ mayTuneEngine: isCached });
else serveJobs();
