import { createHash } from 'node:crypto';

/** A name for `user-cache.ts` that differs whenever one of the parts does. */
export function cacheKey(kind: string, ...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return `${kind}-${hash.digest('hex').slice(0, 40)}`;
}
