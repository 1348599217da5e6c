// A file that carries precompiled inputs to a machine without clang or the third-party sources.
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

export function writePack(path, contents) {
  writeFileSync(path, gzipSync(JSON.stringify(contents)));
}

/** A `Buffer` comes back as one. */
export function readPack(path) {
  const revive = (_, value) => (value?.type === 'Buffer' ? Buffer.from(value.data) : value);
  return JSON.parse(gunzipSync(readFileSync(path)).toString(), revive);
}
