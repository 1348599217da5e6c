// Canonical instructions. The grammar says which operands are ids and which literals, so none needs code of its own.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op, OpClass, OperandKind } from '../../spirv/enums.generated.ts';
import { GLSL_STD, type GrammarEntry, INSTRUCTIONS, OPENCL_STD, type Operand } from '../../spirv/grammar.ts';
import { PAIRS } from '../../spirv/grammar-table.ts';
import { isIdUse } from '../../spirv/module.ts';
import { type Id, stringWords } from '../../spirv/words.ts';
import { filled } from '../../support/arrays.ts';
import { emitAsShuffle, isDynamicBroadcast } from './broadcast.ts';
import { applyDecorations } from './decorations.ts';
import type { FunctionEmitter } from './function-emitter.ts';
import { requireForOperandTypes } from './typed-needs.ts';

export function emitCanonical(emitter: FunctionEmitter, instruction: Instruction): void {
  const { op, subop } = instruction;
  const { owner, body } = emitter;
  const set = op === Opcode.Spirv ? INSTRUCTIONS : op === Opcode.OpenClStd ? OPENCL_STD : GLSL_STD;
  const entry = set.get(subop) ?? unsupported(`${set.name} has no instruction ${subop}`);
  if (entry.class === OpClass.ConstantCreation) {
    emitter.bind(instruction, declareConstant(emitter, instruction, entry));
    return;
  }
  if (op === Opcode.Spirv && subop === Op.AbortKHR) {
    // Its first operand is the message's type, which no IR value stands for.
    const message = instruction.operands.at(-1) ?? unsupported('OpAbortKHR needs a message');
    body.effect(subop, emitter.typeOf(message), emitter.id(message));
    return;
  }
  if (isDynamicBroadcast(instruction) && emitAsShuffle(emitter, instruction)) return;
  const words = operandWords(emitter, instruction, entry);
  if (op !== Opcode.Spirv) {
    body.extended(
      owner.builder.importSet(set.name),
      subop,
      emitter.typeOf(instruction),
      words,
      emitter.id(instruction),
    );
    return;
  }
  requireForOperandTypes(owner.needs, instruction, entry);
  if (entry.hasResultType) emitter.defineList(instruction, subop, words);
  else if (entry.hasResult) unsupported(`${entry.name} cannot stand in a function`);
  else body.effectList(subop, words);
}

/** Constants stand outside functions. */
function declareConstant(emitter: FunctionEmitter, instruction: Instruction, entry: GrammarEntry): Id {
  const { owner } = emitter;
  const type = emitter.typeOf(instruction);
  const words = operandWords(emitter, instruction, entry);
  const isScalarSpec = entry.value >= Op.SpecConstantTrue && entry.value <= Op.SpecConstant;
  if (!isScalarSpec) return owner.registry.constant(entry.value, type, words);
  const decorations = instruction.decorations ?? [];
  const specId = decorations.find(({ decoration }) => decoration === Decoration.SpecId);
  const number = specId?.operands[0];
  const key = `${typeof number === 'object' && number.kind === 'int' ? number.value : number} ${entry.value} ${type} ${words}`;
  let id = owner.specConstants.get(key);
  if (id === undefined) {
    id = owner.registry.distinct(entry.value, type, words);
    applyDecorations(owner, id, decorations);
    owner.specConstants.set(key, id);
  }
  return id;
}

/** The text of a constant string, or of the global that holds it. */
export function constantText(value: Value): string | undefined {
  const array = value.kind === 'variable' ? value.initializer : value;
  if (array?.kind === 'null') return '';
  if (array?.kind !== 'composite') return undefined;
  const bytes = array.elements.map((element) => (element.kind === 'int' ? element.signed : 0));
  const end = bytes.indexOf(0);
  return new TextDecoder().decode(Uint8Array.from(end < 0 ? bytes : bytes.slice(0, end)));
}

