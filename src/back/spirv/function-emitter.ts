// The per-function half of instruction selection: ids for values, and the instructions that need no memory and no
// control flow. A back end adds emitters for the rest, and writes labels, phis and terminators itself.
import { numberBlocks } from '../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { byOpcode, isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { numberValues } from '../../ir/rewrite.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { FunctionControl, Op } from '../../spirv/enums.generated.ts';
import type { FunctionBuffer } from '../../spirv/instruction-buffer.ts';
import type { Id } from '../../spirv/words.ts';
import { filled } from '../../support/arrays.ts';
import type { SourceLocation } from '../../support/diagnostic.ts';
import { emitBinary, emitCast, emitFloatCompare, emitIntegerCompare } from './arithmetic.ts';
import { emitCanonical } from './canonical.ts';
import { emitExtract, emitInsert, emitSelect, emitShuffle, findInsertUses, type InsertUse } from './composite.ts';
import type { BodyDescriber } from './debug/body.ts';
import { applyDecorations } from './decorations.ts';
import type { ModuleEmitter } from './module-emitter.ts';

export type Emitter<Of = FunctionEmitter> = (emitter: Of, instruction: Instruction) => void;

/** From the function's attributes. */
export function functionControlOf({ attributes }: IrFunction): FunctionControl {
  if (attributes.has('alwaysinline')) return FunctionControl.Inline;
  return attributes.has('noinline') ? FunctionControl.DontInline : FunctionControl.None;
}

export abstract class FunctionEmitter<Owner extends ModuleEmitter = ModuleEmitter> {
  readonly owner: Owner;
  readonly fn: IrFunction;
  readonly body: FunctionBuffer;
  readonly insertUses: readonly InsertUse[];
  debug: BodyDescriber | undefined = undefined;
  protected readonly valueCount: number;
  private readonly ids: Id[];
  private line: SourceLocation | undefined = undefined;
  private lastBound: Value | undefined = undefined;

  /** Numbers the function's values, so the function must not change from here on. */
  constructor(owner: Owner, fn: IrFunction, body: FunctionBuffer) {
    this.owner = owner;
    this.fn = fn;
    this.body = body;
    this.valueCount = numberValues(fn);
    this.ids = filled(this.valueCount, 0);
    this.insertUses = findInsertUses(fn, this.valueCount);
  }

  /** A value that is not emitted yet gets its id now, which is how a phi refers ahead. */
  id(value: Value): Id {
    if (value.kind !== 'instruction' && value.kind !== 'argument') return this.outerId(value);
    const { ids } = this;
    ids[value.id] ||= this.owner.builder.newId();
    return ids[value.id];
  }

  /** 0 for a value that has no id, as when it is a part of another instruction. */
  knownId(value: Instruction | Argument): Id {
    return this.ids[value.id];
  }

  /** The SPIR-V type of `id(value)`. */
  typeOf(value: Value): Id {
    return this.owner.typeId(value.type);
  }

  /** For a place that takes exactly this type. It differs from `id` where one IR type has several in SPIR-V. */
  idAs(value: Value, _type: Id): Id {
    return this.id(value);
  }

  /** Makes the value stand for an existing id of its type. */
  bind(value: Instruction | Argument, id: Id): void {
    this.lastBound = value;
    if (this.ids[value.id] === 0) this.ids[value.id] = id;
    else if (this.ids[value.id] !== id) this.body.valueAs(this.ids[value.id], Op.CopyObject, this.typeOf(value), id);
  }

  /** Writes the SPIR-V instruction whose result is the IR instruction's value. */
  define(instruction: Instruction, op: Op, a?: number, b?: number, c?: number, d?: number): Id {
    return this.body.valueAs(this.id(instruction), op, this.typeOf(instruction), a, b, c, d);
  }

  defineList(instruction: Instruction, op: Op, operands: readonly number[]): Id {
    return this.body.valueList(op, this.typeOf(instruction), operands, this.id(instruction));
  }

  /** Opens that instruction, for its operands to be written one by one. Their ids must be known by now. */
  begin(instruction: Instruction, op: Op): FunctionBuffer {
    this.body.beginValue(op, this.typeOf(instruction), this.id(instruction));
    return this.body;
  }

  /** Numbers the blocks, and gives a new id for each. */
  labelBlocks(): Id[] {
    numberBlocks(this.fn);
    const labels = filled(this.fn.blocks.length, 0);
    for (let index = 0; index < labels.length; index++) labels[index] = this.owner.builder.newId();
    return labels;
  }

