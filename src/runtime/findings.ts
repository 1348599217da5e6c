// What the emulator finds wrong with a kernel.
import { type Diagnostic, VoluteError } from '../support/diagnostic.ts';

/** Each has as many ids as the launch has dimensions. */
export interface WorkItem {
  readonly global: readonly number[];
  readonly local: readonly number[];
  readonly group: readonly number[];
}

/** In the source if the module has debug lines, else in its IR text; for a binary without them, only the function. */
export type SourcePlace = Pick<Diagnostic, 'file' | 'line' | 'column' | 'sourceLine' | 'function'>;

export interface FindingPlace extends SourcePlace {
  readonly workItem: WorkItem;
  /** For each place but the first: what happens there. */
  readonly note?: string;
}

export interface Finding {
  readonly kind:
    | 'out-of-bounds'
    | 'null-pointer'
    | 'misaligned'
    | 'constant-write'
    | 'race'
    | 'divergence'
    | 'uninitialized'
    | 'trap'
    | 'assertion'
    | 'division-by-zero'
    | 'step-limit'
    | 'stack-overflow';
  readonly message: string;
  readonly kernel: string;
  /** The variable or argument, and the index of the element, where the finding is about one. */
  readonly variable?: string;
  readonly index?: number;
  /** Where it was found. A race also has the other access, and a divergence the other wait. */
  readonly places: readonly FindingPlace[];
}

function diagnosticsOf({ message, places }: Finding): Diagnostic[] {
  return places.map(({ workItem: _, note, ...place }) => ({
    severity: note ? 'note' : 'error',
    message: note ?? message,
    ...place,
  }));
}

/** A launch on the emulator has findings. */
export class FindingsError extends VoluteError {
  readonly findings: readonly Finding[];

  /** @internal */
  constructor(findings: readonly Finding[]) {
    super(findings.flatMap(diagnosticsOf));
    this.findings = findings;
  }
}
