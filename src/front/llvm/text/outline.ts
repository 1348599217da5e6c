// Finds where each top-level entity lies, without reading it. Entities refer to one another in any order, so knowing
// their places first spares every forward reference a placeholder, and debug info is read only where it is wanted.
import { type Lexer, type Name, Token } from './lexer.ts';

export interface Entity {
  /** A definition's sigil, or Word. */
  readonly token: Token;
  /** The defined name, or the leading keyword. */
  readonly name: Name;
  readonly start: number;
  /** What follows the keyword or the equals sign. */
  readonly body: number;
  /** The start of the next entity. */
  end: number;
}

const KEYWORDS: ReadonlySet<string> = new Set([
  'define',
  'declare',
  'attributes',
  'target',
  'source_filename',
  'module',
  'uselistorder',
  'uselistorder_bb',
]);

function mayBeDefined(token: Token): boolean {
  return (token >= Token.Local && token <= Token.Metadata) || token === Token.Summary;
}

function opensBracket(token: Token): boolean {
  return token === Token.LeftParen || token === Token.LeftBrace || token === Token.LeftBracket;
}

export const TOP_LEVEL = 'a definition or a declaration';

export function outline(lexer: Lexer): Entity[] {
  const entities: Entity[] = [];
  const end = lexer.source.bytes.length;
  for (lexer.seek(0); !lexer.is(Token.End); ) {
    const { token, start, word, name } = lexer;
    if (opensBracket(token) && entities.length > 0) {
      lexer.skipBracketed();
      continue;
    }
    lexer.next();
    // `target(…)` is a type.
    const isKeyword = KEYWORDS.has(word) && !lexer.is(Token.LeftParen);
    if (isKeyword || (mayBeDefined(token) && lexer.accept(Token.Equals))) {
      if (entities.length > 0) entities[entities.length - 1].end = start;
      entities.push({ token, name: isKeyword ? word : name, start, body: lexer.start, end });
    } else if (entities.length === 0) {
      lexer.seek(start);
      lexer.expected(`LLVM IR, which starts with ${TOP_LEVEL}`);
    }
  }
  return entities;
}
