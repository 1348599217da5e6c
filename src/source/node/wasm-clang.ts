// The WebAssembly clang in Node. It cannot see the disk, so it is handed the files that the source may include.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type ClangCall, type ClangOutcome, includeFolders } from '../toolchain.ts';
import { runWasmClang, WASM_CLANG } from '../wasm-clang.ts';
import type { Clang } from './cache.ts';

/** The disk's root is here, out of the way of the package's own /usr and /tmp. */
const DISK = '/disk';
const MEMORY = '/source';

function inside(path: string): string {
  return DISK + resolve(path).replaceAll('\\', '/').replace(/^\w:/, '');
}

/** A flag, or an argument of one, that ends in an absolute path. */
function withPathInside(argument: string): string {
  const [, before, path] = /^(-I|-isystem|-iquote|-fsanitize-ignorelist=|)(.*)$/s.exec(argument) as RegExpExecArray;
  return isAbsolute(path) ? before + inside(path) : argument;
}

/** Follows every `#include`, whatever conditions stand around it. */
class Includes {
  readonly files = new Map<string, string | Uint8Array>();
  private readonly folders: readonly string[];

  constructor(folders: readonly string[]) {
    this.folders = folders;
  }

  /** Says whether any file of that name is new. */
  find(name: string, beside: string): boolean {
    const known = this.files.size;
    for (const folder of [beside, ...this.folders]) this.add(resolve(folder, name));
    return this.files.size > known;
  }

  scan(text: string, folder: string): void {
    for (const [, name] of text.matchAll(/\b_{0,2}(?:has_)?include(?:_next)?[\s(]*["<]([^">\n]+)/g))
      this.find(name, folder);
  }

  private add(path: string): void {
    if (this.files.has(inside(path)) || !isFile(path)) return;
    const bytes = readFileSync(path);
    this.files.set(inside(path), bytes);
    this.scan(bytes.toString(), dirname(path));
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function includesOf({ flags, file, files }: ClangCall): Includes {
  const includes = new Includes(includeFolders(flags).filter((folder) => !files || folder !== '.'));
  if (!files) includes.find(file, '.');
  for (const [name, text] of files ?? []) {
    includes.files.set(`${MEMORY}/${name}`, text);
    includes.scan(text, '.');
  }
  for (const [index, flag] of flags.entries()) {
    const [, name] = /^-fsanitize-ignorelist=(.*)/.exec(flag) ?? [];
    if (name || flags[index - 1] === '-include') includes.find(name ?? flag, '.');
  }
  return includes;
}

async function run(call: ClangCall, onProgress?: (share: number) => void): Promise<ClangOutcome> {
  const clang = await import('@yowasp/clang');
  const includes = includesOf(call);
  const outside = (text: string): string => text.replace(new RegExp(`(^|[\\s'"])${DISK}/`, 'g'), '$1/');
  const absolute = (flag: string): string =>
    call.files && /^-I./.test(flag) && flag !== '-I.' ? `-I${resolve(flag.slice(2))}` : flag;
  const flags = [
    ...call.flags.map(absolute).map(withPathInside),
    `-fdebug-prefix-map=${DISK}=`,
    `-fmacro-prefix-map=${DISK}=`,
  ];
  const replacements = new Map([...(call.replacements ?? [])].map(([path, text]) => [withPathInside(path), text]));
  const surroundings = { files: includes.files, workingFolder: call.files ? MEMORY : inside('.'), onProgress };
  for (;;) {
    const { bitcode, log, filesRead } = await runWasmClang(
      clang,
      { ...call, flags, file: withPathInside(call.file), replacements },
      surroundings,
    );
    // The name in an `#include` may come from a macro.
    const [, includer, missing] = /^(.+?):\d+:\d+: fatal error: '(.+)' file not found/m.exec(outside(log)) ?? [];
    if (missing && includes.find(missing, dirname(includer))) continue;
    const onDisk = filesRead.filter((name) => name.startsWith(`${DISK}/`) || !call.files);
    return { bitcode, log: outside(log), filesRead: onDisk.map(outside) };
  }
}

export function findWasmClang(onProgress?: (share: number) => void): Clang | undefined {
  try {
    const manifest = join(createRequire(import.meta.url).resolve(WASM_CLANG), '../../package.json');
    return { identity: readFileSync(manifest, 'utf8'), run: (call) => run(call, onProgress) };
  } catch {
    return undefined;
  }
}
