/// <reference lib="esnext.disposable" preserve="true" />
import { refuse } from '../support/diagnostic.ts';

/** Something that a device holds until it, or the device, is disposed. */
export abstract class Resource {
  readonly #owned: Set<Resource>;
  readonly #release: () => void;

  /** @internal `owned` is the device's set of live resources. */
  constructor(owned: Set<Resource>, release: () => void) {
    this.#owned = owned.add(this);
    this.#release = release;
  }

  get disposed(): boolean {
    return !this.#owned.has(this);
  }

  /** Frees it once the work already queued is done. A second call does nothing. */
  dispose(): void {
    if (this.#owned.delete(this)) this.#release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  protected requireLive(noun: string): void {
    if (this.disposed) refuse(`the ${noun} has been disposed`);
  }
}
