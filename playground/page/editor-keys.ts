// The keys that a browser gets wrong in an editor that draws only a part of its text. CodeMirror's own list would
// bring its parsers with it, which are 25 KB of the page's 700.
import * as commands from '@codemirror/commands';
import { searchKeymap } from '@codemirror/search';
import type { KeyBinding } from '@codemirror/view';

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
  ...searchKeymap,
];

export const EDITING_KEYS: readonly KeyBinding[] = [
  { key: 'Enter', run: commands.insertNewlineKeepIndent, shift: commands.insertNewlineKeepIndent },
  { key: 'Backspace', run: commands.deleteCharBackward, shift: commands.deleteCharBackward },
  { key: 'Delete', run: commands.deleteCharForward },
  { key: 'Mod-/', run: commands.toggleLineComment },
  commands.indentWithTab,
  ...commands.historyKeymap,
];
