/// <reference lib="esnext.disposable" preserve="true" />
import { refuse } from '../support/diagnostic.ts';

/** Frees a driver's object. It must not refer to the resource, which would then never be collected. */
type Release = () => void;

/** @internal What one device has made and not yet freed. */
export class Holdings {
  readonly #live = new Set<Release>();
  readonly #dropped = new FinalizationRegistry<Release>((release) => this.free(release));

  add(resource: Resource, release: Release): void {
    this.#live.add(release);
    this.#dropped.register(resource, release);
  }

  has(release: Release): boolean {
    return this.#live.has(release);
  }

  free(release: Release): void {
    if (this.#live.delete(release)) release();
  }

  freeAll(): void {
    for (const release of this.#live) this.free(release);
  }
}

/** Something that a device holds until it is disposed or garbage-collected, or the device is disposed. */
export abstract class Resource {
  /** @internal */
  readonly holdings: Holdings;
  /** A view owns nothing: it has the resource that it keeps alive, until it is disposed. */
  #owns: Release | Resource | undefined;

  /** @internal */
  constructor(holdings: Holdings, owns: Release | Resource) {
    this.holdings = holdings;
    this.#owns = owns;
    if (!(owns instanceof Resource)) holdings.add(this, owns);
  }

  get disposed(): boolean {
    return this.#owns instanceof Resource ? this.#owns.disposed : !this.#owns || !this.holdings.has(this.#owns);
  }

  /** Frees it once the work already queued is done. A second call does nothing. */
  dispose(): void {
    if (typeof this.#owns === 'function') this.holdings.free(this.#owns);
    this.#owns = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal What a view of this one is to keep alive. */
  protected get owner(): Resource {
    return this.#owns instanceof Resource ? this.#owns : this;
  }

  protected requireLive(noun: string): void {
    if (this.disposed) refuse(`the ${noun} has been disposed`);
  }
}
