// The promises that the runtime hands out for queued work.
import type { Driver } from './driver.ts';
import type { WaitOptions } from './types.ts';

/** Nobody need await a launch, so its rejection must not end the process. */
export function optional<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}

/** Rejects with the signal's reason when it aborts. The work itself goes on, since no API can stop it. */
export function untilAborted<T>(work: Promise<T>, { signal }: WaitOptions): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    work.finally(() => signal.removeEventListener('abort', abort)).then(resolve, reject);
    if (signal.aborted) abort();
  });
}

/** A device's waits. What a `print` callback throws fails the next of them, and leaves the device as it was. */
export class Waits {
  readonly #driver: Driver;
  readonly #thrown: unknown[] = [];
  readonly #checks: Promise<void>[] = [];
  /** Launches that share the driver's promise share ours too. */
  #newest: { readonly work: Promise<void>; readonly wait: Promise<void> } | undefined;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  guarded(print: (text: string) => void): (text: string) => void {
    return (text: string): void => {
      try {
        print(text);
      } catch (error) {
        this.#thrown.push(error);
      }
    };
  }

  /** The next wait lasts until the check is done, and fails if it does. */
  include(check: Promise<void>): void {
    this.#checks.push(check.catch((error) => void this.#thrown.push(error)));
    this.#newest = undefined;
  }

  finish(): Promise<void> {
    const work = this.#driver.finish();
    if (this.#newest?.work === work) return this.#newest.wait;
    const checked = this.#checks.length > 0 ? Promise.all([work, ...this.#checks.splice(0)]) : work;
    const wait = checked.then(() => {
      if (this.#newest?.work === work) this.#newest = undefined;
      if (this.#thrown.length > 0) throw this.#thrown.splice(0)[0];
    });
    this.#newest = { work, wait };
    return optional(wait);
  }
}
