// The assembler's ids: each `%name` gets the next free number when it is first written.
import { LIMITS } from '../../support/limits.ts';
import type { Id } from '../words.ts';
import { Char, type Lexer } from './lexer.ts';

export class IdTable {
  bound = 1;
  private readonly lexer: Lexer;
  /** By the lexer's symbol; 0 until the name has an id. */
  private readonly ids: Id[] = [];
  private readonly types: Id[] = [];
  private reserved: Set<Id> | undefined = undefined;
  private next = 1;

  constructor(lexer: Lexer) {
    this.lexer = lexer;
  }

  /** Makes `%7` keep the number 7. It reads through the text with a lexer of its own. */
  reserveNumbers(scanner: Lexer): void {
    this.reserved = new Set();
    for (; !scanner.isAtEnd; scanner.advance()) {
      const id = scanner.first === Char.Percent ? scanner.smallNumber(scanner.start + 1) : 0;
      if (id >= LIMITS.idBound) scanner.refuse(`an id must be below ${LIMITS.idBound}`);
      this.reserved.add(id);
      this.bound = Math.max(this.bound, id + 1);
    }
  }

  /** The symbol of the name that the lexer is at. */
  symbol(): number {
    const { lexer, ids } = this;
    const symbol = lexer.symbol();
    if (symbol < ids.length) return symbol;
    if (!lexer.isIdName()) lexer.refuse("an id is '%' and then letters, digits, '_', '.' or '-'");
    while (ids.length < symbol) ids.push(0);
    ids.push(this.reserved ? Math.max(lexer.smallNumber(lexer.start + 1), 0) : 0);
    return symbol;
  }

  idOf(symbol: number): Id {
    if (this.ids[symbol] === 0) {
      while (this.reserved?.has(this.next)) this.next++;
      this.ids[symbol] = this.next++;
      this.bound = Math.max(this.bound, this.next);
    }
    return this.ids[symbol];
  }

  setType(value: Id, type: Id): void {
    this.types[value] = type;
  }

  typeOf(value: Id): Id {
    return this.types[value] ?? 0;
  }
}
