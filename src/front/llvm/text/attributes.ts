// Attributes. Any word in an attribute's place is taken for one, so that those of a newer LLVM are skipped.
import { type Attributes, NO_ATTRIBUTES } from '../../../ir/annotation.ts';
import {
  type AttributeEntry,
  addMemoryEffects,
  addStringAttribute,
  KEPT_ATTRIBUTES,
  makeAttributes,
} from '../attributes.ts';
import { checkedAlignment } from '../normalize.ts';
import { type Lexer, Token } from './lexer.ts';
import type { Parser } from './parser.ts';
import { parseType } from './types.ts';

/** The words between the parentheses, less those that name a field. */
function parseWords(lexer: Lexer): string[] {
  lexer.expect(Token.LeftParen);
  return lexer.list(Token.RightParen, () => {
    lexer.accept(Token.Label);
    const { word } = lexer;
    return lexer.accept(Token.Word) ? word : lexer.expected('a keyword');
  });
}

/** `align 4`, `align(4)`, or `align=4` in a group. */
function parseNumber(lexer: Lexer): number {
  const isBracketed = lexer.accept(Token.LeftParen);
  lexer.accept(Token.Equals);
  const number = lexer.takeUnsigned();
  if (isBracketed) lexer.expect(Token.RightParen);
  return number;
}

/** After the word `align`. */
export function parseAlignment(parser: Parser): number {
  parser.subject = parser.lexer.start;
  return checkedAlignment(parseNumber(parser.lexer));
}

function parseKeywordAttribute(parser: Parser, entries: AttributeEntry[]): void {
  const { lexer, pointee } = parser;
  const { word } = lexer;
  const takes = KEPT_ATTRIBUTES.get(word)?.takes;
  lexer.next();
  if (takes === 'nothing') entries.push([word, true]);
  else if (takes === 'number') entries.push([word, word === 'align' ? parseAlignment(parser) : parseNumber(lexer)]);
  else if (takes === 'type' && pointee && !lexer.is(Token.LeftParen)) entries.push([word, pointee]);
  else if (takes === 'type') {
    lexer.expect(Token.LeftParen);
    entries.push([word, parseType(parser)]);
    lexer.expect(Token.RightParen);
  } else if (word === 'memory') {
    const effects = parseWords(lexer).join();
    addMemoryEffects(entries, effects.includes('read'), effects.includes('write'));
  } else if (word === 'captures') {
    if (parseWords(lexer).every((capture) => capture === 'none')) entries.push(['nocapture', true]);
  } else if (lexer.is(Token.LeftParen)) lexer.skipBracketed();
  else if (lexer.accept(Token.Equals)) lexer.next();
}

/** Reads attributes and `#n` groups up to another token, or to a word at which `stops` holds. */
export function parseAttributes(parser: Parser, stops: (parser: Parser) => boolean): Attributes {
  const { lexer } = parser;
  let entries: AttributeEntry[] | undefined;
  let groups = NO_ATTRIBUTES;
  for (;;) {
    if (lexer.is(Token.Hash) && typeof lexer.name === 'number') {
      // Like LLVM, take a group that is never defined to be empty.
      const group = parser.attributeGroups.get(lexer.name) ?? NO_ATTRIBUTES;
      groups = groups.size === 0 ? group : makeAttributes([...groups, ...group]);
      lexer.next();
    } else if (lexer.is(Token.String)) {
      entries ??= [];
      addStringAttribute(entries, lexer.takeString(), lexer.accept(Token.Equals) ? lexer.takeString() : '');
    } else if (lexer.is(Token.Word) && !stops(parser)) {
      entries ??= [];
      parseKeywordAttribute(parser, entries);
    } else return entries?.length ? makeAttributes([...groups, ...entries]) : groups;
  }
}

/** After the word `attributes`. */
export function parseAttributeGroup(parser: Parser): void {
  const { lexer } = parser;
  const name = lexer.takeName(Token.Hash, "a group's number, such as #0");
  lexer.expect(Token.Equals);
  lexer.expect(Token.LeftBrace);
  parser.attributeGroups.set(
    name,
    parseAttributes(parser, () => false),
  );
  lexer.expect(Token.RightBrace);
}
