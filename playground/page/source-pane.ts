// The left of the page: the editor, its language, and what is wrong with its text.
import { detectLanguage, isSource, LANGUAGES } from '../languages.ts';
import type { Problem } from '../messages.ts';
import { fileNameOf, languageOf, type Work } from '../work.ts';
import { byId, options } from './dom.ts';
import { Editor, type EditorEvents } from './editor.ts';
import type { Syntax } from './highlighting.ts';
import { problemItems } from './problem-list.ts';

function syntaxOf(work: Work): Syntax {
  return isSource(languageOf(work)) ? 'code' : 'assembly';
}

export class SourcePane {
  readonly editor: Editor;
  private readonly language = byId<HTMLSelectElement>('language');
  private problems: readonly Problem[] = [];
  private findings: readonly Problem[] = [];

  constructor(events: EditorEvents, change: (changes: Partial<Work>) => void) {
    this.editor = new Editor(byId('input'), 'Input', events);
    const labels = Object.entries(LANGUAGES).map(([name, { label }]) => [name, label] as const);
    this.language.append(...options([['auto', ''], ...labels]));
    this.language.onchange = (): void => change({ language: this.language.value as Work['language'] });
  }

  open(work: Work): void {
    this.editor.open(work.text, syntaxOf(work));
    this.findings = [];
    this.showProblems([]);
  }

  render(work: Work): void {
    byId('name').textContent = fileNameOf(work);
    this.language.options[0].text = `${LANGUAGES[detectLanguage(work.text, work.file)].label} (detected)`;
    this.language.value = work.language;
    this.editor.setSyntax(syntaxOf(work));
  }

  showProblems(problems: readonly Problem[]): void {
    this.problems = problems;
    byId('problems').replaceChildren(...problemItems(problems, (problem) => this.editor.reveal(problem)));
    this.showFindings(this.findings);
  }

  /** Those of a run, which lists them itself. */
  showFindings(findings: readonly Problem[]): void {
    this.findings = findings;
    this.editor.underline([...this.problems, ...findings]);
  }

  /** Their places are those of the text that ran. The underlines go with the next compilation. */
  forgetFindings(): void {
    this.findings = [];
  }
}
