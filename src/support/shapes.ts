/**
 * V8 assumes that a field never changes, and that one with small integers gets nothing else. When that proves wrong,
 * it discards optimized code and may lay every object of the class out anew. A sample that breaks both beliefs at
 * load spares that.
 */
export function expectChanges(sample: object): void {
  for (const name of Object.keys(sample)) (sample as Record<string, unknown>)[name] = null;
}
