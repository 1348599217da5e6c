// The one walk over a legalized module before it is emitted. A large module does not fit the processor's cache, so
// everything that wants to see each function does so here, while that function is at hand.
import { calledFunction, type Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { someInstruction } from '../ir/rewrite.ts';
import { Pointees } from './pointees.ts';
import { isAbort } from './prepare/aborts.ts';
import { isMismatched } from './prepare/calls.ts';
import { isOversizedChoice } from './prepare/choices.ts';
import { References } from './references.ts';

export interface Survey {
  readonly references: References;
  readonly pointees: Pointees;
  /** Whether the module has any of the rare instructions that must be rewritten first. */
  readonly isIrregular: boolean;
}

function isIrregular(module: Module, instruction: Instruction): boolean {
  if (instruction.op !== Opcode.Call) return isOversizedChoice(instruction) || isAbort(instruction);
  return isMismatched(module, instruction) || calledFunction(instruction)?.isKernel === true;
}

export function surveyModule(module: Module): Survey {
  const references = new References(module);
  const pointees = new Pointees(module);
  let found = false;
  for (const fn of module.functions) {
    found ||= someInstruction(fn, (instruction) => isIrregular(module, instruction));
    references.scan(fn);
    pointees.scan(fn);
  }
  references.settle();
  pointees.settle();
  return { references, pointees, isIrregular: found };
}
