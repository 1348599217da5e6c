// The notation for an operation's custom form, which both the parser and the printer follow.
//
//   %name  operands      !name  their types      %*, !*  all operands, and their types
//   #name  an attribute  @name  a symbol's name  *name   an array attribute without its brackets
//   "name" an enumerant in quotes                =name   an enumerant as a bare word
//   {}  the other attributes    {attributes}  the same after that keyword
//   (? … ?)  present only if its first named part is      &name  a directive of directives.ts
//
// Anything else stands for itself. A space before a part is printed only if the part prints something.
import type { OpFamily } from '../ir/definition.ts';

export type Sigil = '%' | '!' | '#' | '@' | '*' | '"' | '=' | '&' | '{';

export interface Part {
  readonly sigil: Sigil | 'literal' | 'group';
  readonly name: string;
  readonly space: string;
  /** Of a group. */
  readonly parts: readonly Part[];
}

const TOKEN = /(\s*)(?:([%!#@*"=&])(\w+|\*)"?|\{(\w*)\}|(\(\?|\?\)|->|\w+|\S))/g;

/** Only remembers what was decoded, so it holds no state of a compilation. */
const DECODED = /* @__PURE__ */ new WeakMap<OpFamily, readonly Part[]>();

function decode(syntax: string): Part[] {
  const top: Part[] = [];
  let parts = top;
  for (const [, space, sigil, name, keyword, literal] of ` ${syntax}`.matchAll(TOKEN)) {
    if (literal === '(?') {
      parts = [];
      top.push({ sigil: 'group', name: '', space: '', parts });
    } else if (literal === '?)') parts = top;
    else if (literal) parts.push({ sigil: 'literal', name: literal, space, parts: [] });
    else parts.push({ sigil: (sigil as Sigil | undefined) ?? '{', name: name ?? keyword, space, parts: [] });
  }
  return top;
}

export function syntaxOf(family: OpFamily): readonly Part[] {
  const parts = DECODED.get(family) ?? decode(family.syntax);
  DECODED.set(family, parts);
  return parts;
}
