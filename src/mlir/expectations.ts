// Compares diagnostics with comments such as `// expected-error @+1 {{substring}}`.
import type { Diagnostic } from '../support/diagnostic.ts';
import type { Chunk } from './input.ts';

interface Expectation {
  readonly severity: string;
  readonly text: string;
  readonly matches: (message: string) => boolean;
  /** Where the comment is. */
  readonly offset: number;
  /** In the file. Missing while `@below` has found no line. */
  line: number | undefined;
  isMet: boolean;
}

const COMMENT = /expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d+|above|below))? *\{\{(.*)\}\}\s*$/;

/** In the `-re` form, what is inside inner braces is a regular expression. */
function matcherOf(text: string, hasPatterns: boolean): Expectation['matches'] {
  if (!hasPatterns) return (message) => message.includes(text);
  const parts = text
    .split(/\{\{(.*?)\}\}/)
    .map((part, index) => (index % 2 ? `(?:${part})` : part.replace(/[^\w ]/g, '\\$&')));
  try {
    const pattern = new RegExp(parts.join(''));
    return (message) => pattern.test(message);
  } catch {
    return () => false;
  }
}

/** `@above` and `@below` mean the nearest line that has no expectation. */
function expectationsOf({ text, firstLine }: Chunk): Expectation[] {
  const all: Expectation[] = [];
  let waiting: Expectation[] = [];
  let lastPlainLine: number | undefined;
  let offset = 0;
  text.split('\n').forEach((content, index) => {
    const here = firstLine + index;
    const found = COMMENT.exec(content);
    if (found) {
      const [, severity, isPattern, where = '0', wanted] = found;
      const line = where === 'above' ? lastPlainLine : where === 'below' ? undefined : here + Number(where);
      all.push({
        severity,
        text: wanted,
        matches: matcherOf(wanted, Boolean(isPattern)),
        offset: offset + found.index,
        line,
        isMet: false,
      });
      if (where === 'below') waiting.push(all[all.length - 1]);
    } else {
      for (const expectation of waiting) expectation.line = here;
      waiting = [];
      lastPlainLine = here;
    }
    offset += content.length + 1;
  });
  return all;
}

/** An error for each diagnostic that no comment expects, and for each comment that no diagnostic meets. */
export function checkExpectations(chunk: Chunk, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const expectations = expectationsOf(chunk);
  const unexpected = diagnostics.filter(({ severity, line, message }) => {
    const fitting = expectations.filter(
      (expected) => expected.line === line && expected.severity === severity && expected.matches(message),
    );
    const met = fitting.find(({ isMet }) => !isMet) ?? fitting[0];
    if (met) met.isMet = true;
    return !met;
  });
  return [
    ...unexpected.map(
      (found): Diagnostic => ({
        ...found,
        severity: 'error',
        message: `unexpected ${found.severity}: ${found.message}`,
      }),
    ),
    ...expectations
      .filter(({ isMet }) => !isMet)
      .map(({ severity, text, offset }) =>
        chunk.diagnostic({ severity: 'error', message: `expected ${severity} "${text}" was not produced`, offset }),
      ),
  ];
}
