// Makes a script into one file that plain Node runs, since code under tsx starts and runs much more slowly.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { root, scratchFolder } from './tools.ts';

export function bundled(url) {
  const folder = scratchFolder();
  const outfile = join(folder, 'script.mjs');
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  buildSync({
    entryPoints: [fileURLToPath(url)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return outfile;
}
