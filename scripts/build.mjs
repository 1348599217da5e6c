// Bundles the entry points into dist/. Shared and lazily imported code goes into chunks of its own.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/index.ts',
    mlir: 'src/api/mlir.ts',
    runtime: 'src/runtime/index.ts',
    plugin: 'src/plugin/index.ts',
    cli: 'src/cli/main.ts',
    'chunks/compile-worker': 'src/cli/compile-worker.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);
