// A file that carries precompiled inputs to a machine without clang or the third-party sources.
import { readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';

export function writePack(path, contents) {
  writeFileSync(path, gzipSync(serialize(contents)));
}

export function readPack(path) {
  return deserialize(gunzipSync(readFileSync(path)));
}
