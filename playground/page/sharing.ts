// The Share button, and links that open the page.
import type { Work } from '../work.ts';
import { byId, html } from './dom.ts';
import { fragmentOf, workInFragment } from './link.ts';
import { clearNotice, notify } from './notices.ts';

/** Chromium opens no address of over 2 MB. */
const LONGEST_LINK = 1_000_000;

async function share(work: Work): Promise<void> {
  const { href } = new URL(await fragmentOf(work), location.href);
  if (href.length > LONGEST_LINK) return notify('This is too large for a link.');
  history.replaceState(null, '', href);
  const link = html('input', { id: 'link', readonly: '', value: href, 'aria-label': 'Link' });
  // A page that is not served securely has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(href).then(
    () => true,
    () => false,
  );
  notify(`${isCopied ? 'The link is copied.' : 'Copy this link.'} It holds the source, target, view and launch.`, link);
  link.select();
}

export function onShare(current: () => Work): void {
  byId('share').onclick = (): void => void share(current());
}

export async function linkedWork(): Promise<Work | undefined> {
  if (!location.hash) return undefined;
  return workInFragment(location.hash).catch(() => {
    notify('This link is damaged or cut short, so it was not opened.');
    return undefined;
  });
}

/** Once the work has changed the link is out of date, and a reload must not bring it back. */
export function dropLink(): void {
  if (document.getElementById('link')) clearNotice();
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
}
