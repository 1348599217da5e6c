// Compiles source as `volute run` does for the emulator, and collects findings.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { irForEmulator } from '../../src/cli/run/emulator.ts';
import { FindingsError, openDevice } from '../../src/runtime/index.ts';
import { scratchFolder } from '../support/tools.ts';

const folder = scratchFolder();

/** The name's extension says the language. */
export function irOf(name, source, { checks = true, clangArguments = [] } = {}) {
  const path = join(folder, name);
  writeFileSync(path, source);
  return irForEmulator(path, undefined, { clang: 'clang-22', clangArguments: ['-w', ...clangArguments] }, checks);
}

export async function emulate(ir, options = {}) {
  return (await openDevice({ api: 'emulator', ...options })).load(await ir, options);
}

export function findingsOf(launch) {
  return launch.then(
    () => [],
    (error) => (error instanceof FindingsError ? error.findings : Promise.reject(error)),
  );
}
