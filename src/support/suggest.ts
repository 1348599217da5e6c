import { closest, distance } from 'fastest-levenshtein';

/** `; did you mean 'x'?` when a candidate is near the mistyped word, else nothing. */
export function suggestion(word: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return '';
  const nearest = closest(word, candidates);
  return distance(word, nearest) <= Math.max(2, word.length / 3) ? `; did you mean '${nearest}'?` : '';
}