/** These ask about a type, for which the IR passes a value of it. */
function takesType({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && (subop === Op.CooperativeMatrixLengthKHR || subop === Op.CooperativeMatrixLengthNV);
}

function operandWords(emitter: FunctionEmitter, instruction: Instruction, entry: GrammarEntry): number[] {
  const { operands } = instruction;
  if (entry.plainIdCount !== operands.length || takesType(instruction)) {
    return new OperandEncoder(emitter, instruction, entry).encode();
  }
  const ids = filled(operands.length, 0);
  for (let index = 0; index < ids.length; index++) ids[index] = emitter.canonicalOperand(instruction, index);
  return ids;
}

class OperandEncoder {
  private readonly emitter: FunctionEmitter;
  private readonly instruction: Instruction;
  private readonly entry: GrammarEntry;
  private readonly words: number[] = [];
  private next = 0;

  constructor(emitter: FunctionEmitter, instruction: Instruction, entry: GrammarEntry) {
    this.emitter = emitter;
    this.instruction = instruction;
    this.entry = entry;
  }

  encode(): number[] {
    this.encodeAll(this.entry.operands);
    if (this.hasMore()) unsupported(`too many operands for ${this.entry.name}`);
    return this.words;
  }

  private hasMore(): boolean {
    return this.next < this.instruction.operands.length;
  }

  private encodeAll(slots: readonly Operand[]): void {
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      if (slot.kind === OperandKind.IdResultType || slot.kind === OperandKind.IdResult) continue;
      if (slot.quantifier === '*') while (this.hasMore()) this.encodeSlot(slot);
      else if (slot.quantifier === '' || this.hasMore()) this.encodeSlot(slot);
    }
  }

  private encodeSlot({ kind, enumerants }: Operand): void {
    const pair = PAIRS[kind];
    this.encodeOne(pair ? pair[0] : kind);
    if (pair) this.encodeOne(pair[1]);
    if (!enumerants) return;
    const value = this.words[this.words.length - 1];
    const entries = enumerants.entriesOf(value) ?? unsupported(`SPIR-V has no ${enumerants.name} ${value}`);
    for (let index = 0; index < entries.length; index++) this.encodeAll(entries[index].operands);
  }

  private encodeOne(kind: OperandKind): void {
    if (!this.hasMore()) unsupported(`too few operands for ${this.entry.name}`);
    const { emitter, instruction, words } = this;
    const { registry } = emitter.owner;
    const index = this.next++;
    const value = instruction.operands[index];
    if (value.kind === 'int' && kind === OperandKind.IdScope) words.push(registry.scope(value.signed));
    else if (value.kind === 'int' && kind === OperandKind.IdMemorySemantics)
      words.push(registry.semantics(value.signed));
    else if (takesType(instruction)) words.push(emitter.typeOf(value));
    else if (isIdUse(kind)) words.push(emitter.canonicalOperand(instruction, index));
    else if (value.kind === 'int' && value.type.bits === 32 && kind !== OperandKind.LiteralString)
      words.push(value.signed >>> 0);
    else this.encodeLiteral(kind, index);
  }

  private encodeLiteral(kind: OperandKind, index: number): void {
    for (const word of this.literalWords(kind, this.instruction.operands[index]) ?? this.refuseLiteral(index))
      this.words.push(word);
  }

  private literalWords(kind: OperandKind, value: Value): Iterable<number> | undefined {
    if (kind === OperandKind.LiteralString) {
      const text = constantText(value);
      return text === undefined ? undefined : stringWords(text);
    }
    if (value.kind !== 'int' && value.kind !== 'float') return undefined;
    const bits = value.kind === 'int' ? value.value : value.bits;
    if (kind !== OperandKind.LiteralContextDependentNumber) return [Number(BigInt.asUintN(32, bits))];
    return this.emitter.owner.registry.literalWords(this.emitter.typeOf(value), bits);
  }

  private refuseLiteral(index: number): never {
    return unsupported(`operand ${index + 1} of ${this.entry.name} must be a constant`);
  }
}
