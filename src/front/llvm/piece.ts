// Reads one function of a generated library, which holds a piece of IR text for each.
import { orderBlocks } from '../../ir/cfg.ts';
import type { Module } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { readModule } from './read.ts';

/**
 * Gives a module with that one definition, which is internal, and with declarations of what it calls. It shares its
 * types and constants with `sibling`.
 */
export function readPiece(definition: string, pieceOf: (callee: string) => string, sibling: Module): Module {
  const [symbol = '', ...callees] = new Set(definition.match(/(?<=@)[\w.]+/g));
  const declarations = callees.map((callee) => pieceOf(callee).replace(/^define (.*) \{\n.*/s, 'declare $1'));
  const piece = readModule([definition, ...declarations].join('\n'), symbol, { sibling });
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
