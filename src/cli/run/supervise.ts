// A CPU driver runs kernels in the process itself, which a stray access then ends without a word. So the command runs in
// a child, and this process says what has happened to it.
import { type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { DeviceInfo } from '../../runtime/types.ts';
import { EXIT } from '../command.ts';
import { SUPERVISED_MARK } from '../marks.ts';
import { reportDiagnostics } from '../report.ts';

const ENDINGS: readonly string[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const CRASHES: readonly string[] = ['SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGABRT', 'SIGFPE', 'SIGTRAP'];

/** What the child tells of a launch on a CPU. */
interface Launched {
  readonly file: string;
  readonly kernel: string;
  readonly device: string;
}

/** Says whether this process is the child. If so, it will not outlive its parent. */
export function joinSupervisor(): boolean {
  if (!process.env[SUPERVISED_MARK] || !process.channel) return false;
  // An orderly exit would wait for the kernel.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel.unref();
  return true;
}

export async function announceLaunch(file: string, kernel: string, { api, kind, name }: DeviceInfo): Promise<void> {
  if (kind !== 'cpu' || api === 'emulator' || !process.env[SUPERVISED_MARK] || !process.connected) return;
  await new Promise((sent) => process.send?.({ file, kernel, device: name } satisfies Launched, sent));
}

/** A shell's `<(…)` names a descriptor, which the child must have too. */
function descriptorsFor(hasInput: boolean): StdioOptions {
  const stdio: (number | 'ignore' | 'pipe')[] = [hasInput ? 'pipe' : 0, 1, 2];
  for (const [, number] of process.argv.join(' ').matchAll(/\/(?:dev|proc\/self)\/fd\/(\d{1,3})\b/g))
    stdio[+number] ??= +number;
  return [...Array.from(stdio, (each) => each ?? 'ignore'), 'ipc'];
}

/** Runs this command again, and gives its exit status. `input` stands in for standard input. */
export async function supervise(variables: NodeJS.ProcessEnv = {}, input?: Uint8Array): Promise<number> {
  // The child would notice that it is alone only when its event loop is free, and not while a driver compiles.
  const passOn = (signal: NodeJS.Signals): unknown => child.kill(signal);
  for (const signal of ENDINGS) process.on(signal, passOn);
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, ...variables, [SUPERVISED_MARK]: '1' },
    stdio: descriptorsFor(input !== undefined),
  });
  let launched: Launched | undefined;
  child.on('message', (message: Launched) => {
    launched = message;
  });
  child.stdin?.end(input);
  const [status, signal]: (number | NodeJS.Signals)[] = await once(child, 'close');
  for (const ending of ENDINGS) process.off(ending, passOn);
  if (typeof signal !== 'string') return Number(status);
  if (ENDINGS.includes(signal)) process.kill(process.pid, signal);
  if (!CRASHES.includes(signal)) return 128 + constants.signals[signal];
  if (!launched) {
    reportDiagnostics([{ severity: 'error', file: 'volute', message: `the driver crashed (${signal})` }]);
    return EXIT.internal;
  }
  const { file, kernel, device } = launched;
  const cause = 'the kernel is the likely cause, as by an access out of bounds';
  reportDiagnostics([
    { severity: 'error', file, message: `${device} crashed (${signal}) while it ran kernel '${kernel}'; ${cause}` },
    { severity: 'note', file, message: "to find the bug, run it in the emulator with '--api emulator'" },
  ]);
  return EXIT.refused;
}
