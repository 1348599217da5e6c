// Fuzzes the readers: fuzz.ts [FORMAT…] [--count N] [--first N] [--seeds FOLDER]… [--seconds N] [--out FOLDER]
// Prints each kind of fault once, and saves the shortest input that shows it.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fuzz } from '../fuzz/campaign.ts';
import { FORMATS } from '../fuzz/formats.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '200000' },
    first: { type: 'string', default: '0' },
    seconds: { type: 'string', default: '5' },
    seeds: { type: 'string', multiple: true },
    out: { type: 'string' },
  },
});
const out = flags.out ?? mkdtempSync(join(tmpdir(), 'volute-fuzz-'));
mkdirSync(out, { recursive: true });

/** Faults are of one kind if they differ only in numbers and names. */
function kindOf(message) {
  const [first, second = ''] = message.split('\n');
  return `${first.replace(/'.*?'|\d+/g, '')}${second.trimStart().startsWith('at ') ? second : ''}`;
}

for (const format of positionals.length > 0 ? positionals : Object.keys(FORMATS)) {
  const kinds = new Map();
  let faults = 0;
  const report = ({ number, input, reader, message }) => {
    faults++;
    const known = kinds.get(kindOf(message));
    const path = known?.path ?? join(out, `${number}-${reader}.${format}`);
    if (!known) console.log(`${path} (${reader}): ${message.split('\n').slice(0, 4).join('\n').trimEnd()}`);
    if (known && known.length <= input.length) return;
    kinds.set(kindOf(message), { path, length: input.length });
    writeFileSync(path, input);
  };
  const [count, first, seconds] = [flags.count, flags.first, flags.seconds].map(Number);
  const accepted = await fuzz(format, { first, count, seconds, folders: flags.seeds, report });
  console.log(`${format}: ${count} inputs, ${accepted} accepted, ${faults} faults of ${kinds.size} kinds`);
  if (faults > 0) process.exitCode = 1;
}
