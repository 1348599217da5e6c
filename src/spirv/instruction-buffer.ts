// A run of instructions. Each records its needs as it is closed; nothing is allocated for it but the buffer's growth.
import { refuse } from '../support/diagnostic.ts';
import { Capability, FunctionControl, Op, StorageClass } from './enums.generated.ts';
import { instructionOf } from './grammar.ts';
import type { Needs } from './needs.ts';
import { type Id, MAX_INSTRUCTION_WORDS, WordBuffer } from './words.ts';

/** What all buffers of one module share. */
export interface ModuleContext {
  readonly needs: Needs;
  /** Kernel modules may point to halves with Float16Buffer alone; a value of one of these types takes Float16. */
  readonly halfTypes: Id[];
  newId(): Id;
}

/** A string operand is given as a string, anything else as its words. */
export type OperandValue = number | string;

/** The words of one with a result and four operands. */
const SHORT_INSTRUCTION = 7;

export class InstructionBuffer extends WordBuffer {
  protected readonly context: ModuleContext;
  private start = 0;

  constructor(context: ModuleContext) {
    super();
    this.context = context;
  }

  /** Opens an instruction, to be filled by `word`, `list` and `string` and closed by `end`. */
  begin(op: Op): void {
    this.start = this.length;
    this.word(op);
  }

  /** Opens an instruction with its result type and result id. */
  beginValue(op: Op, type: Id, id: Id = this.context.newId()): Id {
    if (this.context.halfTypes.length > 0) this.checkHalfValue(type);
    const start = this.length;
    const words = this.reserve(SHORT_INSTRUCTION);
    words[start] = op;
    words[start + 1] = type;
    words[start + 2] = id;
    this.start = start;
    this.length = start + 3;
    return id;
  }

  end(): void {
    this.close(this.length);
  }

  /** An instruction with a result type and a new result id. */
  value(op: Op, type: Id, a?: number, b?: number, c?: number, d?: number): Id {
    return this.valueAs(this.context.newId(), op, type, a, b, c, d);
  }

  /** The same, for an id that was allocated earlier. */
  valueAs(id: Id, op: Op, type: Id, a?: number, b?: number, c?: number, d?: number): Id {
    this.beginValue(op, type, id);
    this.endWith(a, b, c, d);
    return id;
  }

  valueList(op: Op, type: Id, operands: ArrayLike<number>, id?: Id): Id {
    const result = this.beginValue(op, type, id);
    this.list(operands);
    this.end();
    return result;
  }

  /** An instruction without a result type. */
  effect(op: Op, a?: number, b?: number, c?: number, d?: number): void {
    this.reserve(SHORT_INSTRUCTION)[this.length] = op;
    this.start = this.length++;
    this.endWith(a, b, c, d);
  }

  /** Any instruction, from all of its operands. */
  effectList(op: Op, operands: ArrayLike<OperandValue>): void {
    this.begin(op);
    this.endWithList(operands);
  }

  endWithList(operands: ArrayLike<OperandValue>): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (typeof operand === 'string') this.string(operand);
      else this.word(operand);
    }
    this.end();
  }

  /** `set` comes from `ModuleBuilder.importSet`. */
  extended(set: Id, instruction: number, type: Id, operands: ArrayLike<number>, id?: Id): Id {
    const result = this.beginValue(Op.ExtInst, type, id);
    this.word(set);
    this.word(instruction);
    this.list(operands);
    this.end();
    return result;
  }

  label(id: Id): void {
    this.effect(Op.Label, id);
  }

  private checkHalfValue(type: Id): void {
    const { halfTypes, needs } = this.context;
    if (halfTypes.includes(type)) needs.requireCapability(Capability.Float16, 'a half value');
  }

  /** Requires room for them. */
  private endWith(a?: number, b?: number, c?: number, d?: number): void {
    const { words } = this;
    let end = this.length;
    if (a !== undefined) words[end++] = a;
    if (b !== undefined) words[end++] = b;
    if (c !== undefined) words[end++] = c;
    if (d !== undefined) words[end++] = d;
    this.close(end);
  }

  private close(end: number): void {
    const { start, words } = this;
    const op = words[start];
    // The instruction joins the buffer only once it is known to be allowed.
    this.length = start;
    if (end - start > MAX_INSTRUCTION_WORDS) refuseLength(op, end - start);
    this.context.needs.requireInstruction(op, words, start, end);
    words[start] = op | ((end - start) << 16);
    this.length = end;
  }
}

function refuseLength(op: Op, words: number): never {
  return refuse(`${instructionOf(op).name} needs ${words} words, over SPIR-V's limit of ${MAX_INSTRUCTION_WORDS}`);
}

/** One function: parameters, then blocks. Variables may be added at any time, and go to the top of the first block. */
export class FunctionBuffer extends InstructionBuffer {
  private readonly variables: InstructionBuffer;

  constructor(context: ModuleContext) {
    super(context);
    this.variables = new InstructionBuffer(context);
  }

  open(id: Id, resultType: Id, functionType: Id, control = FunctionControl.None): void {
    this.length = this.variables.length = 0;
    this.valueAs(id, Op.Function, resultType, control, functionType);
  }

  parameter(type: Id, id: Id = this.context.newId()): Id {
    return this.valueAs(id, Op.FunctionParameter, type);
  }

  variable(pointerType: Id, initializer?: Id, id: Id = this.context.newId()): Id {
    return this.variables.valueAs(id, Op.Variable, pointerType, StorageClass.Function, initializer);
  }

  hasVariable(id: Id): boolean {
    const { words, length } = this.variables;
    for (let at = 0; at < length; at += words[at] >>> 16) if (words[at + 2] === id) return true;
    return false;
  }

  /** Appends the finished function to `definitions`, or to `declarations` if it has no block. */
  closeInto(declarations: InstructionBuffer, definitions: InstructionBuffer): void {
    const { words, length } = this;
    let at = 0;
    while (at < length && (words[at] & 0xffff) !== Op.Label) at += words[at] >>> 16;
    const section = at < length ? definitions : declarations;
    const bodyStart = Math.min(at + 2, length);
    section.append(words.subarray(0, bodyStart));
    if (this.variables.length > 0) section.append(this.variables.view());
    section.append(words.subarray(bodyStart, length));
    section.effect(Op.FunctionEnd);
  }
}
