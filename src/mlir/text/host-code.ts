// A conversion leaves its source beside the spirv.module. That code is in other dialects' custom forms, which are not
// parsed: the function that holds it is kept as text, and printed as it was.
import { definitionOf } from '../dialect/index.ts';
import { stringAttribute } from '../ir/attributes.ts';
import { reportsOf } from '../ir/failure.ts';
import type { Operation } from '../ir/operation.ts';
import type { Parser } from './parser.ts';

const HOST_OPERATION =
  /(?<![\w"#!@%.])(?:affine|arith|bufferization|cf|complex|gpu|index|linalg|llvm|math|memref|scf|tensor|ub|vector)\.[\w.]+/g;

function isHostCode({ options }: Parser, op: Operation, body: string, hasAttributions: boolean): boolean {
  if (options.skipHostCode) return !body.includes('spirv.module');
  // Operations of the dialect must not pass unverified, unless they are only left over in a kernel's source.
  if (op.name !== 'gpu.func' && /(?<![#!])\bspirv\./.test(body)) return false;
  return hasAttributions || (body.match(HOST_OPERATION) ?? []).some((name) => !definitionOf(name));
}

/** Keeps the operation's text, from its name to where the parser stands. */
export function keepAsText(parser: Parser, op: Operation): void {
  op.keptText = parser.withoutAliases(parser.text.slice(op.offset, parser.previousEnd));
}

/** Moves past the body that comes next if it is host code. The function then counts as a declaration. */
export function skipHostBody(parser: Parser, op: Operation, hasAttributions: boolean): boolean {
  if (op.name !== 'func.func' && op.name !== 'gpu.func') return false;
  const start = parser.previousEnd;
  let body = '';
  // A stray bracket is better reported by the parser.
  reportsOf(() => {
    body = parser.balanced();
  });
  if (body === '' || !isHostCode(parser, op, body, hasAttributions)) {
    parser.moveTo(start);
    return false;
  }
  op.attributes.set('sym_visibility', stringAttribute('private'));
  keepAsText(parser, op);
  return true;
}
