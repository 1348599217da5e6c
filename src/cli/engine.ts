// V8's defaults suit a program that runs for minutes. A large input takes us about a second.
import { statSync } from 'node:fs';

/** Below this, loading `node:v8` costs more than it saves. */
const LARGE_BYTES = 200_000;

const FLAGS = [
  // The optimizer is what the main thread waits for, and deep inlining and peeled loops are most of its work.
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-loop-peeling',
  // The first functions live long, and V8 would then allocate the short-lived kernels as if they did too.
  '--no-allocation-site-pretenuring',
  // The young generation reaches its full size at once, so that what lives long is copied less often.
  '--semi-space-growth-factor=16',
];

/**
 * Threads leave the optimizer no core of its own, and each has its code optimized anew, so only the hottest is worth
 * it. After Node 20, V8 has a cheaper optimizer for the rest, and no such flag.
 */
const THREAD_FLAGS = process.versions.node.startsWith('20.') ? ['--interrupt-budget=1500000'] : [];

function isLarge(path: string): boolean {
  try {
    return statSync(path).size > LARGE_BYTES;
  } catch {
    // The command reports it.
    return false;
  }
}

/** Says whether it did. */
export async function tuneEngineFor(inputs: readonly string[], usesThreads: boolean): Promise<boolean> {
  if (!usesThreads && (inputs.length !== 1 || !isLarge(inputs[0]))) return false;
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of usesThreads ? [...FLAGS, ...THREAD_FLAGS] : FLAGS) setFlagsFromString(flag);
  return true;
}
