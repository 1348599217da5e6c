// A module that has been read: its words, unchanged, and indexes into them. An instruction is known by `at`, the offset
// of its first word. Every opcode and enumerant is in the grammar and every instruction has the operands that the
// grammar gives it. Nothing else is promised: an id may be undefined, or of the wrong sort.
import { type Place, refuse } from '../support/diagnostic.ts';
import { type Op, OperandKind } from './enums.generated.ts';
import { type GrammarTable, instructionOf } from './grammar.ts';
import type { Version } from './version.ts';
import { type Id, stringEnd } from './words.ts';

/** In `kinds`: a later word of a string or a wide number, or an instruction's first word. */
export const NO_OPERAND = 255;

export interface ExtendedSet {
  readonly name: string;
  /** Missing for a set that the reader did not know. */
  readonly instructions: GrammarTable | undefined;
}

/** Whether an operand of this kind uses an id. The result type does, the result id does not. */
export function isIdUse(kind: OperandKind): boolean {
  return (
    kind === OperandKind.IdRef ||
    kind === OperandKind.IdResultType ||
    kind === OperandKind.IdScope ||
    kind === OperandKind.IdMemorySemantics
  );
}

/** An empty table, large enough for the grammar's opcodes to leave it a plain array. */
export function byOpcode<T>(): (T | undefined)[] {
  return new Array<T | undefined>(8192).fill(undefined);
}

export class SpirvModule {
  readonly file: string;
  /** Header included, in the host's byte order. */
  readonly words: Uint32Array;
  /** The `OperandKind` of the operand that starts at each word, or `NO_OPERAND`. A pair is given as its two halves. */
  readonly kinds: Uint8Array;
  /** Each instruction's offset, in order. */
  instructions: Uint32Array = new Uint32Array(0);
  /** For each id, the offset of its definition, or 0. Every defined id is below its length. */
  definitions: Uint32Array = new Uint32Array(0);
  readonly extendedSets = new Map<Id, ExtendedSet>();
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  constructor(words: Uint32Array, file: string) {
    this.file = file;
    this.words = words;
    this.kinds = new Uint8Array(words.length).fill(NO_OPERAND);
  }

  get version(): Version {
    return this.words[1];
  }

  get generator(): number {
    return this.words[2];
  }

  get bound(): number {
    return this.words[3];
  }

  /** `Op.Nop` at 0, so that `opcode(definition(id))` is safe for an undefined id. */
  opcode(at: number): Op {
    return at === 0 ? 0 : this.words[at] & 0xffff;
  }

  /** The offset after the instruction. */
  end(at: number): number {
    return at + (this.words[at] >>> 16);
  }

  /** 0 if the instruction has none. */
  resultType(at: number): Id {
    return this.kinds[at + 1] === OperandKind.IdResultType ? this.words[at + 1] : 0;
  }

  /** 0 if the instruction has none. */
  resultId(at: number): Id {
    const position = this.kinds[at + 1] === OperandKind.IdResultType ? at + 2 : at + 1;
    return this.kinds[position] === OperandKind.IdResult ? this.words[position] : 0;
  }

  /** The offset of the first operand after the result type and result id. */
  firstOperand(at: number): number {
    const position = this.kinds[at + 1] === OperandKind.IdResultType ? at + 2 : at + 1;
    return this.kinds[position] === OperandKind.IdResult ? position + 1 : position;
  }

  /** The words after the result type and result id. */
  operands(at: number): Uint32Array {
    return this.words.subarray(this.firstOperand(at), this.end(at));
  }

  /** The offset of the instruction that defines the id, or 0. */
  definition(id: Id): number {
    return id < this.definitions.length ? this.definitions[id] : 0;
  }

  /** The opcode that defines the id, or `Op.Nop`. */
  opcodeOf(id: Id): Op {
    return this.opcode(this.definition(id));
  }

  /** A value's type, or 0. */
  typeOf(id: Id): Id {
    return this.resultType(this.definition(id));
  }

  /** The string that starts at a word. */
  string(position: number): string {
    const { words } = this;
    const length = this.stringEnd(position) - position;
    const bytes = new Uint8Array(words.buffer, words.byteOffset + position * 4, length * 4);
    return this.decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** The offset after the string that starts at a word. */
  stringEnd(position: number): number {
    return stringEnd(this.words, position, this.words.length);
  }

  /** The offsets of all instructions with this opcode. */
  all(op: Op): number[] {
    const found: number[] = [];
    const { words, instructions } = this;
    for (let index = 0; index < instructions.length; index++) {
      if ((words[instructions[index]] & 0xffff) === op) found.push(instructions[index]);
    }
    return found;
  }

  placeOf(at: number): Place {
    const id = this.resultId(at);
    const instruction = `${id ? `%${id} = ` : ''}${instructionOf(this.opcode(at)).name}`;
    return { file: this.file, byteOffset: at * 4, instruction };
  }

  refuse(at: number, message: string): never {
    return refuse(message, this.placeOf(at));
  }
}
