// Feeds mutated inputs to a format's readers. Each must give a valid result or a diagnostic, in bounded time and memory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { referenceErrors } from '../spirv/mutate.ts';
import { bundled } from '../support/bundled.ts';
import { scratchFolder } from '../support/tools.ts';
import { worker } from '../support/worker.ts';
import { FORMATS } from './formats.ts';

const HEAP_MIB = 1024;
const BATCH = 1000;
const script = bundled(new URL('trials.ts', import.meta.url));

/** Gives a function that tries a range of inputs. If the child hangs or dies, the input that it was at is tried alone. */
function trialsOf(format, seeds, sampled) {
  const progress = join(scratchFolder(), 'progress');
  const execArgv = [`--max-old-space-size=${HEAP_MIB}`, '--single-threaded-gc', '--min-semi-space-size=16'];
  const send = worker(script, { args: [format, progress], execArgv, timeout: 120_000 });
  return async function* tryRange(first, end) {
    try {
      if (first < end) yield await send({ seeds, first, end, sampled });
    } catch (error) {
      if (end - first === 1) return yield { faults: [{ number: first, reader: 'any', message: error.message }] };
      const last = Number.parseInt(readFileSync(progress, 'utf8'), 10);
      if (!(last >= first && last < end)) throw error;
      yield* tryRange(first, last);
      yield* tryRange(last, last + 1);
      yield* tryRange(last + 1, end);
    }
  };
}

function referenceFaults(format, outputs) {
  return Object.entries(FORMATS[format].readers).flatMap(([reader, { validIn }]) => {
    const own = outputs.filter((one) => one.reader === reader);
    const binaries = own.map(({ output }) => output);
    return (own.length > 0 ? referenceErrors(binaries, validIn) : []).flatMap((error, index) =>
      error ? { number: own[index].number, reader, message: `spirv-val refuses the output: ${error}` } : [],
    );
  });
}

/**
 * Gives a function that tries the next `count` inputs, calls `report({ number, reader, message })` for each fault, and
 * gives the totals so far. Volute's validator sees every SPIR-V output, and spirv-val the share `sampled` of them.
 */
export function fuzzerFor(format, { seeds, first = 0, sampled = 1, report }) {
  const tryRange = trialsOf(format, seeds, sampled);
  const totals = { inputs: 0, accepted: {}, sampled: 0, slowest: 0 };

  function add({ accepted = {}, faults, outputs = [], slowest = 0 }) {
    for (const fault of [...faults, ...referenceFaults(format, outputs)]) report(fault);
    for (const [reader, more] of Object.entries(accepted))
      totals.accepted[reader] = (totals.accepted[reader] ?? 0) + more;
    totals.sampled += outputs.length;
    totals.slowest = Math.max(totals.slowest, slowest);
  }

  return async (count) => {
    for (const end = totals.inputs + count; totals.inputs < end; ) {
      const start = first + totals.inputs;
      totals.inputs = Math.min(totals.inputs + BATCH, end);
      for await (const results of tryRange(start, first + totals.inputs)) add(results);
    }
    return totals;
  };
}
