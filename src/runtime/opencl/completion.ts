// Waits for a queue by asking. OpenCL's own waits have no time limit, and while a worker thread is in one, as behind
// an endless kernel, the process cannot exit.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import { type Handle, koffi } from '../native.ts';
import { check, cl } from './api.ts';

const EXECUTION_STATUS = 0x11d3;
const COMPLETE = 0;
/** For this long it asks at each turn of the event loop, since a timer takes a millisecond at least. */
const EAGER_MS = 2;
/** After that, a pause is this share of the wait so far, up to the longest. */
const PAUSE_SHARE = 1 / 32;
const LONGEST_PAUSE_MS = 20;
const ACTION = 'finish the work';

let waits = 0;

/** Intel's driver waits for its queues when it is unloaded. A handler that is added now runs first, and ends it all. */
function skipUnloading(): void {
  if (waits === 0) return;
  try {
    const library = koffi.load(null);
    library.func('int fflush(void *)')(null);
    library.func('int on_exit(void *, void *)')(library.symbol('_exit'), null);
  } catch {
    // Only glibc has on_exit.
  }
}

if (isMainThread) process.on('exit', skipUnloading);

/** Settles when the commands queued so far are done. */
export async function completionOf(queue: Handle): Promise<void> {
  const marker = new BigUint64Array(1);
  const status = new Int32Array(1);
  const start = performance.now();
  check(cl.clEnqueueMarkerWithWaitList(queue, 0, null, marker), ACTION);
  waits++;
  try {
    check(cl.clFlush(queue), ACTION);
    do {
      const waited = performance.now() - start;
      await (waited < EAGER_MS ? setImmediate() : setTimeout(Math.min(waited * PAUSE_SHARE, LONGEST_PAUSE_MS)));
      check(cl.clGetEventInfo(marker[0], EXECUTION_STATUS, status.byteLength, status, null), ACTION);
    } while (status[0] > COMPLETE);
    check(status[0], ACTION);
    // It returns at once, but only a real wait makes the results visible.
    check(cl.clWaitForEvents(1, marker), ACTION);
  } finally {
    waits--;
    cl.clReleaseEvent(marker[0]);
  }
}
