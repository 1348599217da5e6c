import type { Problem } from '../messages.ts';
import { button, html } from './dom.ts';

/** One that has a place is a button that goes there. */
export function problemItems(problems: readonly Problem[], reveal: (problem: Problem) => void): HTMLElement[] {
  return problems.map((problem) => {
    const { severity, line, column, message } = problem;
    const text = line ? button(`${line}:${column}: ${message}`, () => reveal(problem)) : html('p', {}, message);
    return html('li', { class: severity }, text);
  });
}
