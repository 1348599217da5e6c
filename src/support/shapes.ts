/**
 * V8 assumes that a field never changes, and that one with small integers gets no other number. When that proves
 * wrong, it discards optimized code and may lay every object of the class out anew. A sample that breaks those
 * beliefs at load spares that. `anyNumber` are the fields that may hold more than small integers.
 */
export function expectChanges<T extends object>(sample: T, ...anyNumber: (keyof T)[]): void {
  const fields = sample as Record<keyof T, unknown>;
  for (const name of Object.keys(sample) as (keyof T)[]) {
    const value = fields[name];
    fields[name] = typeof value === 'number' && !anyNumber.includes(name) ? value + 1 : null;
  }
}
