// CodeMirror, with one small highlighter for LLVM IR, SPIR-V text and MLIR.
import { StreamLanguage, type StringStream } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension } from '@codemirror/state';
import { basicSetup, EditorView } from 'codemirror';
import type { Diagnostic } from '../src/index.ts';

const TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^(;|\/\/).*/, 'comment'],
  [/^"(\\.|[^"])*"?/, 'string'],
  [/^[%^][\w.$-]*/, null],
  [/^[@!#][\w.$-]*/, 'labelName'],
  [/^-?\d[\w.+-]*/, 'number'],
  [/^([ifu]\d+|ptr|void|half|float|double|label|vector)\b/, 'typeName'],
  [/^[\w.]+/, 'keyword'],
];

function token(stream: StringStream): string | null {
  const match = TOKENS.find(([pattern]) => stream.match(pattern));
  if (!match) stream.next();
  return match?.[1] ?? null;
}

export class Editor {
  private readonly view: EditorView;
  private isReplacing = false;

  /** Without `onEdit` it is read-only. */
  constructor(parent: HTMLElement, label: string, onEdit?: (text: string) => void) {
    const behaviour: Extension = onEdit
      ? [
          lintGutter(),
          EditorView.updateListener.of(({ docChanged, state }) => {
            if (docChanged && !this.isReplacing) onEdit(state.doc.toString());
          }),
        ]
      : EditorState.readOnly.of(true);
    const extensions = [
      basicSetup,
      StreamLanguage.define({ token }),
      behaviour,
      EditorView.contentAttributes.of({ 'aria-label': label }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  show(text: string): void {
    if (text === this.view.state.doc.toString()) return;
    this.isReplacing = true;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.isReplacing = false;
  }

  /** Underlines the word at each diagnostic's place. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics
      .filter(({ line }) => line)
      .map((diagnostic) => {
        const from = this.offsetOf(diagnostic);
        const word = /^[^\s,()]*/.exec(state.sliceDoc(from, state.doc.lineAt(from).to))?.[0] ?? '';
        return { from, to: from + word.length, severity: 'error' as const, message: diagnostic.message };
      });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  reveal(diagnostic: Diagnostic): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(diagnostic) }, scrollIntoView: true });
    this.view.focus();
  }

  private offsetOf({ line = 1, column = 1 }: Diagnostic): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  }
}
