// Files in the user's cache folder, for Node alone. An entry that is missing, damaged or unwritable only costs time.
// The launcher reads through this before anything else is loaded, so it imports little.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { crc32 } from 'node:zlib';

const LIMIT_BYTES = 512 << 20;
/** Only such files are ever removed, in case the folder holds others. */
const EXTENSION = '.volute-cache';
/** A smaller entry counts as this, so that there are never too many to list quickly. */
const LEAST_COUNTED_BYTES = 128 << 10;
const CHECKSUM_BYTES = 4;

/** A process trims the folder at its first write, and again when it has written this share of the limit. */
const TRIM_BYTES = LIMIT_BYTES / 8;
let bytesSinceTrim = TRIM_BYTES;

function systemFolder(): string {
  const { XDG_CACHE_HOME = '', LOCALAPPDATA = '' } = process.env;
  const named = process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME;
  return isAbsolute(named) ? named : join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

function inFolder<T>(access: (folder: string) => T): T | undefined {
  const { VOLUTE_CACHE } = process.env;
  if (VOLUTE_CACHE === 'off') return undefined;
  try {
    return access(VOLUTE_CACHE || join(systemFolder(), 'volute'));
  } catch {
    return undefined;
  }
}

/** Removes the entries that have gone unused for longest. */
function trim(folder: string): void {
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(EXTENSION) ? join(folder, name) : []));
  const entries = paths.map((path) => ({ path, size: 0, mtimeMs: 0, ...statSync(path, { throwIfNoEntry: false }) }));
  let total = 0;
  for (const { path, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    total += Math.max(size, LEAST_COUNTED_BYTES);
    if (total > LIMIT_BYTES) rmSync(path, { force: true });
  }
}

/** `name` must suit a file, and hold a hash of all that the entry depends on. */
export function readCache(name: string): Buffer | undefined {
  return inFolder((folder) => {
    const path = join(folder, name + EXTENSION);
    const stored = readFileSync(path);
    const data = stored.subarray(0, -CHECKSUM_BYTES);
    if (crc32(data) !== stored.readUInt32LE(data.length) || data.length === 0) return undefined;
    inFolder(() => utimesSync(path, new Date(), new Date()));
    return data;
  });
}

/** A reader sees the old entry or the new one, whole. */
export function writeCache(name: string, data: Uint8Array): void {
  inFolder((folder) => {
    if (data.length > TRIM_BYTES) return;
    const partial = join(folder, `${name}.${Math.random()}${EXTENSION}`);
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(data));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(partial, Buffer.concat([data, checksum]));
      renameSync(partial, join(folder, name + EXTENSION));
    } finally {
      rmSync(partial, { force: true });
    }
    bytesSinceTrim += data.length;
    if (bytesSinceTrim < TRIM_BYTES) return;
    bytesSinceTrim = 0;
    trim(folder);
  });
}
