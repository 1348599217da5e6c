// Asks the worker for the latest state of the work, and drops every answer but the one to that.
import type { Compiled } from '../messages.ts';
import { BLANK, type Request, type Work } from '../work.ts';
import { notify, showProgress } from './notices.ts';
import { Remote } from './remote.ts';

/** Milliseconds. A run of clang cannot be interrupted, so none starts between two keystrokes. */
const TYPING_PAUSE = 300;

const COMPILED_FROM = Object.keys(BLANK).filter((key) => key !== 'device' && key !== 'fields') as (keyof Request)[];

export class Compilations {
  readonly worker = new Remote();
  private readonly show: (compiled: Compiled) => void;
  private asked: Work | undefined;
  private latest: Promise<void> = Promise.resolve();

  constructor(show: (compiled: Compiled) => void) {
    this.show = show;
  }

  /** Says whether the work differs from what was last asked for. */
  ask(work: Work, isTyping: boolean): boolean {
    if (COMPILED_FROM.every((key) => this.asked?.[key] === work[key])) return false;
    this.asked = work;
    this.latest = this.compile(work, isTyping ? TYPING_PAUSE : 0);
    return true;
  }

  /** Makes the next request count as new, and the answer to the last one as void. */
  forget(): void {
    this.asked = undefined;
  }

  /** Settles when what is on show is up to date. */
  async settled(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.latest; ) {
      awaited = this.latest;
      await awaited;
    }
  }

  private async compile(work: Work, pause: number): Promise<void> {
    await new Promise((resume) => setTimeout(resume, pause));
    if (work !== this.asked) return;
    const compiled = await this.worker
      .call('compile', work, (share) => work === this.asked && showProgress(share))
      .catch(({ message }: Error): Compiled => {
        notify(`The compiler has stopped: ${message}. Any change starts it again.`);
        return { problems: [] };
      });
    if (work !== this.asked || !compiled) return;
    showProgress();
    this.show(compiled);
  }
}
