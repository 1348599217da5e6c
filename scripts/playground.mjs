// Builds the playground, which is static files alone, and serves it on this machine. `--out FOLDER` only builds.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { deserialize, serialize, setFlagsFromString } from 'node:v8';
import { buildSync } from 'esbuild';
import { build, preview } from 'vite';
import { packedHeaders } from './packed-headers.mjs';

const { values } = parseArgs({ options: { out: { type: 'string' }, port: { type: 'string' } } });
const outDir = values.out && resolve(process.env.INIT_CWD ?? '.', values.out);
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const CACHE = 'node_modules/.cache/volute-playground';
const EXAMPLES = 'examples/playground';
const headers = packedHeaders();

/** clang takes seconds for the examples, so its output is kept for as long as all that goes into it is the same. */
async function remembered(key, translate) {
  const inputs = ['node_modules/@yowasp/clang/package.json', 'src/source/wasm-clang.ts'].map((file) =>
    readFileSync(file),
  );
  const digest = createHash('sha256').update([...inputs, headers.PACKED_HEADERS, key].join('\0'));
  const file = `${CACHE}/${digest.digest('hex')}`;
  if (!existsSync(file)) writeFileSync(file, serialize(await translate()));
  return deserialize(readFileSync(file));
}

async function recordedExamples() {
  // To optimize clang would take longer than its few runs do.
  setFlagsFromString('--liftoff-only');
  mkdirSync(CACHE, { recursive: true });
  const outfile = `${CACHE}/record.mjs`;
  const forNode = { bundle: true, format: 'esm', platform: 'node', packages: 'external' };
  buildSync({ ...forNode, entryPoints: ['playground/compiler/record.ts'], outfile, define: headers });
  const { recordExamples } = await import(pathToFileURL(outfile));
  const texts = readdirSync(EXAMPLES).map((name) => readFileSync(`${EXAMPLES}/${name}`, 'utf8'));
  return { RECORDED_EXAMPLES: JSON.stringify(JSON.stringify(await recordExamples(texts, remembered))) };
}

/** clang and the headers that it reads stand apart, since they are fetched together and only for source. */
const folderOf = (paths) =>
  paths.some((path) => /@yowasp\/clang|^llvm|packed-headers/.test(path)) ? 'clang' : 'assets';
const output = {
  chunkFileNames: ({ moduleIds }) => `${folderOf(moduleIds)}/[name]-[hash].js`,
  assetFileNames: ({ names }) => `${folderOf(names)}/[name]-[hash][extname]`,
};

// No script is imported for its effects alone, so one whose exports go unused is left out.
const rolldownOptions = {
  output,
  treeshake: { moduleSideEffects: (id) => !/\.[jt]s$/.test(id) || id.endsWith('/main.ts') },
};

const config = {
  root: 'playground',
  base: './',
  configFile: false,
  logLevel: 'error',
  // Left to the bundler, which sees all files at once, enums become numbers: 35 KB less.
  oxc: false,
  define: { ...headers, ...(await recordedExamples()) },
  worker: { format: 'es', rolldownOptions },
  build: { outDir, target: 'es2023', reportCompressedSize: false, modulePreload: false, rolldownOptions },
  preview: { host: '127.0.0.1', ...(values.port && { port: Number(values.port) }) },
};

await build(config);
if (!outDir) console.log(`The playground is at ${(await preview(config)).resolvedUrls.local[0]}`);
