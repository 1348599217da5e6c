import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { needs, root } from '../support/tools.ts';
import { fuzz } from './campaign.ts';
import { FORMATS } from './formats.ts';

const folders = [join(root, 'test/llvm/inputs')];

for (const format of Object.keys(FORMATS)) {
  test(`mutated .${format} files give a valid result or a diagnostic`, needs('llvm-as-22', 'spirv-val'), async () => {
    const faults = [];
    const report = ({ number, reader, message }) => faults.push(`input ${number}, ${reader}: ${message}`);
    const accepted = await fuzz(format, { count: 300, folders, report });
    assert.deepEqual(faults, []);
    assert.ok(accepted > 0);
  });
}
