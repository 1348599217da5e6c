// Fuzzes the readers: fuzz.ts [FORMAT…] [--count N] [--first N] [--sampled SHARE] [--seeds FOLDER]… [--out FOLDER]
// Prints each kind of fault once, and saves the shortest input that shows it.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fuzzerFor } from '../fuzz/campaign.ts';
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

/** Gives a function that tries more inputs of the format, and prints the totals. */
function campaignOf(format) {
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
  const fuzz = fuzzerFor(format, { seeds, first, sampled, report });
  return async (more) => {
    const totals = await fuzz(more);
    const accepted = Object.entries(totals.accepted).map((entry) => entry.join(' '));
    console.log(
      `${format}: ${totals.inputs} inputs, ${faults} faults of ${kinds.size} kinds; accepted by ${accepted.join(', ')}; ` +
        `spirv-val saw ${totals.sampled}; the slowest took ${totals.slowest.toFixed(2)} s`,
    );
    if (faults > 0) process.exitCode = 1;
  };
}

// The formats take turns, so that a run that is stopped has covered them all.
const ROUND = 10_000;
const campaigns = (positionals.length > 0 ? positionals : Object.keys(FORMATS)).map(campaignOf);
for (let done = 0; done < count; done += ROUND) {
  for (const campaign of campaigns) await campaign(Math.min(ROUND, count - done));
}
