// The child process of a campaign: makes each mutated input and gives it to the readers of its format.
import { createHash } from 'node:crypto';
import { openSync, writeSync } from 'node:fs';
import { VoluteError, validate } from '../../src/index.ts';
import { serve } from '../support/worker.ts';
import { FORMATS, trialOf } from './formats.ts';

const SECONDS = 5;
const [format, progressPath] = process.argv.slice(2);
const progress = openSync(progressPath, 'w');
const seen = new Set();
let seeds: Buffer[] | undefined;

/** Many mutations change nothing that reaches the output. */
function isNew(output) {
  return seen.size < seen.add(createHash('sha1').update(output).digest().readUIntLE(0, 6)).size;
}

function firstFault(binary, target) {
  return validate(binary, { target })[0];
}

function faultInOutput({ validIn, readBack }, output) {
  try {
    readBack?.(output);
    const fault = validIn && firstFault(output, validIn);
    return fault && `invalid output: ${fault.message}\n${fault.instruction}`;
  } catch (error) {
    return error instanceof VoluteError ? `invalid output: ${error.diagnostics[0].message}` : error.stack;
  }
}

function faultInRefusal(error) {
  if (!(error instanceof VoluteError)) return error.stack;
  return error.diagnostics.every(({ file }) => file) ? undefined : `a refusal has no place: ${error.message}`;
}

/** Gives the fault, if there is one. */
function faultIn({ input, reader: name, random }, number, results) {
  const reader = FORMATS[format].readers[name];
  try {
    const output = reader.read(input, random);
    results.accepted[name] = (results.accepted[name] ?? 0) + 1;
    if (!(reader.validIn || reader.readBack) || !isNew(output)) return undefined;
    if (reader.copies && firstFault(input, reader.validIn)) return undefined;
    const fault = faultInOutput(reader, output);
    const isSampled = !fault && reader.validIn && !reader.copies && random.chance(results.sampled);
    if (isSampled) results.outputs.push({ number, reader: name, output });
    return fault;
  } catch (error) {
    return faultInRefusal(error);
  }
}

serve((request) => {
  const { first, end, sampled } = request;
  const results = { sampled, accepted: {}, faults: [], outputs: [], slowest: 0 };
  seeds ??= request.seeds;
  for (let number = first; number < end; number++) {
    writeSync(progress, `${number}\n`, 0);
    const trial = trialOf(format, seeds, number);
    const start = process.cpuUsage();
    const fault = faultIn(trial, number, results);
    const { user, system } = process.cpuUsage(start);
    const seconds = (user + system) / 1e6;
    const message = fault ?? (seconds > SECONDS ? `took ${Math.round(seconds)} s` : undefined);
    if (message) results.faults.push({ number, reader: trial.reader, message });
    results.slowest = Math.max(results.slowest, seconds);
  }
  return results;
});
