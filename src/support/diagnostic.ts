// How every layer reports bad input. Any other exception that escapes is a fault of ours.

/** A place in a text file; line and column count from 1, and column 0 means unknown. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note' | 'remark';
  readonly message: string;
  /** The input's name. */
  readonly file?: string;
  /** For text input: the place, from 1, and the text of that line. */
  readonly line?: number;
  readonly column?: number;
  readonly sourceLine?: string;
  /** For binary input: the byte at which the fault lies. */
  readonly byteOffset?: number;
  /** The enclosing function's name, and the printed instruction. */
  readonly function?: string;
  readonly instruction?: string;
  /** The line of the front end's source, where the input has debug info. */
  readonly origin?: SourceLocation;
}

/** The input is refused; `diagnostics` says where and why. */
export class VoluteError extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)).join('\n'));
    this.name = 'VoluteError';
    this.diagnostics = diagnostics;
  }
}

export type Place = Omit<Diagnostic, 'severity' | 'message'>;

/** Refuses the input for one reason. */
export function refuse(message: string, place: Place = {}): never {
  throw new VoluteError([{ severity: 'error', message, ...place }]);
}

const EXCERPT_WIDTH = 160;

/** A long line is cut to a window around the caret. Tabs are kept so that the caret lines up. */
function excerpt(line: string, column: number): string[] {
  const start = line.length > EXCERPT_WIDTH ? Math.max(0, column - 1 - EXCERPT_WIDTH / 2) : 0;
  const lead = line.slice(start, Math.max(start, column - 1)).replace(/[^\t]/g, ' ');
  return [line.slice(start, start + EXCERPT_WIDTH), `${lead}^`];
}

function placeText({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part).join(':');
}

/** Control characters from the input must not reach a terminal as commands. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, '\ufffd');
}

/** The diagnostic as compilers print them; `paint` may colour the severity. */
export function formatDiagnostic(diagnostic: Diagnostic, paint: (severity: string) => string = String): string {
  const { severity, message, sourceLine, column, byteOffset, origin, instruction } = diagnostic;
  const place = placeText(diagnostic);
  const lines: string[] = [];
  if (sourceLine !== undefined) lines.push(...excerpt(sourceLine, column ?? 1));
  else {
    if (diagnostic.function !== undefined) lines.push(`  in function ${diagnostic.function}`);
    if (instruction !== undefined) lines.push(`  ${instruction}`);
    if (byteOffset !== undefined) lines.push(`  at byte ${byteOffset}`);
  }
  if (origin) lines.push(`  from ${placeText(origin)}`);
  const rest = printable([message, ...lines].join('\n'));
  return `${place && `${printable(place)}: `}${paint(severity)}: ${rest}`;
}
