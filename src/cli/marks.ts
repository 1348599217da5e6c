/** The argument that tells a worker thread from a command. None can be typed, and `isMainThread` is slow to load. */
export const WORKER_MARK = '\0worker';

/** The environment variable that tells the child of `run/supervise.ts` from its parent. */
export const SUPERVISED_MARK = 'VOLUTE_SUPERVISED';
