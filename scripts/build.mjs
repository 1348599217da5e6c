// Builds dist/: the library as ES modules, and the command line as one script that its launcher can cache.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const COMMON = { bundle: true, minify: true, lineLimit: 200, platform: 'node', target: 'node20', logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });
await build({
  ...COMMON,
  entryPoints: {
    index: 'src/index.ts',
    mlir: 'src/api/mlir.ts',
    runtime: 'src/runtime/index.ts',
    plugin: 'src/plugin/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
  packages: 'external',
});

// Finding a package takes Node longer than compiling a small kernel takes us, so the command line carries its two.
const licences = ['picocolors/LICENSE', 'fastest-levenshtein/LICENSE.md'].map(
  (file) => `${file}\n${readFileSync(`node_modules/${file}`, 'utf8')}`,
);
const { outputFiles } = await build({
  ...COMMON,
  entryPoints: ['src/cli/main.ts'],
  format: 'iife',
  globalName: 'commandLine',
  banner: { js: '(require) => {' },
  footer: { js: `return commandLine; }\n/*\n${licences.join('\n')}*/` },
  external: ['koffi'],
  supported: { 'dynamic-import': false },
  write: false,
});
const text = outputFiles[0].text.replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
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
// Leaves the cache for the usual command.
execFileSync(process.execPath, ['dist/cli.cjs', 'compile', 'examples/blur.ll', '-o', '-']);
