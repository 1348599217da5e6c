/** The argument that tells a worker thread from a command. None can be typed, and `isMainThread` is slow to load. */
export const WORKER_MARK = '\0worker';
