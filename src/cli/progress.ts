// One line on a terminal that says what is being done, and that goes when it is done.
import { isMainThread } from 'node:worker_threads';

/** An empty text takes the line away. */
export function showProgress(text: string): void {
  if (isMainThread && process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text.replace(/\p{Cc}/gu, ' ')}`);
}

export async function withProgress<T>(text: string, work: () => T | Promise<T>): Promise<T> {
  showProgress(`${text}…`);
  try {
    return await work();
  } finally {
    showProgress('');
  }
}
