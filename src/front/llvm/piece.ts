// Reads one function of a generated library, which holds a piece of IR text for each.
import { orderBlocks } from '../../ir/cfg.ts';
import type { Module } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { readModule } from './read.ts';

const DEFINITION_OR_USE = /\n%(\d+) = |\n(\d+):|%(\d+)/g;

/** A library is stored with each value named by its distance from the last one defined, which compresses far better. */
export function withDistances(definition: string): string {
  let last = 0;
  return definition.replace(/\n.*/s, (body) =>
    body.replace(DEFINITION_OR_USE, (_, value, label, used) => {
      if (used) return `%${last - used}`;
      const step = Number(value ?? label) - last;
      last += step;
      return `\n${step === 1 ? '' : step}${value ? '=' : ':'}`;
    }),
  );
}

function withValueNumbers(definition: string): string {
  let last = 0;
  return definition.replace(/\n.*/s, (body) =>
    body.replace(/\n(\d*)([=:])|%(-?\d+)/g, (_, step, mark, distance) => {
      if (distance) return `%${last - distance}`;
      last += Number(step || 1);
      return mark === '=' ? `\n%${last} = ` : `\n${last}:`;
    }),
  );
}

/**
 * Gives a module with that one definition, which is internal, and with declarations of what it calls. It shares its
 * types and constants with `sibling`.
 */
export function readPiece(definition: string, pieceOf: (callee: string) => string, sibling: Module): Module {
  const [symbol = '', ...callees] = new Set(definition.match(/(?<=@)[\w.]+/g));
  const declarations = callees.map((callee) => pieceOf(callee).replace(/^define (.*) \{\n.*/s, 'declare $1'));
  const piece = readModule([withValueNumbers(definition), ...declarations].join('\n'), symbol, { sibling });
  const [fn] = piece.definitions;
  orderBlocks(fn);
  fn.linkage = 'internal';
  fn.callingConvention = CallingConvention.SpirFunction;
  // Positions point into the library's text, which is not the module's.
  fn.position = -1;
  forEachInstruction(fn, (instruction) => {
    instruction.position = -1;
  });
  return piece;
}
