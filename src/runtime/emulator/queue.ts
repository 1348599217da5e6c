// Runs a device's work in order, on the calling thread but never within the call.
import type { Timer } from '../driver.ts';

/** How long a launch may hold the event loop, unless one work-group takes longer. */
const SLICE_MILLISECONDS = 50;

export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #failure: unknown;
  #busy = 0;

  add<T>(job: () => T | Promise<T>): Promise<T> {
    const done = this.#last.then(job);
    this.#last = done.catch(() => undefined);
    return done;
  }

  /** The launch yields wherever it can pause. What it throws goes to the next `finish`. */
  addLaunch(launch: Iterable<void>): void {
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
        this.#failure ??= error;
      }
      this.#busy += performance.now() - start;
    });
  }

  finish(): Promise<void> {
    return this.add(() => {
      const failure = this.#failure;
      this.#failure = undefined;
      if (failure) throw failure;
    });
  }

  startTimer(): Timer {
    const before = this.add(() => this.#busy);
    return { stop: (): Promise<number> => this.add(async () => this.#busy - (await before)) };
  }
}
