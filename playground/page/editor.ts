// CodeMirror, for the input and for listings.
import { history } from '@codemirror/commands';
import { Compartment, EditorState, type Extension, type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, type ViewUpdate } from '@codemirror/view';
import type { Problem } from '../messages.ts';
import { EDITING_KEYS, READING_KEYS } from './editor-keys.ts';
import { HIGHLIGHTERS, type Syntax } from './highlighting.ts';

export interface EditorEvents {
  /** Without it the editor is read-only. `isNew` says that nothing of the old text is left. */
  onEdit?(text: string, isNew: boolean): void;
  onLineChosen(line: number): void;
}

/** Decorations that are set all at once, and then move with the text. */
class Layer {
  private readonly effect = StateEffect.define<DecorationSet>();
  readonly field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((each) => each.is(this.effect))?.value ?? old.map(changes),
    provide: (field) => EditorView.outerDecorations.from(field),
  });

  set(view: EditorView, ranges: readonly Range<Decoration>[]): void {
    view.dispatch({ effects: this.effect.of(Decoration.set([...ranges], true)) });
  }
}

const [MARKS, UNDERLINES] = [new Layer(), new Layer()];
const MARKED = Decoration.line({ class: 'marked' });
const SYNTAX = new Compartment();

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private syntax: Syntax = 'code';

  constructor(parent: HTMLElement, label: string, events: EditorEvents) {
    this.view = new EditorView({ parent });
    this.extensions = [
      lineNumbers(),
      MARKS.field,
      UNDERLINES.field,
      keymap.of(READING_KEYS),
      events.onEdit ? [history(), keymap.of(EDITING_KEYS)] : EditorState.readOnly.of(true),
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
      EditorState.create({ doc: text, extensions: [this.extensions, SYNTAX.of(HIGHLIGHTERS[syntax])] }),
    );
    this.view.scrollDOM.scrollTo(0, 0);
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
    if (syntax !== this.syntax) this.view.dispatch({ effects: SYNTAX.reconfigure(HIGHLIGHTERS[syntax]) });
    this.syntax = syntax;
  }

  /** Underlines the word at each problem's place, or the last before it where the line ends there. */
  underline(problems: readonly Problem[]): void {
    const ranges = problems.flatMap((problem) => {
      const place = this.offsetOf(problem);
      const { from, text } = this.view.state.doc.lineAt(place);
      const words = problem.line ? [...text.matchAll(/[%@]?[\w.$]+|[-+*/<>=!&|^]+|\S/g)] : [];
      const word = words.find(({ 0: { length }, index }) => from + index + length > place) ?? words.at(-1);
      const mark = Decoration.mark({ class: `underlined ${problem.severity}`, attributes: { title: problem.message } });
      return word ? mark.range(from + word.index, from + word.index + word[0].length) : [];
    });
    UNDERLINES.set(this.view, ranges);
  }

  /** `lines` are in ascending order. */
  mark(lines: readonly number[], showsFirst = false): void {
    const { doc } = this.view.state;
    const ranges = lines
      .filter((line) => line > 0 && line <= doc.lines)
      .map((line) => MARKED.range(doc.line(line).from));
    MARKS.set(this.view, ranges);
    if (!showsFirst || ranges.length === 0) return;
    // Not `scrollIntoView`, which on a phone would take the whole page to the other pane.
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    const { top, bottom } = this.view.lineBlockAt(ranges[0].from);
    if (top < scrollTop || bottom > scrollTop + clientHeight) this.view.scrollDOM.scrollTop = top - clientHeight / 3;
  }

  reveal(problem: Problem): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(problem) }, scrollIntoView: true });
    this.view.focus();
  }

  /** clang counts columns in bytes. */
  private offsetOf({ line, column = 1 }: Problem): number {
    const { doc } = this.view.state;
    const { from, to, text } = doc.line(Math.min(line || 1, doc.lines));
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
