// The examples, and the user's own documents, which the browser keeps. No document ever replaces another.
import { EXAMPLES } from '../examples.ts';
import { type Work, workFrom } from '../work.ts';

const CURRENT = 'volute:current';
const DRAFT = 'volute:draft:';
/** A site gets about five million characters of storage in all. */
const LONGEST_KEPT = 500_000;

/** A browser may refuse storage, or have none left. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function stored(storage: () => Storage, key: string): Work | undefined {
  const data = attempt(() => JSON.parse(storage().getItem(key) ?? ''));
  return data && workFrom(data);
}

function newId(): string {
  return DRAFT + Date.now().toString(36) + Math.random().toString(36).slice(2);
}

export class Shelf {
  /** Oldest first. */
  readonly drafts = new Map<string, Work>();
  /** The key of the open document, in `EXAMPLES` or in `drafts`. */
  id = '';
  /** The text that this tab has last seen in storage, by draft. */
  private readonly seen = new Map<string, string>();

  constructor() {
    for (const key of attempt(() => Object.keys(localStorage).sort()) ?? []) {
      const draft = key.startsWith(DRAFT) && stored(() => localStorage, key);
      if (!draft) continue;
      this.drafts.set(key, draft);
      this.seen.set(key, draft.text);
    }
  }

  /** What this tab had open, or else what any had last. */
  get last(): Work | undefined {
    return stored(() => sessionStorage, CURRENT) ?? stored(() => localStorage, CURRENT);
  }

  find(text: string): [id: string, work: Work] | undefined {
    return [...Object.entries(EXAMPLES), ...this.drafts].find(([, each]) => each.text === text);
  }

  /** Leaves the open document on the shelf. Text that is there already is not added again. */
  turnTo({ text }: Work): void {
    if (this.drafts.get(this.id)?.text.trim() === '') this.discard();
    this.id = this.find(text)?.[0] ?? newId();
  }

  /** Says whether the work will outlast a reload. */
  keep(work: Work): boolean {
    const isExample = EXAMPLES[this.id]?.text === work.text;
    const isEditedElsewhere = stored(() => localStorage, this.id)?.text !== this.seen.get(this.id);
    if (!isExample && (this.id in EXAMPLES || isEditedElsewhere)) this.id = newId();
    if (!isExample) this.drafts.set(this.id, work);
    const write = (): true => {
      const json = JSON.stringify(work);
      if (!isExample) {
        localStorage.setItem(this.id, json);
        this.seen.set(this.id, work.text);
      }
      for (const storage of [sessionStorage, localStorage]) storage.setItem(CURRENT, json);
      return true;
    };
    return (work.text.length <= LONGEST_KEPT && attempt(write)) || isExample;
  }

  discard(): void {
    this.drafts.delete(this.id);
    attempt(() => localStorage.removeItem(this.id));
  }
}
