// Starts this process over with a library preloaded, for a driver that Node's own libraries would shut out.
import { NoDriverError } from '../../runtime/driver-error.ts';
import { supervise } from './supervise.ts';

/** Gives the new process's exit status, or nothing if preloading cannot help. `input` stands in for standard input. */
export function relaunchFor(error: unknown, input?: Uint8Array): Promise<number> | undefined {
  const preload = error instanceof NoDriverError ? error.preload : undefined;
  const { LD_PRELOAD = '' } = process.env;
  if (!preload || LD_PRELOAD.includes(preload)) return undefined;
  return supervise({ LD_PRELOAD: `${preload} ${LD_PRELOAD}`.trim() }, input);
}