  /** Opens a block. A source line does not carry over into it. */
  label(id: Id): void {
    this.body.label(id);
    this.line = undefined;
    this.debug?.startBlock();
  }

  /** Writes OpLine if the source position has changed. It must not part a merge instruction from its branch. */
  markLine(instruction: Instruction): void {
    const { line, debug } = this;
    const { location } = instruction;
    debug?.mark(this, instruction);
    if (debug || !location?.line || location === line) return;
    if (line?.line === location.line && line.column === location.column && line.file === location.file) return;
    this.line = location;
    this.body.effect(Op.Line, this.owner.builder.string(location.file), location.line, location.column);
  }

  /** Emits one instruction with its line, name and decorations. A refusal becomes a problem of the module. */
  emit(instruction: Instruction): void {
    try {
      if (instruction.location || this.debug) this.markLine(instruction);
      this.select(instruction);
      const id = this.ids[instruction.id];
      // An instruction that only stands for another value must not pass its facts on to it.
      if (id !== 0 && this.lastBound !== instruction) this.annotate(instruction, id);
    } catch (error) {
      this.owner.report(error, this.fn, instruction);
    }
  }

  /** The id of a canonical instruction's id operand. */
  canonicalOperand(instruction: Instruction, index: number): Id {
    return this.id(instruction.operands[index]);
  }

  protected abstract select(instruction: Instruction): void;

  /** Of a value that is not the function's own. */
  protected outerId(value: Exclude<Value, Instruction | Argument>): Id {
    if (value.kind === 'asm' || value.kind === 'metadata') return unsupported(`${value.kind} cannot be an operand`);
    return this.owner.constantId(value);
  }

  protected annotate({ name, decorations }: Instruction, id: Id): void {
    if (name) this.owner.builder.name(id, name);
    if (decorations) applyDecorations(this.owner, id, decorations);
  }
}

function emitNegate(emitter: FunctionEmitter, instruction: Instruction): void {
  emitter.define(instruction, Op.FNegate, emitter.id(instruction.operands[0]));
}

/** SPIR-V has no poison, but each use of OpUndef may see another value. */
function emitFreeze(emitter: FunctionEmitter, instruction: Instruction): void {
  const { constants } = emitter.owner.module;
  const settle = (value: Value): Value => {
    if (value.kind === 'undef' || value.kind === 'poison') return constants.zero(value.type);
    if (value.kind !== 'composite') return value;
    return constants.composite(value.type, value.elements.map(settle) as typeof value.elements);
  };
  emitter.bind(instruction, emitter.idAs(settle(instruction.operands[0]), emitter.typeOf(instruction)));
}

export function emitCall(emitter: FunctionEmitter, call: Instruction): void {
  const callee = calledFunction(call) ?? unsupported('the target has no function pointers');
  const args = callArguments(call).map((argument) => emitter.id(argument));
  emitter.defineList(call, Op.FunctionCall, [emitter.owner.functionId(callee), ...args]);
}

const COMMON_EMITTERS: Readonly<Partial<Record<Opcode, Emitter>>> = {
  [Opcode.FNeg]: emitNegate,
  [Opcode.Freeze]: emitFreeze,
  [Opcode.ICmp]: emitIntegerCompare,
  [Opcode.FCmp]: emitFloatCompare,
  [Opcode.Select]: emitSelect,
  [Opcode.ExtractElement]: emitExtract,
  [Opcode.ExtractValue]: emitExtract,
  [Opcode.InsertElement]: emitInsert,
  [Opcode.InsertValue]: emitInsert,
  [Opcode.ShuffleVector]: emitShuffle,
  [Opcode.Call]: emitCall,
  [Opcode.Spirv]: emitCanonical,
  [Opcode.OpenClStd]: emitCanonical,
  [Opcode.GlslStd]: emitCanonical,
};

function refuse(_: FunctionEmitter, { op }: Instruction): never {
  return unsupported(`SPIR-V cannot express ${Opcode[op]} here`);
}

function commonEmitter(op: Opcode): Emitter {
  return isBinary(op) ? emitBinary : isCast(op) ? emitCast : (COMMON_EMITTERS[op] ?? refuse);
}

/** A back end's emitters by opcode, from those that it has of its own. */
export function withCommonEmitters<Of extends FunctionEmitter>(
  own: Partial<Record<Opcode, Emitter<Of>>>,
): readonly Emitter<Of>[] {
  return byOpcode((op) => own[op] ?? commonEmitter(op));
}
