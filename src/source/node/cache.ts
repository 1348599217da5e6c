// Keeps what clang made in the user's cache folder. An entry holds for as long as every file that was read has the same
// content, and no file has appeared that an `#include` would now find first.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { cacheKey } from '../../runtime/cache-key.ts';
import { readCache, writeCache } from '../../runtime/user-cache.ts';
import { type ClangCall, type ClangOutcome, includeFolders } from '../toolchain.ts';

export interface Clang {
  /** Changes whenever the compiler does. */
  readonly identity: string;
  run(call: ClangCall): Promise<ClangOutcome>;
}

interface Heading extends Omit<ClangOutcome, 'bitcode'> {
  /** Paths, each with the hash of its content, or null where there is no file. */
  readonly contents: readonly (readonly [path: string, hash: string | null])[];
}

const INCLUDE_VARIABLES = ['CPATH', 'C_INCLUDE_PATH', 'CPLUS_INCLUDE_PATH', 'CCC_OVERRIDE_OPTIONS'];
/** These give another result each time. */
const TIME_MACROS = /__(DATE|TIME|TIMESTAMP)__/;

function hashOf(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

function contentOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function hashOfFile(path: string): string | null {
  const content = contentOf(path);
  return content ? hashOf(content) : null;
}

/** A file that was saved while clang ran may not be the one that it read. */
function wasLastChangedBefore(path: string, time: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? time) < time;
}

/** Where a file of the same name as one that was read could take its place. */
function rivalsOf(filesRead: readonly string[], { flags, file, files }: ClangCall): string[] {
  const own = includeFolders(flags.filter((flag) => flag !== '-isystem' && flag !== '-idirafter'));
  const searched = [...(files ? [] : [dirname(file)]), ...own].map((folder) => resolve(folder));
  const within = (path: string): string[] =>
    searched.map((folder) => relative(folder, path)).filter((name) => !name.startsWith('..'));
  const owners = filesRead.filter((path) => within(path).length > 0);
  const folders = new Set([...searched, ...owners.map((path) => resolve(dirname(path)))]);
  return owners.flatMap(within).flatMap((name) => [...folders].map((folder) => join(folder, name)));
}

function load(name: string): ClangOutcome | undefined {
  const entry = readCache(name);
  if (!entry) return undefined;
  const end = entry.indexOf(0);
  const { contents, ...rest }: Heading = JSON.parse(entry.toString('utf8', 0, end));
  const holds = contents.every(([path, hash]) => hashOfFile(path) === hash);
  return holds ? { ...rest, bitcode: entry.subarray(end + 1) } : undefined;
}

export async function runCached(clang: Clang, call: ClangCall): Promise<ClangOutcome> {
  const { flags, file, sequel, files, replacements = [] } = call;
  const text = files ? [...files].join('\0') : contentOf(file)?.toString('latin1');
  const variables = INCLUDE_VARIABLES.map((variable) => process.env[variable]);
  const name = cacheKey(
    'source',
    JSON.stringify([clang.identity, process.cwd(), variables, flags, file, sequel, text, ...replacements]),
  );
  const known = load(name);
  if (known) return known;
  const started = Date.now();
  const outcome = await clang.run(call);
  const { bitcode, log, filesRead } = outcome;
  const isSteady = filesRead.every((path) => wasLastChangedBefore(path, started)) && !TIME_MACROS.test(text ?? '');
  if (!bitcode || !isSteady || flags.some((flag) => flag.startsWith('@'))) return outcome;
  const paths = new Set([...filesRead, ...rivalsOf(filesRead, call)]);
  const heading: Heading = { log, filesRead, contents: [...paths].map((path) => [path, hashOfFile(path)]) };
  writeCache(name, Buffer.concat([Buffer.from(`${JSON.stringify(heading)}\0`), bitcode]));
  return outcome;
}
