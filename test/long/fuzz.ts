// Fuzzes the readers: fuzz.ts [FORMAT…] [--count N] [--first N] [--sampled SHARE] [--seeds FOLDER]… [--out FOLDER]
// Prints each kind of fault once, and saves the shortest input that shows it.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fuzz } from '../fuzz/campaign.ts';
import { FORMATS, trialOf } from '../fuzz/formats.ts';
import { seedSource } from '../fuzz/seeds.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '200000' },
    first: { type: 'string', default: '0' },
    sampled: { type: 'string', default: '0.1' },
    seeds: { type: 'string', multiple: true },
    out: { type: 'string' },
  },
});
const [count, first, sampled] = [flags.count, flags.first, flags.sampled].map(Number);
const out = flags.out ?? mkdtempSync(join(tmpdir(), 'volute-fuzz-'));
mkdirSync(out, { recursive: true });
const seedsOf = seedSource(flags.seeds);

/** Faults are of one kind if they differ only in numbers and names. */
function kindOf(message) {
  const [head, second = ''] = message.split('\n');
  return `${head.replace(/'.*?'|%\w+|\d+/g, '')}${second.trimStart().startsWith('at ') ? second : ''}`;
}

for (const format of positionals.length > 0 ? positionals : Object.keys(FORMATS)) {
  const seeds = seedsOf(format);
  const kinds = new Map();
  let faults = 0;
  const report = ({ number, reader, message }) => {
    faults++;
    const { input } = trialOf(format, seeds, number);
    const known = kinds.get(kindOf(message));
    const path = known?.path ?? join(out, `${number}-${reader}.${format}`);
    if (!known) console.log(`${path}: ${message.split('\n').slice(0, 4).join('\n').trimEnd()}`);
    if (known && known.length <= input.length) return;
    kinds.set(kindOf(message), { path, length: input.length });
    writeFileSync(path, input);
  };
  const totals = await fuzz(format, { seeds, first, count, sampled, report });
  const accepted = Object.entries(totals.accepted).map((entry) => entry.join(' '));
  console.log(`${format}: ${count} inputs from ${seeds.length} seeds, ${faults} faults of ${kinds.size} kinds`);
  console.log(`  accepted by ${accepted.join(', ')}; spirv-val saw ${totals.sampled} outputs`);
  console.log(`  ${totals.seconds.toFixed(0)} s of processor time, and ${totals.slowest.toFixed(2)} s for the slowest input`);
  if (faults > 0) process.exitCode = 1;
}
