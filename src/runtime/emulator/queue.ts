// Runs a device's work in order, on the calling thread but never within the call.
import type { Timer } from '../driver.ts';

/** How long a launch may hold the event loop, unless one work-group takes longer. */
const SLICE_MILLISECONDS = 50;

/** A promise that knows whether anybody has asked for its result. */
class Watched extends Promise<undefined> {
  isHeard = false;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A = undefined, B = never>(
    fulfilled?: ((value: undefined) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isHeard = true;
    return super.then(fulfilled, rejected);
  }
}

interface Outcome {
  error?: unknown;
  promise?: Watched;
}

export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #busy = 0;
  /** From `addLaunch` to `outcome`. The waits in between are the launch's own. */
  #open: Outcome | undefined;
  /** The first launch that has failed with nobody to hear of it. */
  #unheard: Outcome | undefined;

  add<T>(job: () => T | Promise<T>): Promise<T> {
    const done = this.#last.then(job);
    this.#last = done.catch(() => undefined);
    return done;
  }

  /** Nobody need await a launch, and its findings must not be lost: they then fail the next wait. */
  addWait(job?: () => void): Promise<void> {
    const isOwn = this.#open !== undefined;
    return this.add(() => {
      job?.();
      if (isOwn) return;
      const unheard = this.#unheard;
      this.#unheard = undefined;
      if (unheard && !unheard.promise?.isHeard) throw unheard.error;
    });
  }

  /** The launch yields wherever it can pause. */
  addLaunch(launch: Iterable<void>): void {
    const outcome: Outcome = {};
    this.#open = outcome;
    void this.add(async () => {
      let start = performance.now();
      try {
        for (const _ of launch) {
          if (performance.now() - start < SLICE_MILLISECONDS) continue;
          this.#busy += performance.now() - start;
          await new Promise((resume) => setTimeout(resume));
          start = performance.now();
        }
      } catch (error) {
        outcome.error = error;
        if (!this.#unheard || this.#unheard.promise?.isHeard) this.#unheard = outcome;
      }
      this.#busy += performance.now() - start;
    });
  }

  /** See `DriverKernel.outcome`. */
  outcome(done: Promise<void>): Promise<void> {
    const outcome = this.#open;
    this.#open = undefined;
    if (!outcome) return done;
    const promise = new Watched((resolve, reject) => {
      done.then(() => (outcome.error ? reject(outcome.error) : resolve(undefined)), reject);
    });
    promise.catch(() => undefined);
    promise.isHeard = false;
    outcome.promise = promise;
    return promise;
  }

  startTimer(): Timer {
    const before = this.add(() => this.#busy);
    return { stop: (): Promise<number> => this.add(async () => this.#busy - (await before)) };
  }
}
