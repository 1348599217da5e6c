// Third-party OpenCL C that the tools script installs, and its LLVM IR, which is kept beside it once made.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { toolsFolder } from './tools.ts';

const PIGLIT_FOLDERS = ['generated_tests/cl', 'tests/cl/program/execute'];

function sourcesIn(folder) {
  if (!existsSync(folder)) throw new Error(`${folder} is missing: run 'npm run tools'`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.cl'))
    .sort();
}

/** The names of piglit's programs that are executed. */
export function piglitNames() {
  return PIGLIT_FOLDERS.flatMap((folder) =>
    sourcesIn(join(toolsFolder, 'piglit', folder)).map((name) => `${folder}/${name}`),
  );
}

export function piglitProgram(name) {
  const path = join(toolsFolder, 'piglit', name);
  const source = readFileSync(path, 'utf8');
  const own = /^\s*build_options:([^#\n]*)/m.exec(source)?.[1].trim().split(/\s+/) ?? [];
  const standard = /clc_version_min: *20/.test(source) ? '-cl-std=CL2.0' : '-cl-std=CL1.2';
  return { suite: 'piglit', name, path, source, options: [standard, ...own] };
}

export function darktableNames() {
  return sourcesIn(join(toolsFolder, 'darktable'));
}

/** `source` has the headers written out, so that a driver can build it anywhere. */
export function darktableProgram(name) {
  const folder = join(toolsFolder, 'darktable');
  const seen = new Set();
  const expand = (file) =>
    seen.has(file) || !seen.add(file)
      ? ''
      : readFileSync(join(folder, file), 'utf8')
          .replace(/^#pragma once/m, '')
          .replace(/^#include "(.+?)"/gm, (_, header) => expand(header));
  return { suite: 'darktable', name, path: join(folder, name), source: expand(name), options: ['-cl-std=CL1.2'] };
}

export function clangArguments(optimization, options) {
  return ['--target=spir64', `-O${optimization}`, '-c', '-emit-llvm', '-w', ...options];
}

/** Rejects with clang's message if it refuses the program. */
export async function bitcodeOf(program, { clang = '22', optimization = '2', debug = false } = {}) {
  const { suite, name, path } = program;
  const options = debug ? ['-g', ...program.options] : program.options;
  const setting = `spir64-${clang}-O${optimization}${debug ? '-g' : ''}`;
  const cached = join(toolsFolder, 'ir', setting, suite, name.replace(/\.cl$/, '.bc'));
  if (!existsSync(cached)) {
    const partial = `${cached}.${process.pid}`;
    mkdirSync(dirname(cached), { recursive: true });
    await promisify(execFile)(`clang-${clang}`, [...clangArguments(optimization, options), path, '-o', partial]);
    renameSync(partial, cached);
  }
  return readFileSync(cached);
}
