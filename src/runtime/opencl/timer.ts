import type { Timer } from '../driver.ts';
import type { Handle } from '../native.ts';
import { check, cl } from './api.ts';
import type { Queue } from './queue.ts';

const PROFILING_START = 0x1282;
const PROFILING_END = 0x1283;

function timestamp(event: Handle, which: number): bigint {
  const nanoseconds = new BigUint64Array(1);
  check(cl.clGetEventProfilingInfo(event, which, 8, nanoseconds, null), 'read timestamps');
  return nanoseconds[0];
}

function nanosecondsOf(event: Handle): number {
  return Number(timestamp(event, PROFILING_END) - timestamp(event, PROFILING_START));
}

export function startTimer(queue: Queue): Timer {
  const events: Handle[] = [];
  queue.timedEvents.add(events);
  return {
    async stop(): Promise<number> {
      queue.timedEvents.delete(events);
      try {
        await queue.done();
        return events.reduce((sum, event) => sum + nanosecondsOf(event), 0) / 1e6;
      } finally {
        for (const event of events) cl.clReleaseEvent(event);
      }
    },
  };
}
