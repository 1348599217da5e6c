#!/usr/bin/env node
// The `volute` executable. It runs the bundled command line from V8's cached bytecode, since parsing the bundle takes
// several times as long as compiling a small kernel. The first runs of each command leave that in the user's cache.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readCache, writeCache } from '../runtime/user-cache.ts';
import type * as commandLine from './main.ts';
import { SUPERVISED_MARK, WORKER_MARK } from './marks.ts';

/** From the build, which keeps the bundle ASCII. The name holds a hash of the bundle, so no cache outlives its code. */
declare const BUNDLE_NAME: string;

/** A cache holds only the functions that have run, and one input uses few of those that the next will. */
const LEARNING_RUNS = 4;

const bundle = join(__dirname, BUNDLE_NAME);
const [name = '', ...args] = process.argv.slice(2);
const isMainThread = args[0] !== WORKER_MARK;
const command = /^[a-z]{2,8}$/.test(name) ? name : 'other';
// One back end has no use for the other's code.
const use = args.some((argument) => argument.includes('vulkan')) ? `${command}-vulkan` : command;
// A supervisor ends last, and would replace its child's bytecode by its own.
const role = process.env[SUPERVISED_MARK] ? '-child' : '';
const cache = `${BUNDLE_NAME}.${use}${role}.${process.arch}-${process.versions.v8}`;

/** The bytecode, and in a last byte the number of runs that have added to it. */
const stored = readCache(cache);
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData: stored?.subarray(0, -1) });
const isCached = script.cachedDataRejected === false;
const runs = (isCached && stored?.at(-1)) || 0;

function saveCache(): void {
  writeCache(cache, Buffer.concat([script.createCachedData(), Uint8Array.of(runs + 1)]));
}

const { main, serveJobs }: typeof commandLine = script.runInThisContext()(
  require,
  __filename,
  (name: string) => import(name),
);
const launch = { mayTuneEngine: isCached, hasTunedEngine: false };
// The next run would not take bytecode that is saved under other V8 flags. Workers start with theirs already set.
if (runs < LEARNING_RUNS) process.once('exit', () => launch.hasTunedEngine || saveCache());
if (isMainThread) main(launch);
else serveJobs();
