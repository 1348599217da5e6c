// The keys that a browser gets wrong in an editor that draws only a part of its text. CodeMirror's own list would
// bring its parsers with it, which are 25 KB of the page's 700.
import * as commands from '@codemirror/commands';
import { closeSearchPanel, openSearchPanel } from '@codemirror/search';
import type { EditorView, KeyBinding } from '@codemirror/view';

/** Indents the selected lines by two spaces more, or less. */
function shiftLines(view: EditorView, isDeeper: boolean): boolean {
  const { doc, selection } = view.state;
  const [first, last] = [selection.main.from, selection.main.to].map((end) => doc.lineAt(end).number);
  const changes = view.state.changes(
    Array.from({ length: last - first + 1 }, (_, index) => {
      const { from, text } = doc.line(first + index);
      return isDeeper
        ? { from, insert: '  ' }
        : { from, to: from + text.length - text.replace(/^(\t| {1,2})/, '').length };
    }),
  );
  view.dispatch({ changes, selection: selection.map(changes, 1) });
  return true;
}

export const READING_KEYS: readonly KeyBinding[] = [
  { key: 'ArrowLeft', run: commands.cursorCharLeft, shift: commands.selectCharLeft },
  { key: 'ArrowRight', run: commands.cursorCharRight, shift: commands.selectCharRight },
  { key: 'ArrowUp', run: commands.cursorLineUp, shift: commands.selectLineUp },
  { key: 'ArrowDown', run: commands.cursorLineDown, shift: commands.selectLineDown },
  { key: 'PageUp', run: commands.cursorPageUp, shift: commands.selectPageUp },
  { key: 'PageDown', run: commands.cursorPageDown, shift: commands.selectPageDown },
  { key: 'Mod-Home', mac: 'Cmd-ArrowUp', run: commands.cursorDocStart, shift: commands.selectDocStart },
  { key: 'Mod-End', mac: 'Cmd-ArrowDown', run: commands.cursorDocEnd, shift: commands.selectDocEnd },
  { key: 'Mod-a', run: commands.selectAll },
  { key: 'Mod-f', run: openSearchPanel, scope: 'editor search-panel' },
  { key: 'Escape', run: closeSearchPanel, scope: 'editor search-panel' },
];

export const EDITING_KEYS: readonly KeyBinding[] = [
  { key: 'Enter', run: commands.insertNewlineKeepIndent, shift: commands.insertNewlineKeepIndent },
  { key: 'Mod-/', run: commands.toggleLineComment },
  { key: 'Tab', run: (view) => shiftLines(view, true), shift: (view) => shiftLines(view, false) },
  ...commands.historyKeymap,
];
