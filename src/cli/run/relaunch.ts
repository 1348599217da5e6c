// Starts this process over with a library preloaded, for a driver that Node's own libraries would shut out.
import { spawnSync } from 'node:child_process';
import { NoDriverError } from '../../runtime/driver-error.ts';
import { EXIT } from '../command.ts';

/** Gives the new process's exit status, or nothing if preloading cannot help. `input` stands in for standard input. */
export function relaunchFor(error: unknown, input?: Uint8Array): number | undefined {
  const preload = error instanceof NoDriverError ? error.preload : undefined;
  const { LD_PRELOAD = '' } = process.env;
  if (!preload || LD_PRELOAD.includes(preload)) return undefined;
  const { status } = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, LD_PRELOAD: `${preload} ${LD_PRELOAD}`.trim() },
    stdio: [input ? 'pipe' : 'inherit', 'inherit', 'inherit'],
    input,
  });
  return status ?? EXIT.internal;
}
