// From the problems that passes record to diagnostics with a place.

import { printInstruction } from '../front/llvm/print/module.ts';
import type { Module } from '../ir/module.ts';
import type { Problem } from '../ir/problem.ts';
import { type Diagnostic, type SourceLocation, VoluteError } from '../support/diagnostic.ts';

/** More than anyone reads, and printing an instruction takes a walk of its function. */
const MOST_DIAGNOSTICS = 100;

/** Under full debug information a location holds more, and may stand for no line. */
function originOf(part: { location: SourceLocation | undefined } | undefined): Pick<Diagnostic, 'origin'> | undefined {
  const { file = '', line = 0, column = 0 } = part?.location ?? {};
  return line > 0 ? { origin: { file, line, column } } : undefined;
}

function diagnosticOf(module: Module, { message, global, instruction }: Problem): Diagnostic {
  const position = [instruction, global].find((part) => part && part.position >= 0)?.position;
  const fn = global?.kind === 'function' ? global : undefined;
  const isPlaced = module.source && position !== undefined;
  return {
    severity: 'error',
    message: global && !fn && !isPlaced ? `@${global.name}: ${message}` : message,
    file: module.file,
    ...(isPlaced && module.source?.placeOf(position)),
    ...(fn && { function: fn.name }),
    ...(fn && instruction && { instruction: printInstruction(module, fn, instruction) }),
    ...(originOf(instruction) ?? originOf(global)),
  };
}

/** Each names its function but not its instruction, whose body may be gone by now. */
export function warningsOf(module: Module): Diagnostic[] {
  return module.warnings.map(({ message, global, instruction }) => ({
    severity: 'warning',
    message,
    file: module.file,
    ...(instruction && instruction.position >= 0 && module.source?.placeOf(instruction.position)),
    function: global?.name,
    ...originOf(instruction),
  }));
}

/** Refuses the module if it has problems. Inlining and splitting can record one several times. */
export function throwProblems(module: Module): void {
  if (module.problems.length === 0) return;
  const diagnostics = module.problems.slice(0, MOST_DIAGNOSTICS).map((problem) => diagnosticOf(module, problem));
  const keyOf = ({ message, line, column, instruction, function: fn }: Diagnostic): string =>
    JSON.stringify(line ? [message, line, column] : [message, fn, instruction]);
  const distinct = [...new Map(diagnostics.map((diagnostic) => [keyOf(diagnostic), diagnostic])).values()];
  distinct.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const left = module.problems.length - diagnostics.length;
  if (left > 0) distinct.push({ severity: 'note', file: module.file, message: `${left} more errors are not shown` });
  throw new VoluteError(distinct);
}
