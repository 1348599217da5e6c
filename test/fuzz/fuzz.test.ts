import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/tools.ts';
import { fuzzerFor } from './campaign.ts';
import { FORMATS } from './formats.ts';
import { SEED_TOOLS, seedSource } from './seeds.ts';

const seedsOf = seedSource();

for (const [format, { readers }] of Object.entries(FORMATS)) {
  test(`mutated .${format} files give a valid result or a diagnostic`, needs(...SEED_TOOLS, 'spirv-val'), async () => {
    const faults = [];
    const report = ({ number, reader, message }) => faults.push(`input ${number}, ${reader}: ${message}`);
    const { accepted } = await fuzzerFor(format, { seeds: seedsOf(format), report })(300);
    assert.deepEqual(faults, []);
    assert.deepEqual(Object.keys(accepted).sort(), Object.keys(readers).sort(), 'each reader gets to a result');
  });
}
