import { createHash } from 'node:crypto';
import { jobOf } from '../../src/api/compile.ts';
import { Inspector, printIr } from '../../src/api/inspect.ts';
import { compileJob } from '../../src/api/pipeline.ts';

/** Compiles as `--verify-each` does, and gives the binary. */
export function compileVerifying(input, options, print = undefined) {
  const job = jobOf(input, options);
  const observer = new Inspector({ verifyEach: true, printAfter: print && ['all'] }, job.backEnd, print);
  return compileJob({ ...job, observer }).output;
}

/** The IR text after each pass, verified. */
export function stagesOf(input, options) {
  const stages = [];
  compileVerifying(input, options, (printed) => {
    const [, pass, text] = printed.match(/^; \*\*\* IR after (\S+) \*\*\*\n(.*)\n$/s);
    stages.push({ pass, text });
  });
  return stages;
}

/** The IR text after one pass, which the file's name picks. */
export function someStageOf(input, options) {
  const job = jobOf(input, options);
  const { passes } = job.backEnd;
  let left = createHash('sha1').update(options.file).digest().readUInt16LE() % passes.length;
  let text = '';
  const inspect = (_, module) => {
    text = printIr(module);
  };
  compileJob({ ...job, observer: { inspects: () => left-- === 0, inspect } });
  return text;
}
