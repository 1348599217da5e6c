// What an import such as `./tile.cl?TILE=16&FAST` asks for.
import { isCompilable } from '../cli/input-kind.ts';
import type { Defines } from '../source/defines.ts';

export interface KernelImport {
  readonly path: string;
  readonly defines: Defines;
  /** As the user wrote it, without the `?`. */
  readonly query: string;
}

/** Vite adds these while it serves. */
const VITE_MARKS = /^(import$|used$|[tv]=)/;
/** These ask Vite for the file itself. */
const VITE_FORMS = /^(raw|url|inline|no-inline)$/;

export function kernelImportOf(id: string): KernelImport | undefined {
  const [, path, all = ''] = /^([^?]*)(?:\?(.*))?$/s.exec(id) as RegExpExecArray;
  const parts = all.split('&').filter((part) => part && !VITE_MARKS.test(part));
  if (id.startsWith('\0') || !isCompilable(path) || parts.some((part) => VITE_FORMS.test(part))) return undefined;
  const query = parts.join('&');
  // In a macro, a plus is no space.
  const pairs = [...new URLSearchParams(query.replaceAll('+', '%2B'))];
  return { path, query, defines: Object.fromEntries(pairs.map(([name, value]) => [name, value || true])) };
}
