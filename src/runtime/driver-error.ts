import { VoluteError } from '../support/diagnostic.ts';

/** An API has no device. */
export class NoDriverError extends VoluteError {
  /** A library that an installed driver needs loaded before Node starts. */
  readonly preload: string | undefined;

  constructor(messages: readonly string[], preload?: string) {
    super(messages.map((message) => ({ severity: 'error', message })));
    this.preload = preload;
  }
}

export function combineFailures(failures: readonly VoluteError[]): NoDriverError {
  const messages = failures.flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message));
  return new NoDriverError(
    [...new Set(messages)],
    failures.find((failure) => failure instanceof NoDriverError)?.preload,
  );
}
