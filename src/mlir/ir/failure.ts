// Refusals inside this folder carry only an offset into the input. The entry points turn it into a place.

export interface Report {
  readonly severity: 'error' | 'note' | 'remark';
  readonly message: string;
  readonly offset: number;
}

export class Failure extends Error {
  readonly reports: Report[];

  constructor(reports: Report[]) {
    super(reports[0].message);
    this.reports = reports;
  }
}

export function fail(offset: number, message: string, ...further: Report[]): never {
  throw new Failure([{ severity: 'error', message, offset }, ...further]);
}

export function note(offset: number, message: string): Report {
  return { severity: 'note', message, offset };
}

/** Runs `work`, and gives what it reported. */
export function reportsOf(work: () => void): Report[] {
  try {
    work();
    return [];
  } catch (error) {
    if (error instanceof Failure) return error.reports;
    throw error;
  }
}
