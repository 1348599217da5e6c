// From the compiler's and the runtime's diagnostics to places in the editor.
import { type Diagnostic, VoluteError } from '../src/support/diagnostic.ts';
import type { Problem } from './messages.ts';

/** The editor's text in diagnostics, whatever its file is called. */
export const EDITED = 'input';
/** IR or SPIR-V that was made of it. */
export const DERIVED = 'module';

export function diagnosticsOf(error: unknown): readonly Diagnostic[] {
  return error instanceof VoluteError
    ? error.diagnostics
    : [{ severity: 'error', message: `internal error: ${error}` }];
}

export function problemOf(diagnostic: Diagnostic): Problem {
  const { severity, message, origin, function: fn } = diagnostic;
  const places = [diagnostic, origin].filter((place) => place?.line && place.file !== DERIVED);
  const inEditor = places.find((place) => place?.file?.replace(/^\.\//, '') === EDITED);
  if (inEditor) return { severity, message, line: inEditor.line, column: inEditor.column || 1 };
  const [elsewhere] = places;
  const place = elsewhere ? `${elsewhere.file?.replace(/.*\//, '')}:${elsewhere.line}` : fn && `in ${fn}`;
  return { severity, message: place ? `${place}: ${message}` : message };
}

export function problemsOf(error: unknown): Problem[] {
  return diagnosticsOf(error).map(problemOf);
}
