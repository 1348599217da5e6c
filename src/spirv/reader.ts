// Bytes to `SpirvModule`. One walk, led by the grammar, checks each instruction's shape and records each word's kind.
import { requireBytes } from '../support/bytes.ts';
import { refuse } from '../support/diagnostic.ts';
import { foreignFormat } from '../support/foreign-format.ts';
import { LIMITS } from '../support/limits.ts';
import { Op, OperandKind } from './enums.generated.ts';
import {
  type ExtendedSetLookup,
  type GrammarTable,
  INSTRUCTIONS,
  type Operand,
  standardExtendedSet,
} from './grammar.ts';
import { PAIRS } from './grammar-table.ts';
import { byOpcode, SpirvModule } from './module.ts';
import { Version, versionText } from './version.ts';
import { HEADER_WORDS, type Id, MAGIC, stringEnd } from './words.ts';

const SWAPPED_MAGIC = 0x03022307;

function firstWord(bytes: Uint8Array): number {
  return requireBytes(bytes).length < 4 ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
}

/** Whether the bytes start with SPIR-V's magic number, in either byte order. */
export function isSpirvBinary(bytes: Uint8Array): boolean {
  return firstWord(bytes) === MAGIC || firstWord(bytes) === SWAPPED_MAGIC;
}

function describeOtherFile(bytes: Uint8Array): string {
  const head = new TextDecoder().decode(bytes.subarray(0, 4096));
  if (firstWord(bytes) === 0xdec04342 || firstWord(bytes) === 0x0b17c0de)
    return "it is LLVM bitcode; use 'volute compile'";
  const foreign = foreignFormat(bytes, 'SPIR-V');
  if (foreign) return foreign;
  if (/\bOp[A-Z]\w+ /.test(head)) return "it is SPIR-V text; assemble it with 'volute as'";
  return 'it does not start with the magic number 0x07230203';
}

function wordsOf(bytes: Uint8Array, file: string): Uint32Array {
  if (!isSpirvBinary(bytes)) refuse(`not a SPIR-V binary: ${describeOtherFile(bytes)}`, { file });
  if (bytes.length % 4 !== 0 || bytes.length < HEADER_WORDS * 4) {
    const inside = bytes.length < HEADER_WORDS * 4 ? 'its header' : 'a word';
    refuse(`the module is cut short inside ${inside}`, { file, byteOffset: bytes.length });
  }
  const words = new Uint32Array(bytes.length / 4);
  const copy = new Uint8Array(words.buffer);
  copy.set(bytes);
  // Reversing all bytes and then all words leaves each word in its place with its bytes swapped.
  if (words[0] !== MAGIC) {
    copy.reverse();
    words.reverse();
  }
  if (words[1] < Version.V1_0 || words[1] > Version.V1_6 || (words[1] & 0xff) !== 0) {
    refuse(`unknown SPIR-V version ${versionText(words[1])} (0x${words[1].toString(16)})`, { file, byteOffset: 4 });
  }
  return words;
}

class Reader {
  private readonly module: SpirvModule;
  private readonly words: Uint32Array;
  private readonly kinds: Uint8Array;
  private readonly lookup: ExtendedSetLookup;
  private readonly operandsByOpcode = byOpcode<readonly Operand[]>();
  /** The instruction being read, the next word of it, and its end. */
  private at = 0;
  private position = 0;
  private end = 0;

  constructor(module: SpirvModule, lookup: ExtendedSetLookup) {
    this.module = module;
    this.words = module.words;
    this.kinds = module.kinds;
    this.lookup = lookup;
  }

  read(): void {
    const { words, module } = this;
    // The header's bound is not trusted with an allocation.
    module.definitions = new Uint32Array(Math.min(module.bound, words.length));
    const offsets = new Uint32Array(words.length);
    let count = 0;
    for (let at = HEADER_WORDS; at < words.length; at = this.readInstruction(at)) offsets[count++] = at;
    module.instructions = offsets.subarray(0, count);
  }

  /** Gives the offset after it. */
  private readInstruction(at: number): number {
    const { words, kinds } = this;
    const op = words[at] & 0xffff;
    const end = at + (words[at] >>> 16);
    this.at = at;
    this.end = end;
    const operands = this.operandsByOpcode[op] ?? this.operandsOf(op);
    if (end === at) this.refuse('the word count is 0');
    if (end > words.length) this.refuse('the module is cut short inside an instruction');
    // Most instructions are a few ids, and are done with in this loop.
    let position = at + 1;
    let index = 0;
    for (; index < operands.length && position < end; position++) {
      const { kind, quantifier } = operands[index];
      if (kind === OperandKind.IdResult) this.define(words[position]);
      else if (
        kind !== OperandKind.LiteralInteger &&
        (words[position] === 0 || (kind !== OperandKind.IdRef && kind !== OperandKind.IdResultType))
      )
        break;
      kinds[position] = kind;
      if (quantifier !== '*') index++;
    }
    if (index < operands.length || position < end) this.readRest(operands, index, position);
    return end;
  }

  private operandsOf(op: number): readonly Operand[] {
    const { operands } = INSTRUCTIONS.get(op) ?? this.refuse(`unknown opcode ${op}`);
    this.operandsByOpcode[op] = operands;
    return operands;
  }

