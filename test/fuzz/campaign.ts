// Feeds mutated inputs to a format's readers. Each must give a valid result or a diagnostic, in bounded time and memory.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VoluteError } from '../../src/index.ts';
import { Random } from '../support/random.ts';
import { findTool, scratchFolder } from '../support/tools.ts';
import { serve, worker } from '../support/worker.ts';
import { FORMATS } from './formats.ts';

const script = fileURLToPath(import.meta.url);
const HEAP_MIB = 1024;
const BATCH = 100;
const OUTPUTS_PER_VALIDATION = 500;

function attempt({ read, environment }, input, seconds) {
  const start = process.cpuUsage();
  let outcome = {};
  try {
    const output = read(input);
    outcome = { accepted: true, output: environment && output };
  } catch (error) {
    if (!(error instanceof VoluteError)) return { fault: error.stack };
  }
  const used = process.cpuUsage(start).user / 1e6;
  return used > seconds ? { fault: `took ${used} s` } : outcome;
}

if (process.argv[1] === script) {
  serve(({ format, inputs, seconds }) =>
    inputs.map((input) => Object.values(FORMATS[format].readers).map((reader) => attempt(reader, input, seconds))),
  );
}

/** For each input, an outcome for each reader. If the child hangs or dies, halving finds the input at fault. */
async function outcomesOf(send, inputs) {
  try {
    return await send(inputs);
  } catch ({ message }) {
    if (inputs.length === 1) return [[{ fault: message }]];
    const half = inputs.length >> 1;
    return [...(await outcomesOf(send, inputs.slice(0, half))), ...(await outcomesOf(send, inputs.slice(half)))];
  }
}

/** Collects distinct outputs, so that one run of the validator checks many. */
class OutputChecker {
  folder = scratchFolder();
  seen = new Set();
  waiting = new Map();

  constructor(
    readonly environment: string,
    readonly report: (fault: object) => void,
  ) {}

  add(output, origin) {
    const name = createHash('sha1').update(output).digest('hex');
    if (this.seen.has(name)) return;
    this.seen.add(name);
    this.waiting.set(name, origin);
    writeFileSync(join(this.folder, `${name}.spv`), output);
    if (this.waiting.size === OUTPUTS_PER_VALIDATION) this.flush();
  }

  validate(path) {
    return spawnSync(findTool('spirv-val'), ['--target-env', this.environment, path], { encoding: 'utf8' });
  }

  flush() {
    const { status, signal, stdout, stderr } = this.validate(this.folder);
    for (const [name, origin] of status === 0 ? [] : this.waiting) {
      if (!signal && !`${stdout}${stderr}`.includes(name)) continue;
      const verdict = this.validate(join(this.folder, `${name}.spv`));
      if (verdict.status)
        this.report({ ...origin, message: `invalid output: ${verdict.stderr.replace(/^.*?line \d+: /, '')}` });
    }
    this.waiting.clear();
    rmSync(this.folder, { recursive: true });
    mkdirSync(this.folder);
  }
}

/** The same seeds and number always give the same input. */
function mutatedInput(format, seeds, number) {
  const random = new Random(number);
  let input = random.pick(seeds);
  do input = FORMATS[format].mutate(random, input, random.pick(seeds));
  while (random.chance(0.3));
  return input;
}

/** Calls `report({ number, input, reader, message })` for each fault, and says how many inputs some reader accepted. */
export async function fuzz(format, { first = 0, count, folders = undefined, seconds = 5, report }) {
  const seeds = FORMATS[format].seeds(folders);
  const readers = Object.entries(FORMATS[format].readers);
  const checkers = readers.map(([, { environment }]) => environment && new OutputChecker(environment, report));
  const env = { ...process.env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` };
  const child = worker(script, { env });
  let accepted = 0;
  for (let start = first; start < first + count; start += BATCH) {
    const length = Math.min(BATCH, first + count - start);
    const inputs = Array.from({ length }, (_, at) => mutatedInput(format, seeds, start + at));
    const results = await outcomesOf((some) => child({ format, inputs: some, seconds }), inputs);
    for (const [at, outcomes] of results.entries()) {
      accepted += Number(outcomes.some((outcome) => outcome.accepted));
      for (const [index, { fault, output }] of outcomes.entries()) {
        const reader = outcomes.length === readers.length ? readers[index][0] : 'any';
        const origin = { number: start + at, input: inputs[at], reader };
        if (fault) report({ ...origin, message: fault });
        else if (output) checkers[index].add(output, origin);
      }
    }
  }
  for (const checker of checkers) checker?.flush();
  return accepted;
}
