// What the page has to say that belongs to no pane, and how far clang has loaded.
import { button, byId, html } from './dom.ts';

export function clearNotice(): void {
  byId('notice').hidden = true;
  byId('notice').replaceChildren();
}

export function notify(...parts: (Node | string)[]): void {
  byId('notice').replaceChildren(html('p', {}, ...parts), button('Close', clearNotice, { class: 'quiet' }));
  byId('notice').hidden = false;
}

/** Nothing hides the bar. */
export function showProgress(share?: number): void {
  byId('loading').hidden = share === undefined;
  byId<HTMLProgressElement>('progress').value = share ?? 0;
}
