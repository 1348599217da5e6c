import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { rollup } from 'rollup';
import { build, createServer } from 'vite';
import { compile } from '../../dist/index.js';
import volute from '../../dist/plugin.js';
import { example, folderWith, projectWith, runIn, succeedIn, writeFiles } from '../support/project.ts';
import { needs, runTool } from '../support/tools.ts';

const withClang = needs('clang-22');
const SAXPY = readFileSync(example('saxpy.ll'));
const NAMED_BY_HEADER = { 'k.cl': '#include "a name.h"\nkernel void NAME() {}', 'a name.h': '#define NAME first' };

const launching = (module, args) => `
import { openDevice } from 'volute/runtime';
${module}
const y = Float32Array.of(10, 20, 30);
await program.launch('saxpy', { global: 3 }, [${args}]);
console.log(y.join(', '));
await device.dispose();
`;
const IMPORTED = `import kernels from './saxpy.cl';
const device = await openDevice({ api: 'vulkan' });
const program = await device.load(kernels);`;

async function exportsOf(input, options) {
  const bundle = await rollup({ input, plugins: [volute(options)] });
  const { output } = await bundle.generate({ format: 'es' });
  return {
    ...(await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`)),
    watched: bundle.watchFiles,
  };
}

test('a Vite project builds and runs, and a wrong launch fails tsc', needs('clang-22', 'lavapipe'), () => {
  const compilerOptions = { strict: true, module: 'preserve', allowArbitraryExtensions: true, noEmit: true };
  const project = projectWith({
    'saxpy.cl': readFileSync(example('saxpy.cl')),
    'main.ts': launching(IMPORTED, '2, Float32Array.of(1, 2, 3), y'),
    'vite.config.ts': `import { defineConfig } from 'vite';
      import volute from 'volute/plugin';
      export default defineConfig({ plugins: [volute()], build: { ssr: 'main.ts' } });`,
    'tsconfig.json': { compilerOptions: { ...compilerOptions, skipLibCheck: true } },
  });
  assert.equal(succeedIn(project, 'vite build --logLevel warn; tsc; node dist/main.js'), '12, 24, 36\n');

  writeFiles(project, { 'main.ts': launching(IMPORTED, '2, Int32Array.of(1, 2, 3), y') });
  const { status, output } = runIn(project, 'tsc');
  assert.notEqual(status, 0);
  assert.match(output, /^main.ts\(7,\d+\): error .*'Int32Array.*'BufferArgument<Float32Array/);
});

test('a program that esbuild has bundled for Node runs kernels', needs('lavapipe'), () => {
  const loaded = `import { readFileSync } from 'node:fs';
    (async () => {
    const device = await openDevice({ api: 'vulkan' });
    const program = await device.load(readFileSync('saxpy.ll'));`;
  const project = projectWith({
    'saxpy.ll': SAXPY,
    'main.js': `${launching(loaded, '2, Float32Array.of(1, 2, 3), y')}})();`,
  });
  for (const [format, name] of [
    ['cjs', 'out.cjs'],
    ['esm', 'out.mjs'],
  ]) {
    const script = `esbuild main.js --bundle --platform=node --log-level=warning --format=${format} --outfile=${name}; node ${name}`;
    assert.equal(succeedIn(project, script), '12, 24, 36\n');
  }
});

test("a struct's generated type checks its objects", needs('clang-22'), () => {
  const project = projectWith({
    'k.cl': 'typedef struct { float2 at; long id; } Body; kernel void k(global Body *all, Body one, global int *n) {}',
    'main.ts': `import { openDevice } from 'volute/runtime';
      import type { Body, Kernels } from './kernels.js';
      const device = await openDevice();
      const program = await device.load<Kernels>('');
      const one: Body = { at: [0, 1], id: 2n };
      const all = device.buffer(program.structType('k', 0), [one]);
      export const read: Body[] = await all.read();
      program.launch('k', { groups: 1, local: 1 }, [all.view(0), one, null]);
      program.launch('k', { global: 1 }, [[one], new Uint8Array(16), null]);
      program.launch('k', { global: 1 }, [device.buffer(program.structType('k', 'all'), 1), one, null]);
      // @ts-expect-error
      program.launch('k', { global: 1 }, [all, { at: [0, 1] }, null]);
      // @ts-expect-error
      program.launch('k', { global: 1 }, [all, one, all]);
      // @ts-expect-error
      all.write([{ at: [0, 1, 2], id: 0 }]);`,
    'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', noEmit: true } },
  });
  assert.equal(succeedIn(project, 'volute reflect k.cl --typescript -o kernels.ts; tsc'), '');
});

test('the types of reflect --typescript check a launch in the same way', () => {
  const loaded = `import type { Kernels } from './kernels.js';
    const device = await openDevice();
    const program = await device.load<Kernels>('');`;
  const project = projectWith({
    'saxpy.ll': SAXPY,
    'right.ts': launching(loaded, '2, y, y'),
    'wrong.ts': launching(loaded, 'y, y, y'),
    'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', noEmit: true } },
  });
  const { output } = runIn(
    project,
    'volute compile saxpy.ll; volute reflect saxpy.spv --typescript -o kernels.ts; tsc',
  );
  assert.match(output, /^wrong.ts\(7,\d+\): error .*'Float32Array.* to type 'number'.\n$/);
});

test('a page built by Vite carries the kernel, and not the compiler', async () => {
  const root = folderWith({
    'saxpy.ll': SAXPY,
    'index.html': `<script type="module">import { binary } from './saxpy.ll'; console.log(binary);</script>`,
  });
  const { output } = await build({ root, plugins: [volute()], logLevel: 'silent', build: { write: false } });
  const { code } = output.find(({ type }) => type === 'chunk');
  assert.ok(code.includes(Buffer.from(compile(SAXPY, { target: 'vulkan1.3' }).binary).toString('base64')));
  assert.ok(code.length < 20_000);
});

test('the runtime bundles for a browser without Node or koffi, and loads no compiler at first', async () => {
  const root = projectWith({
    'index.html': `<script type="module">import { openDevice } from 'volute/runtime'; openDevice();</script>`,
  });
  const { output } = await build({ root, logLevel: 'silent', build: { write: false } });
  const chunks = output.filter(({ type }) => type === 'chunk');
  for (const { code } of chunks) assert.doesNotMatch(code, /koffi|["'`]node:|vite-browser-external/);
  assert.ok(gzipSync(chunks.find(({ isEntry }) => isEntry).code).length < 40_000);
});

