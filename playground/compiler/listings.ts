// Output as text, with the line of the input that each of its lines comes from.
import { printIr } from '../../src/api/inspect.ts';
import { compileJob, type Job, withRunner } from '../../src/api/pipeline.ts';
import { disassemble } from '../../src/index.ts';
import type { Pass } from '../../src/pipeline/pass.ts';
import { remainingPasses } from '../../src/pipeline/progress.ts';
import { Op } from '../../src/spirv/enums.generated.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { readModule } from '../../src/spirv/reader.ts';
import type { Listing } from '../messages.ts';
import { DERIVED, EDITED } from '../problems.ts';

/** Both capture a file and a line. */
const IR_NOTE = /,? !volute\.location !\{!"([^"]*)", i32 (\d+)[^}]*\}/;
const WGSL_NOTE = / \/\/ from (.*):(\d+)$/;

function editorLine(file: string, line: number): number {
  return file.replace(/^\.\//, '') === EDITED ? line : 0;
}

function withoutNotes(text: string, note: RegExp): Listing {
  const lines = text.split('\n');
  const origins = lines.map((line) => {
    const [, file = '', number] = note.exec(line) ?? [];
    return editorLine(file, Number(number));
  });
  return { text: lines.map((line) => line.replace(note, '')).join('\n'), origins };
}

/** For each instruction from the first function on, but for OpLine itself. */
function originsOf(binary: Uint8Array): number[] {
  const module = readModule(binary, DERIVED, anyExtendedSet);
  const [start = Infinity] = module.all(Op.Function);
  const origins: number[] = [];
  let origin = 0;
  for (const at of module.instructions.filter((each) => each >= start)) {
    const op = module.opcode(at);
    if (op === Op.Label || op === Op.FunctionEnd) origin = 0;
    if (op === Op.Line) {
      const [file, line] = module.operands(at);
      origin = editorLine(module.string(module.firstOperand(module.definition(file))), line);
    } else origins.push(origin);
  }
  return origins;
}

/** `traced` is the same module with an OpLine wherever the line changes. */
export function spirvListing(binary: Uint8Array, traced?: Uint8Array): Listing {
  const text = disassemble(binary);
  const left = traced && originsOf(traced);
  if (left?.length !== originsOf(binary).length) return { text };
  const backwards = text.split('\n').reverse();
  return { text, origins: backwards.map((line) => (/^\s*(OpLine |$)/.test(line) ? 0 : (left.pop() ?? 0))).reverse() };
}

export function wgslListing(job: Job): Listing {
  return withoutNotes(new TextDecoder().decode(compileJob(job).output), WGSL_NOTE);
}

/** `passes` are the first of the job's own. */
export function irListing(job: Job, passes: readonly Pass[]): Listing {
  const { module } = withRunner(job, (runner, module) => {
    runner.run(remainingPasses(module, passes));
    runner.settle();
  });
  return withoutNotes(printIr(module), IR_NOTE);
}
