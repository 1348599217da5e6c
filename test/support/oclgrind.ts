// Oclgrind as an OpenCL driver, for a child process.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './tools.ts';

/** With `checks`, it also looks for races and uninitialized values. `variables` are more of its settings. */
export function oclgrindEnvironment(checks, variables = {}) {
  const vendors = scratchFolder();
  writeFileSync(join(vendors, 'oclgrind.icd'), '/usr/lib/oclgrind/liboclgrind-rt-icd.so\n');
  const plugins = checks ? { OCLGRIND_DATA_RACES: '1', OCLGRIND_UNINITIALIZED: '1' } : {};
  return { ...process.env, OCL_ICD_VENDORS: vendors, VOLUTE_CACHE: 'off', ...plugins, ...variables };
}
