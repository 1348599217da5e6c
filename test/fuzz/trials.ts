// The child process of a campaign: makes each mutated input and gives it to the readers of its format.
import { createHash } from 'node:crypto';
import { openSync, writeSync } from 'node:fs';
import { VoluteError, validate } from '../../src/index.ts';
import { serve } from '../support/worker.ts';
import { ENVIRONMENTS, FORMATS, mutatedInput } from './formats.ts';

const SECONDS = 5;
const [format, progressPath] = process.argv.slice(2);
const progress = openSync(progressPath, 'w');
const seen = new Set();

/** Many mutations change nothing that reaches the output. */
function isNew(output) {
  return seen.size < seen.add(createHash('sha1').update(output).digest().readUIntLE(0, 6)).size;
}

function faultInOutput({ validIn, readBack }, output) {
  try {
    readBack?.(output);
    const [fault] = validIn ? validate(output, { target: ENVIRONMENTS[validIn] }) : [];
    return fault && `invalid output: ${fault.message}\n${fault.instruction}`;
  } catch (error) {
    return error instanceof VoluteError ? `invalid output: ${error.diagnostics[0].message}` : error.stack;
  }
}

function faultInRefusal(error) {
  if (!(error instanceof VoluteError)) return error.stack;
  return error.diagnostics.every(({ file }) => file) ? undefined : `a refusal has no place: ${error.message}`;
}

function tryInput(seeds, number, results) {
  const { input, random } = mutatedInput(format, seeds, number);
  const accepting = new Set();
  const start = process.cpuUsage();
  for (const [name, reader] of Object.entries(FORMATS[format].readers)) {
    if (reader.after && !accepting.has(reader.after)) continue;
    let message: string | undefined;
    try {
      const output = reader.read(input, random);
      accepting.add(name);
      results.accepted[name] = (results.accepted[name] ?? 0) + 1;
      const isExcused = reader.onlyValidAfter && !accepting.has(reader.onlyValidAfter);
      if (isExcused || !(reader.validIn || reader.readBack) || !isNew(output)) continue;
      message = faultInOutput(reader, output);
      if (!message && reader.validIn && random.chance(results.sampled))
        results.outputs.push({ number, reader: name, output });
    } catch (error) {
      message = faultInRefusal(error);
    }
    if (message) results.faults.push({ number, reader: name, message });
  }
  const { user, system } = process.cpuUsage(start);
  const seconds = (user + system) / 1e6;
  results.slowest = Math.max(results.slowest, seconds);
  if (seconds > SECONDS) results.faults.push({ number, reader: 'any', message: `took ${Math.round(seconds)} s` });
}

serve(({ seeds, first, end, sampled }) => {
  const results = { sampled, accepted: {}, faults: [], outputs: [], slowest: 0 };
  for (let number = first; number < end; number++) {
    writeSync(progress, `${number}\n`, 0);
    tryInput(seeds, number, results);
  }
  return results;
});
