// Installs this tree as a user would, from a tarball and from git, into empty folders.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { compile } from '../../dist/index.js';
import { example, folderWith, runIn, succeedIn, writeFiles } from '../support/project.ts';
import { findTool, needs, root, scratchFolder } from '../support/tools.ts';

const SAXPY = readFileSync(example('saxpy.ll'));
const LAUNCH = "--global 3 --arg f32=2 --arg 'f32[]=1,2,3' --arg 'f32[]=10,20,30'";
const NODES = [
  ['this Node', process.execPath, []],
  ['the newest Node', findTool('newest-node'), ['newest-node']],
];
const LIBRARY_USE = `
import { readFileSync, writeFileSync } from 'node:fs';
import { compile } from 'volute';
import { compileMlir, disassembleToMlir } from 'volute/mlir';
import plugin from 'volute/plugin';
const { binary } = compile(readFileSync('saxpy.ll'), { target: 'vulkan1.3' });
writeFileSync('library.spv', binary);
console.log(compileMlir(disassembleToMlir(binary)).reflection.api, plugin().name);
`;

/** A copy, since packing builds anew, and other tests are using dist/. */
const repository = scratchFolder();
const tarballs = scratchFolder();

before(() => {
  const untracked = ['.git', '.tools', 'dist', 'node_modules'];
  for (const name of readdirSync(root).filter((each) => !untracked.includes(each))) {
    cpSync(join(root, name), join(repository, name), { recursive: true });
  }
  const settings = '-c user.name=test -c user.email= -c commit.gpgsign=false';
  succeedIn(repository, `git init -q && git add -A && git ${settings} commit -qm snapshot`);
  symlinkSync(join(root, 'node_modules'), join(repository, 'node_modules'));
  succeedIn(repository, `npm pack --pack-destination '${tarballs}'`);
});

/** Gives the project's folder, which is installed into before the suite's tests. */
function installed(what) {
  const project = folderWith({ 'package.json': { type: 'module' }, 'saxpy.ll': SAXPY, 'library.js': LIBRARY_USE });
  before(() => succeedIn(project, `npm install --prefer-offline --no-audit --no-fund ${what}`));
  return project;
}

function testCompiling(project) {
  for (const [name, node, tools] of NODES) {
    test(`the command and the library compile on ${name}`, needs(...tools), () => {
      const command = `'${node}' node_modules/.bin/volute compile saxpy.ll --out-dir out`;
      const output = succeedIn(project, `rm -rf out library.spv; '${node}' library.js; ${command}`);
      assert.match(output, /^vulkan volute\n1 compiled, 0 failed.*\n$/);
      assert.deepEqual(new Uint8Array(readFileSync(join(project, 'out/saxpy.spv'))), compile(SAXPY).binary);
      const forVulkan = compile(SAXPY, { target: 'vulkan1.3' }).binary;
      assert.deepEqual(new Uint8Array(readFileSync(join(project, 'library.spv'))), forVulkan);
    });
  }
}

function testLaunching(project) {
  for (const [name, node, tools] of NODES) {
    test(`a TypeScript program launches a kernel on ${name}`, needs('lavapipe', ...tools), () => {
      const types = { types: ['node'], typeRoots: [join(root, 'node_modules/@types')] };
      writeFiles(project, {
        'launch.ts': readFileSync(example('launch.ts')),
        'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', target: 'es2022', ...types } },
      });
      assert.equal(succeedIn(project, `[ -f launch.js ] || tsc; '${node}' launch.js`), '12, 24, 36\n');
    });
  }
}

describe('from a tarball, without install scripts or optional packages', () => {
  const project = installed(`--ignore-scripts --omit=optional '${tarballs}'/*.tgz`);
  const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

  testCompiling(project);

  test('npx finds the command', () =>
    assert.match(succeedIn(project, 'npx --offline volute compile saxpy.ll -S'), /OpEntryPoint/));

  test('nothing native is installed: the emulator runs kernels, and a driver says what it needs', () => {
    assert.deepEqual(
      filesIn(join(project, 'node_modules')).filter((path) => /\.(node|wasm|so)$/.test(path)),
      [],
    );
    assert.ok(!existsSync(join(project, 'node_modules/koffi')));
    assert.match(succeedIn(project, `volute run saxpy.ll ${LAUNCH}`), /in the emulator\n.*= 12, 24, 36\n$/s);
    const { status, output } = runIn(project, `volute run saxpy.ll ${LAUNCH} --api vulkan`);
    assert.equal(status, 1, output);
    assert.match(output, /npm install koffi/);
  });

  test('the package is under 5 MB unpacked', (context) => {
    const bytes = Number(succeedIn(tarballs, 'tar -xzOf *.tgz | wc -c'));
    context.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 5e6, `${bytes} bytes`);
  });

  test('a browser bundle of compile for one target is under 300 KB gzipped', (context) => {
    const [one, all] = ['volute/webgpu', 'volute'].map((entry) => {
      const stdin = { contents: `export { compile } from '${entry}';`, resolveDir: project };
      const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false });
      return gzipSync(outputFiles[0].contents).length;
    });
    context.diagnostic(`${one} bytes, and ${all} with every target`);
    assert.ok(one < 300e3, `${one} bytes`);
  });

  test("every public type is there, and needs neither Node's types nor the DOM's", () => {
    const compilerOptions = { strict: true, module: 'nodenext', lib: ['es2022'], types: [], noEmit: true };
    writeFiles(project, {
      'public-types.ts': readFileSync(join(root, 'test/package/public-types.ts')),
      'tsconfig.json': { compilerOptions },
    });
    assert.equal(succeedIn(project, 'tsc'), '');
  });
});

describe('from a tarball', () => testLaunching(installed(`'${tarballs}'/*.tgz`)));

describe('from a git URL', () => {
  const project = installed(`'git+file://${repository}'`);
  testCompiling(project);
  testLaunching(project);
});
