// CodeMirror, for the input and for listings.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, type ViewUpdate } from '@codemirror/view';
import type { Problem } from '../messages.ts';
import { highlighting, type Syntax } from './highlighting.ts';

export interface EditorEvents {
  /** Without it the editor is read-only. `isNew` says that nothing of the old text is left. */
  onEdit?(text: string, isNew: boolean): void;
  onLineChosen(line: number): void;
}

const SEVERITIES = { error: 'error', warning: 'warning', note: 'info', remark: 'info' } as const;
const MARKED = Decoration.line({ class: 'marked' });
const SYNTAX = new Compartment();

const setMarks = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? Decoration.none : old),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private syntax: Syntax = 'code';

  constructor(parent: HTMLElement, label: string, events: EditorEvents) {
    this.view = new EditorView({ parent });
    // Ctrl+Enter is the page's.
    const editing = [...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...searchKeymap];
    this.extensions = [
      lineNumbers(),
      marks,
      keymap.of(editing),
      events.onEdit ? [history(), keymap.of([...historyKeymap, indentWithTab])] : EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.updateListener.of((update) => report(update, events)),
    ];
  }

  get line(): number {
    return lineOf(this.view.state);
  }

  /** Another document, from its top and with nothing to undo. */
  open(text: string, syntax: Syntax): void {
    this.syntax = syntax;
    this.view.setState(
      EditorState.create({ doc: text, extensions: [this.extensions, SYNTAX.of(highlighting(syntax))] }),
    );
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  /** A new version of the same document, at the same place. */
  update(text: string): void {
    const { state, scrollDOM } = this.view;
    const { scrollTop: top, scrollLeft: left } = scrollDOM;
    this.view.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
    // CodeMirror follows the text that was at the top, which is gone, when it next measures.
    requestAnimationFrame(() => scrollDOM.scrollTo({ top, left }));
  }

  setSyntax(syntax: Syntax): void {
    if (syntax !== this.syntax) this.view.dispatch({ effects: SYNTAX.reconfigure(highlighting(syntax)) });
    this.syntax = syntax;
  }

  /** Underlines the word at each problem's place. */
  underline(problems: readonly Problem[]): void {
    const { state } = this.view;
    const placed = problems
      .filter(({ line }) => line)
      .map((problem) => {
        const place = this.offsetOf(problem);
        const from = place + Math.max(state.sliceDoc(place, state.doc.lineAt(place).to).search(/\S/), 0);
        const [word = ''] = /^([%@]?[\w.$]+|\S+)/.exec(state.sliceDoc(from, state.doc.lineAt(from).to)) ?? [];
        return { from, to: from + word.length, severity: SEVERITIES[problem.severity], message: problem.message };
      });
    this.view.dispatch(setDiagnostics(state, placed));
  }

  /** `lines` are in ascending order. */
  mark(lines: readonly number[], showsFirst = false): void {
    const { doc } = this.view.state;
    const starts = lines.filter((line) => line > 0 && line <= doc.lines).map((line) => doc.line(line).from);
    this.view.dispatch({ effects: setMarks.of(Decoration.set(starts.map((start) => MARKED.range(start)))) });
    if (!showsFirst || starts.length === 0) return;
    // Not `scrollIntoView`, which on a phone would take the whole page to the other pane.
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    const { top, bottom } = this.view.lineBlockAt(starts[0]);
    if (top < scrollTop || bottom > scrollTop + clientHeight) this.view.scrollDOM.scrollTop = top - clientHeight / 3;
  }

  reveal(problem: Problem): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(problem) }, scrollIntoView: true });
    this.view.focus();
  }

  /** clang counts columns in bytes. */
  private offsetOf({ line = 1, column = 1 }: Problem): number {
    const { doc } = this.view.state;
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    const inBytes = (): number => new TextDecoder().decode(new TextEncoder().encode(text).slice(0, column - 1)).length;
    return Math.min(from + (this.syntax === 'code' ? inBytes() : column - 1), to);
  }
}

function lineOf({ doc, selection }: EditorState): number {
  return doc.lineAt(selection.main.head).number;
}

function report({ state, startState, changes, docChanged, selectionSet }: ViewUpdate, events: EditorEvents): void {
  if (docChanged) {
    let kept = 0;
    changes.iterGaps((_old, _new, length) => {
      kept += length;
    });
    events.onEdit?.(state.doc.toString(), kept === 0 && startState.doc.length > 0);
  } else if (selectionSet) events.onLineChosen(lineOf(state));
}
