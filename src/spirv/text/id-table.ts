// The assembler's ids: each `%name` gets the next free number when it is first written.
import { LIMITS } from '../../support/limits.ts';
import type { Id } from '../words.ts';
import { Char, type Lexer } from './lexer.ts';

/** The table, or a larger copy of it that has this index. */
function holding(table: Uint32Array, index: number): Uint32Array {
  if (index < table.length) return table;
  const grown = new Uint32Array(index * 2);
  grown.set(table);
  return grown;
}

export class IdTable {
  bound = 1;
  private readonly lexer: Lexer;
  /** By key; 0 until the name has an id. */
  private ids: Uint32Array = new Uint32Array(256);
  private types: Uint32Array = new Uint32Array(256);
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

  /** For the name that the lexer is at. Most names are numbers, which are their own keys and need no look-up. */
  key(): number {
    const { lexer } = this;
    const number = lexer.smallNumber(lexer.start + 1);
    const key = number >= 0 && number < LIMITS.idBound ? number * 2 : lexer.symbol() * 2 + 1;
    if (key >= this.ids.length) this.ids = holding(this.ids, key);
    if (this.ids[key] !== 0) return key;
    if (number < 0 && !lexer.isIdName()) lexer.refuse("an id is '%' and then letters, digits, '_', '.' or '-'");
    if (number > 0 && this.reserved) this.ids[key] = number;
    return key;
  }

  idOf(key: number): Id {
    if (this.ids[key] === 0) {
      while (this.reserved?.has(this.next)) this.next++;
      this.ids[key] = this.next++;
      this.bound = Math.max(this.bound, this.next);
    }
    return this.ids[key];
  }

  setType(value: Id, type: Id): void {
    if (value >= this.types.length) this.types = holding(this.types, value);
    this.types[value] = type;
  }

  typeOf(value: Id): Id {
    return this.types[value] ?? 0;
  }
}
