import colors from 'picocolors';
import { type Diagnostic, formatDiagnostic } from '../support/diagnostic.ts';

export type Palette = ReturnType<typeof colors.createColors>;

/** Colours for a stream: on for a terminal, unless `NO_COLOR` is set. */
export function paletteFor(stream: NodeJS.WriteStream): Palette {
  return colors.createColors(stream.isTTY === true && stream.hasColors());
}

export function reportDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const { red, yellow, bold } = paletteFor(process.stderr);
  const paint = (severity: string): string => bold(severity === 'error' ? red(severity) : yellow(severity));
  for (const diagnostic of diagnostics) process.stderr.write(`${formatDiagnostic(diagnostic, paint)}\n`);
}

/** For an exception that no input should cause. */
export function reportFault(stack: string | undefined, file = 'volute'): void {
  process.stderr.write(`${file}: internal error; please report it with the input\n${stack}\n`);
}
