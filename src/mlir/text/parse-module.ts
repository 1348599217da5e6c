// The way in for MLIR text.

import { createOperation } from '../dialect/index.ts';
import { type Operation, Region } from '../ir/operation.ts';
import { parseCustomForm } from './custom-parser.ts';
import { parseOperation } from './operation-parser.ts';
import { type ParseOptions, Parser } from './parser.ts';

/** Gives a builtin.module: the one that the text is, or one around its operations. It is not yet verified. */
export function parseModule(text: string, options: ParseOptions): Operation {
  const parser = new Parser(text, options, parseCustomForm);
  const top = createOperation('builtin.module', 0);
  parser.inRegion(top.addRegion(new Region()), (region) => {
    const block = region.append();
    while (parser.next !== '') {
      if (parser.next === '#' || parser.next === '!') parser.defineAlias();
      else block.append(parseOperation(parser));
    }
  });
  parser.checkAllDefined();
  const [only] = top.body;
  return top.body.length === 1 && only.name === top.name ? Object.assign(only, { block: undefined }) : top;
}
