// Scratch folders that stand for a user's project.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { environmentFor } from './drivers.ts';
import { root, scratchFolder, toolsFolder } from './tools.ts';

export const example = (name) => join(root, 'examples', name);

/** `files` are by relative path; a plain object is written as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.constructor === Object ? JSON.stringify(content) : content);
  }
  return folder;
}

export function folderWith(files) {
  return writeFiles(scratchFolder(), files);
}

/** Has the built package and this checkout's dependencies, without the time that npm would take. */
export function projectWith(files) {
  assert.ok(existsSync(join(root, 'dist/types')), "dist/ has no types: run 'npm run prepare'");
  const folder = folderWith({ 'package.json': { type: 'module' }, ...files });
  const modules = join(folder, 'node_modules');
  for (const name of ['dist', 'include', 'package.json'])
    cpSync(join(root, name), join(modules, 'volute', name), { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules')).filter((each) => !each.startsWith('.'))) {
    symlinkSync(join(root, 'node_modules', name), join(modules, name));
  }
  mkdirSync(join(modules, '.bin'));
  symlinkSync('../volute/dist/cli.cjs', join(modules, '.bin/volute'));
  return folder;
}

/** What the project's user would have: the drivers, and its programs, tsc, Vite and the tools on PATH. */
export function userEnvironment(cwd) {
  const bins = [join(cwd, 'node_modules/.bin'), join(root, 'node_modules/.bin'), dirname(process.execPath)];
  const tools = ['khronos', 'zig', 'pocl'].map((prefix) => join(toolsFolder, prefix, 'bin'));
  // npm's variables describe the run that started the tests.
  const inherited = Object.entries(environmentFor('intel')).filter(([name]) => !/^npm_(?!config_)|prefix$/.test(name));
  return { ...Object.fromEntries(inherited), PATH: [...bins, ...tools, process.env.PATH].join(delimiter) };
}

/** Runs bash as the project's user would. */
export function runIn(cwd, script) {
  const { status, stdout } = spawnSync('bash', ['-euo', 'pipefail', '-c', `exec 2>&1\n${script}`], {
    cwd,
    env: userEnvironment(cwd),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, output: stdout };
}

/** Gives what the script printed on both streams. */
export function succeedIn(cwd, script) {
  const { status, output } = runIn(cwd, script);
  assert.equal(status, 0, `${script}\n${output}`);
  return output;
}
