import { readdirSync, readFileSync, statSync } from 'node:fs';

/** For esbuild's `define`: what src/source/packed-headers.ts holds. */
export function packedHeaders() {
  const names = readdirSync('include', { recursive: true }).filter((name) => statSync(`include/${name}`).isFile());
  const entries = names.sort().map((name) => [name.replaceAll('\\', '/'), readFileSync(`include/${name}`, 'utf8')]);
  return { PACKED_HEADERS: JSON.stringify(JSON.stringify(Object.fromEntries(entries))) };
}
