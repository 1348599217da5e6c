// WebGPU cannot interrupt a kernel, and an endless one holds the GPU, often with the screen. So a kernel with loops
// first runs with a limit on them, which grows from one short trial to the next. Stop takes effect between trials.
import { jobOf } from '../../src/api/compile.ts';
import { compileJob } from '../../src/api/pipeline.ts';
import { openDevice } from '../../src/runtime/browser.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import type { RunRequest } from '../messages.ts';
import { EDITED } from '../problems.ts';
import { compileOptionsOf, launch, workItemsOf } from './launch.ts';
import { OVERRUN, withGuardedLoops } from './loop-guard.ts';

/** For the first trial: the rounds of a loop in all work-items together, and in one. */
const FIRST_ROUNDS = { inAll: 2 ** 26, least: 16, most: 2 ** 14 };
const MOST_ROUNDS = 2 ** 31 - 1;
const MOST_GROWTH = 64;
/** Windows resets a GPU that has been busy for two seconds. A CPU that stands in for one may take longer. */
const LONGEST_MILLISECONDS = { gpu: 1000, cpu: 5000 };

interface Overrun {
  readonly line: number;
  /** How many times longer a trial may be. */
  readonly room: number;
}

async function trial(request: RunRequest, rounds: number): Promise<Overrun | undefined> {
  const device = await openDevice({ api: 'webgpu' });
  try {
    const job = jobOf(request.code, { ...compileOptionsOf(request), target: device.info.description });
    const { output: binary } = compileJob({ ...job, prepare: (module) => withGuardedLoops(module, rounds) });
    const program = await device.load({ binary }, { print: () => undefined });
    if (!program.variables.some(({ name }) => name === OVERRUN)) return undefined;
    const { milliseconds } = await launch(device, program, request);
    const [line] = await program.read(OVERRUN, Int32Array);
    const room = LONGEST_MILLISECONDS[device.info.kind === 'cpu' ? 'cpu' : 'gpu'] / milliseconds;
    return line === 0 ? undefined : { line, room };
  } finally {
    await device.dispose();
  }
}

/** Refuses a launch that would not end in good time. */
export async function checkThatLoopsEnd(request: RunRequest): Promise<void> {
  const { inAll, least, most } = FIRST_ROUNDS;
  for (let rounds = Math.max(least, Math.min(Math.floor(inAll / workItemsOf(request)), most)); ; ) {
    const overrun = await trial(request, rounds);
    if (!overrun) return;
    if (overrun.room < 2 || rounds === MOST_ROUNDS) {
      const message = `a loop has not ended after ${rounds.toLocaleString('en')} rounds, and more would hold the GPU for too long; if it is not endless, make the launch smaller or run it on the emulator`;
      refuse(message, { file: EDITED, line: Math.max(overrun.line, 0) });
    }
    rounds = Math.min(Math.floor(rounds * Math.min(overrun.room, MOST_GROWTH)), MOST_ROUNDS);
  }
}