test("Vite's server serves a kernel, follows its headers, and leaves ?raw alone", withClang, async (context) => {
  const root = realpathSync(folderWith({ ...NAMED_BY_HEADER, 'main.js': "export { reflection } from './k.cl';" }));
  const settings = { middlewareMode: true, ws: false, watch: null };
  const server = await createServer({ root, plugins: [volute()], logLevel: 'silent', server: settings });
  context.after(() => server.close());
  const kernelName = async () => (await server.ssrLoadModule('/main.js')).reflection.entryPoints[0].name;
  assert.equal(await kernelName(), 'first');
  assert.match((await server.transformRequest('/main.js')).code, /from "\/k.cl\?import"/);
  assert.match((await server.transformRequest('/k.cl')).code, /^export const binary/m);
  writeFiles(root, { 'a name.h': '#define NAME second' });
  server.moduleGraph.onFileChange(join(root, 'a name.h'));
  assert.equal(await kernelName(), 'second');
  assert.equal((await server.ssrLoadModule('/k.cl?raw')).default, NAMED_BY_HEADER['k.cl']);
});

test('Rollup imports IR text and bitcode, as compile gives them', needs('llvm-as-22'), async () => {
  const files = { 'a.ll': SAXPY, 'b.bc': runTool('llvm-as-22', ['-o', '-'], SAXPY) };
  const folder = folderWith(files);
  for (const [name, bytes] of Object.entries(files)) {
    const { binary, reflection } = compile(bytes, { target: 'opencl2.2' });
    const exported = await exportsOf(join(folder, name), { target: 'opencl2.2' });
    assert.deepEqual(exported.default, { binary, reflection: JSON.parse(JSON.stringify(reflection)) });
    assert.match(readFileSync(join(folder, `${name.replace('.', '.d.')}.ts`), 'utf8'), /saxpy: \[a: number, x: /);
  }
});

test('Rollup imports source, watches its headers, and can do without declarations', withClang, async () => {
  const folder = folderWith(NAMED_BY_HEADER);
  const options = { clangArguments: ['-Dfirst=defined_by_flag'], declarations: false };
  const { reflection, watched } = await exportsOf(join(folder, 'k.cl'), options);
  assert.equal(reflection.entryPoints[0].name, 'defined_by_flag');
  assert.ok(watched.includes(join(folder, 'a name.h')));
  assert.ok(!existsSync(join(folder, 'k.d.cl.ts')));
});

test('each import has its own defines, and its own types', withClang, async () => {
  const main =
    "export { reflection as a } from './k.cl?NAME=first';\nexport { reflection as b } from './k.cl?NAME=second&WIDE';";
  const kernel = '#ifdef WIDE\n#define int long\n#endif\nkernel void NAME(int n) {}';
  const folder = folderWith({ 'main.js': main, 'k.cl': kernel });
  const { a, b } = await exportsOf(join(folder, 'main.js'), {});
  const summary = [a, b].map(({ entryPoints: [entry] }) => `${entry.name} ${entry.arguments[0].type}`);
  assert.deepEqual(summary, ['first i32', 'second i64']);
  const types = readFileSync(join(folder, 'k.cl.NAME=first.d.ts'), 'utf8');
  assert.match(types, /declare module "\*\/k\.cl\?NAME=first".*first: \[n: number\]/s);
});

test("a kernel's name stays text in the module and in its types", () => {
  const name = "'`*/ </script> $& {";
  const project = projectWith({
    'odd.ll': `define spir_kernel void @"${name}"(i32 %class, i32 %"a b") { ret void }`,
    'main.js': "import { reflection } from './odd.ll'; console.log(reflection.entryPoints[0].name);",
    'tsconfig.json': { compilerOptions: { strict: true, module: 'preserve', noEmit: true } },
    'rollup.config.js': "import volute from 'volute/plugin'; export default { input: 'main.js', plugins: [volute()] };",
  });
  assert.equal(succeedIn(project, 'rollup -c --silent -o out.js; tsc; node out.js'), `${name}\n`);
});

test('errors reach both bundlers with their place', withClang, async () => {
  const folder = folderWith({
    'bad.ll': 'define i32 @f() {\n  ret i32 %missing\n}',
    'includes.cl': '#include "bad.h"',
    'bad.h': '\n\nint f(void) { return missing; }',
    'unlinked.cl': 'int missing(void);\nkernel void k(global int *p) {\n\n  *p = missing();\n}',
  });
  const places = { 'bad.ll': ['bad.ll', 2, 10], 'includes.cl': ['bad.h', 3, 21], 'unlinked.cl': ['unlinked.cl', 4, 7] };
  for (const [name, [file, line, column]] of Object.entries(places)) {
    const input = join(folder, name);
    const loc = { file: join(folder, file), line, column };
    await assert.rejects(rollup({ input, plugins: [volute()] }), { loc, message: /missing/ });
    const config = { root: folder, plugins: [volute()], logLevel: 'silent', build: { ssr: input, write: false } };
    await assert.rejects(build(config), { message: new RegExp(`${file}:${line}:${column + 1}: error: .*missing`) });
  }
});
