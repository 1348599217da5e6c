// Builds dist/: the library as ES modules, and the command line as one script that its launcher can cache.

import { createHash } from 'node:crypto';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleCommandLine } from './command-line-bundle.mjs';
import { packedHeaders } from './packed-headers.mjs';

const COMMON = { bundle: true, minify: true, lineLimit: 200, platform: 'node', target: 'node20', logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });
await build({
  ...COMMON,
  entryPoints: {
    index: 'src/index.ts',
    mlir: 'src/api/mlir.ts',
    webgpu: 'src/api/webgpu.ts',
    runtime: 'src/runtime/index.ts',
    'runtime-browser': 'src/runtime/browser.ts',
    emulator: 'src/runtime/emulator/adapters.ts',
    plugin: 'src/plugin/index.ts',
    source: 'src/source/node/index.ts',
    'source-browser': 'src/source/browser.ts',
  },
  define: packedHeaders(),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
  packages: 'external',
});

const text = await bundleCommandLine(COMMON);
const bundleName = `cli-${createHash('sha256').update(text).digest('hex').slice(0, 12)}.js`;
writeFileSync(`dist/${bundleName}`, text);

await build({
  ...COMMON,
  entryPoints: ['src/cli/launcher.ts'],
  outfile: 'dist/cli.cjs',
  format: 'cjs',
  minify: false,
  define: { BUNDLE_NAME: JSON.stringify(bundleName) },
});
chmodSync('dist/cli.cjs', 0o755);
