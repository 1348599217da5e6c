import type { EntryPoint, StructLayout } from '../../target/reflection.ts';

/** The structs that the kernels take and those inside them, each once. */
export function structsOf(entryPoints: readonly EntryPoint[]): StructLayout[] {
  const found = new Map<string, StructLayout>();
  const add = ({ struct }: { readonly struct?: StructLayout }): void => {
    if (!struct) return;
    found.set(JSON.stringify(struct), struct);
    struct.fields.forEach(add);
  };
  for (const entry of entryPoints) entry.arguments.forEach(add);
  return [...found.values()];
}
