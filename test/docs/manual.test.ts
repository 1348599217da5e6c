// Runs the manual's commands and snippets. docs/testing.md says how blocks are marked.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { projectWith, runIn, succeedIn, writeFiles } from '../support/project.ts';
import { needs, root } from '../support/tools.ts';
import { visit } from './visit.ts';

const markdownIn = (folder) =>
  readdirSync(join(root, folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));
const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const FENCED = /^ *```(\w*) *(.*)\n([\s\S]*?)^ *```$/gm;

/** npm would install, or start long suites; npx might download. A block's Node tests are no part of this run. */
const SHELL_PRELUDE = 'npm() { :; }; npx() { "$@"; }; export -f npm npx; unset NODE_TEST_CONTEXT';
const TSCONFIG = {
  compilerOptions: {
    strict: true,
    module: 'preserve',
    types: ['node'],
    allowArbitraryExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ['block-*.ts'],
};

function blocksOf(text) {
  return [...text.matchAll(FENCED)].map(({ 1: language, 2: mark, 3: code, index }) => {
    return { language, mark, code, line: text.slice(0, index).split('\n').length };
  });
}

/** As GitHub makes them from headings. */
function anchorsOf(file) {
  const prose = readFileSync(file, 'utf8').replace(FENCED, '');
  return [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function commandFor(project, { language, code, line }) {
  if (language === 'sh') return `${SHELL_PRELUDE}\n${code}`;
  const name = `block-${line}.${language}`;
  writeFiles(project, { [name]: code });
  return `${language === 'ts' ? 'node --import tsx' : 'node'} ${name}`;
}

/** `…` stands for any text. */
function assertShows(output, expected, place) {
  let rest = output;
  for (const part of expected.split(/…/).map((text) => text.trim())) {
    assert.ok(rest.includes(part), `${place}: expected\n${part}\nin\n${output}`);
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
}

async function runBlocks(page, blocks) {
  const project = projectWith({ 'blocks.tsconfig.json': TSCONFIG });
  for (const folder of ['.', 'examples']) cpSync(join(root, 'examples'), join(project, folder), { recursive: true });
  let output = '';
  for (const block of blocks) {
    const place = `${page}:${block.line}`;
    if (block.mark.startsWith('file=')) writeFiles(project, { [block.mark.slice('file='.length)]: block.code });
    else if (block.language === 'output') assertShows(output, block.code, place);
    else if (block.mark === 'serves') output = await visit(project, commandFor(project, block));
    else if (isRun(block)) {
      const result = runIn(project, commandFor(project, block));
      output = result.output;
      assert.equal(result.status, block.mark === 'fails' ? 1 : 0, `${place}\n${block.code}\n${output}`);
    }
  }
  if (blocks.some((block) => isRun(block) && block.language === 'ts'))
    succeedIn(project, 'tsc -p blocks.tsconfig.json');
}

function isRun({ language, mark }) {
  return ['sh', 'js', 'ts'].includes(language) && ['', 'fails'].includes(mark);
}

test('the README links to every page', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  assert.deepEqual(
    markdownIn('docs').filter((page) => !readme.includes(`](${page})`)),
    [],
  );
});

for (const page of [...markdownIn('.'), ...markdownIn('docs')]) {
  const text = readFileSync(join(root, page), 'utf8');
  const blocks = blocksOf(text);

  test(`${page}: its links, npm scripts and marks exist`, () => {
    const prose = text.replace(FENCED, '').replace(/`.*?`/g, '');
    for (const [, path, anchor] of prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?/g)) {
      const file = path ? join(root, dirname(page), path) : join(root, page);
      assert.ok(existsSync(file), `no file ${path}`);
      if (anchor) assert.ok(anchorsOf(file).includes(anchor), `no heading ${path}#${anchor}`);
    }
    for (const [, name] of text.matchAll(/npm run (?:-\S+ )*([a-z][\w:-]*\w)/g))
      assert.ok(name in scripts, `no script ${name}`);
    for (const { mark } of blocks) assert.match(mark, /^(|fails|serves|untested|file=\S+)$/);
  });

  if (blocks.some(isRun)) {
    test(`${page}: its blocks run`, needs('clang-22', 'spirv-val', 'zig', 'lavapipe', 'intel-opencl', 'chromium'), () =>
      runBlocks(page, blocks),
    );
  }
}
