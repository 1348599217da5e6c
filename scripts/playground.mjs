// Builds the playground, which is static files alone, and serves it on this machine. `--out FOLDER` only builds.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { context } from 'esbuild';

const { values } = parseArgs({ options: { out: { type: 'string' }, port: { type: 'string' } } });
const inPlayground = (name) => fileURLToPath(new URL(`../playground/${name}`, import.meta.url));

const bundler = await context({
  entryPoints: ['index.html', 'style.css', 'main.ts', 'worker.ts'].map(inPlayground),
  outdir: values.out ?? inPlayground('dist'),
  write: values.out !== undefined,
  loader: { '.html': 'copy', '.ll': 'text' },
  bundle: true,
  minify: true,
  format: 'esm',
});

if (values.out === undefined) {
  const { port } = await bundler.serve({ host: '127.0.0.1', ...(values.port && { port: Number(values.port) }) });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.rebuild();
  await bundler.dispose();
}
