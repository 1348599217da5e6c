import { readdirSync, readFileSync, statSync } from 'node:fs';

/** Without indentation and lines of comment, which a page would fetch for nothing. Lines keep their numbers. */
const compact = (text) =>
  text
    .replace(/^ +/gm, '')
    .replace(/^\/\/.*/gm, '')
    .replace(/ +\\$/gm, ' \\');

/** For esbuild's `define`: what src/source/packed-headers.ts holds. */
export function packedHeaders() {
  const names = readdirSync('include', { recursive: true }).filter((name) => statSync(`include/${name}`).isFile());
  const entries = names
    .sort()
    .map((name) => [name.replaceAll('\\', '/'), compact(readFileSync(`include/${name}`, 'utf8'))]);
  return { PACKED_HEADERS: JSON.stringify(JSON.stringify(Object.fromEntries(entries))) };
}