  private readRest(operands: readonly Operand[], index: number, position: number): void {
    const { module, words, at } = this;
    this.position = position;
    this.readOperands(operands, index);
    if (this.position < this.end) this.refuse(`${this.end - this.position} words are left after the last operand`);
    if ((words[at] & 0xffff) === Op.ExtInstImport) {
      const name = module.string(at + 2);
      module.extendedSets.set(words[at + 1], { name, instructions: this.lookup(name) });
    }
  }

  private readOperands(operands: readonly Operand[], first: number): void {
    for (let index = first; index < operands.length; index++) {
      const { kind, quantifier, enumerants } = operands[index];
      if (quantifier !== '' && this.position === this.end) return;
      do this.readOperand(kind, enumerants);
      while (quantifier === '*' && this.position < this.end);
    }
  }

  private readOperand(kind: OperandKind, enumerants: GrammarTable | undefined): void {
    if (this.position >= this.end) this.refuse('an operand is missing');
    const start = this.position++;
    const word = this.words[start];
    this.kinds[start] = kind;
    switch (kind) {
      case OperandKind.IdRef:
      case OperandKind.IdResultType:
      case OperandKind.IdScope:
      case OperandKind.IdMemorySemantics:
        if (word === 0) this.refuse('an id is 0');
        break;
      case OperandKind.IdResult:
        this.define(word);
        break;
      case OperandKind.LiteralInteger:
        break;
      default:
        if (enumerants) this.readParameters(enumerants, word);
        else this.readCompound(kind, start);
    }
  }

  private readParameters(enumerants: GrammarTable, value: number): void {
    const single = enumerants.get(value);
    if (single) this.readOperands(single.operands, 0);
    else {
      const entries = enumerants.entriesOf(value) ?? this.refuse(`unknown ${enumerants.name} ${value}`);
      for (const entry of entries) this.readOperands(entry.operands, 0);
    }
  }

  /** An operand that may go on after its first word. */
  private readCompound(kind: OperandKind, start: number): void {
    const { words, at } = this;
    if (kind === OperandKind.LiteralString) this.position = stringEnd(words, start, this.end);
    else if (kind === OperandKind.LiteralContextDependentNumber) {
      const isSwitch = (words[at] & 0xffff) === Op.Switch;
      this.position =
        start + this.wordsOfNumber(isSwitch ? this.module.typeOf(words[at + 1]) : words[at + 1], isSwitch);
    } else if (kind === OperandKind.LiteralExtInstInteger) this.readExtended(words[start - 1], words[start]);
    else if (kind === OperandKind.LiteralSpecConstantOpInteger) {
      const entry = INSTRUCTIONS.get(words[start]);
      if (!entry?.hasResultType || entry.value === Op.SpecConstantOp) {
        this.refuse(`opcode ${words[start]} cannot make a specialization constant`);
      }
      this.readOperands(entry.operands, 2);
    } else if (PAIRS[kind]) {
      this.position = start;
      for (const half of PAIRS[kind]) this.readOperand(half, undefined);
    }
    if (this.position > this.end) this.refuse('an operand runs past the end of the instruction');
  }

  private wordsOfNumber(type: Id, integerOnly: boolean): number {
    const op = this.module.opcodeOf(type);
    if (op !== Op.TypeInt && (integerOnly || op !== Op.TypeFloat)) {
      this.refuse(integerOnly ? 'the selector is not an integer' : `%${type} is not an integer or floating-point type`);
    }
    const width = this.words[this.module.definition(type) + 2];
    if (width === 0 || width > LIMITS.literalBits)
      this.refuse(`a number has 1 to ${LIMITS.literalBits} bits, not ${width}`);
    return Math.ceil(width / 32);
  }

  private readExtended(setId: Id, number: number): void {
    const set = this.module.extendedSets.get(setId) ?? this.refuse(`%${setId} is not an extended instruction set`);
    const entry = set.instructions?.get(number);
    const nonSemantic = set.name.startsWith('NonSemantic.');
    if (entry) this.readOperands(entry.operands, 0);
    else if (set.instructions && !nonSemantic) this.refuse(`${set.name} has no instruction ${number}`);
    if (entry && !nonSemantic && this.position < this.end) this.refuse(`too many operands for ${entry.name}`);
    // Non-semantic operands are always ids. Of any other unknown set nothing can be said.
    while (this.position < this.end) {
      this.readOperand(nonSemantic ? OperandKind.IdRef : OperandKind.LiteralInteger, undefined);
    }
  }

  private define(id: Id): void {
    const { module } = this;
    if (id === 0 || id >= LIMITS.idBound) this.refuse(`result id ${id} is not from 1 to ${LIMITS.idBound - 1}`);
    if (id >= module.definitions.length) {
      const grown = new Uint32Array(Math.min(id * 2, LIMITS.idBound));
      grown.set(module.definitions);
      module.definitions = grown;
    }
    if (module.definitions[id] !== 0) this.refuse(`%${id} is defined more than once`);
    module.definitions[id] = this.at;
  }

  private refuse(message: string): never {
    const instruction = INSTRUCTIONS.get(this.words[this.at] & 0xffff)?.name;
    return refuse(message, { file: this.module.file, byteOffset: this.at * 4, instruction });
  }
}

/** Reads either byte order. The operands of an extended set that `lookup` does not know are left as literals. */
export function readModule(
  bytes: Uint8Array,
  file: string,
  lookup: ExtendedSetLookup = standardExtendedSet,
): SpirvModule {
  const module = new SpirvModule(wordsOf(bytes, file), file);
  new Reader(module, lookup).read();
  return module;
}
