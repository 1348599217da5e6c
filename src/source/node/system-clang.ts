// A clang that is a program of the system.
import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { LIMITS } from '../../support/limits.ts';
import {
  type ClangCall,
  type ClangOutcome,
  inputArguments,
  type MemoryFiles,
  prerequisitesOf,
  replacementFlags,
} from '../toolchain.ts';
import type { Clang } from './cache.ts';

/** PATH may name what is missing, unreadable or no folder. */
function programsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function nameOf(path: string): string {
  return basename(path, '.exe');
}

/** Distributions name each release `clang-N`, and their plain `clang` is often the oldest. */
function locate(wanted: string | undefined): string | undefined {
  if (wanted !== undefined && basename(wanted) !== wanted) return resolve(wanted);
  const programs = (process.env.PATH ?? '').split(delimiter).flatMap(programsIn);
  if (wanted !== undefined) return programs.find((path) => nameOf(path) === nameOf(wanted));
  const versionOf = (path: string): number => Number(/^clang-(\d+)$/.exec(nameOf(path))?.[1] ?? 0);
  return programs.filter((path) => /^clang(-\d+)?$/.test(nameOf(path))).sort((a, b) => versionOf(b) - versionOf(a))[0];
}

function writeFiles(folder: string, files: MemoryFiles): string {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** In memory, `-I.` is the folder of the files given, and any other relative folder is the caller's. */
function withAbsoluteFolders(flags: readonly string[]): string[] {
  return flags.map((flag, index) => {
    if (flags[index - 1] === '-I') return resolve(flag);
    return /^-I./.test(flag) && flag !== '-I.' ? `-I${resolve(flag.slice('-I'.length))}` : flag;
  });
}

async function run(program: string, call: ClangCall): Promise<ClangOutcome> {
  const scratch = mkdtempSync(join(tmpdir(), 'volute-'));
  try {
    const rule = join(scratch, 'rule');
    const cwd = call.files && writeFiles(join(scratch, 'source'), call.files);
    const flags = cwd ? withAbsoluteFolders(call.flags) : call.flags;
    const replacing = replacementFlags(call, (name, text) => join(writeFiles(scratch, new Map([[name, text]])), name));
    const args = [...flags, ...replacing, '-MD', '-MT', 'x', '-MF', rule, '-o', '-', ...inputArguments(call)];
    return await new Promise((settle) => {
      const options = { cwd, encoding: 'buffer', maxBuffer: LIMITS.inputBytes } as const;
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        const log = stderr.toString() || (error ? `${program} ended with ${error.signal ?? error.code}` : '');
        const named = existsSync(rule) ? prerequisitesOf(readFileSync(rule, 'utf8')) : [];
        settle({ bitcode: error ? undefined : stdout, log, filesRead: cwd ? named.filter(isAbsolute) : named });
      });
      // It may end without reading any.
      child.stdin?.on('error', () => undefined).end(call.sequel);
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function findSystemClang(wanted: string | undefined): Clang | undefined {
  const program = locate(wanted);
  if (!program || !existsSync(program)) return undefined;
  const { size, mtimeMs } = statSync(program);
  return { identity: `${realpathSync(program)} ${size} ${mtimeMs}`, run: (call) => run(program, call) };
}
