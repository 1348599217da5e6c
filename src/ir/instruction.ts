import { listOf } from '../support/arrays.ts';
import type { SourceLocation } from '../support/diagnostic.ts';
import { expectChanges } from '../support/shapes.ts';
import type { Attachments, CallAttributes, Decoration } from './annotation.ts';
import type { Block, IrFunction } from './module.ts';
import { Opcode, type Ordering } from './opcode.ts';
import type { Type } from './type.ts';
import { resolve, type Value } from './value.ts';

export interface Atomicity {
  readonly ordering: Ordering;
  /** For `cmpxchg`; else the same as `ordering`. */
  readonly failureOrdering: Ordering;
  /** The name in `syncscope("…")`; empty for the whole system. */
  readonly scope: string;
}

/** Shared by every instruction that has no targets or indices: assign a new array, never push. */
const NONE = listOf<never>();

/**
 * One class for every opcode, so that passes stay monomorphic. opcode.ts says what each opcode keeps where.
 * The constructor sets the fields that every walk reads first, which puts them in one cache line.
 */
export class Instruction {
  readonly kind: 'instruction';
  op: Opcode;
  type: Type;
  operands: Value[];
  /** Dense within the function after `numberValues`. */
  id: number;
  /** Set when the instruction is dropped in favour of another value; `resolveOperands` follows it. */
  replacement: Value | undefined;
  subop: number;
  /** A set of `Flag`. */
  flags: number;
  attributes: CallAttributes | undefined;
  metadata: Attachments | undefined;
  decorations: readonly Decoration[] | undefined;
  /** Empty when unnamed. */
  name: string;
  /** The front end's source line, from debug info. */
  location: SourceLocation | undefined;
  targets: Block[];
  indices: readonly number[];
  /** In bytes. Readers fill in the type's own alignment where the input gives none. */
  align: number;
  elementType: Type | undefined;
  atomic: Atomicity | undefined;
  /** The byte offset in IR text, or -1. */
  position: number;

  constructor(op: Opcode, type: Type, operands: Value[]) {
    this.kind = 'instruction';
    this.op = op;
    this.type = type;
    // An empty literal has another form than any other list of operands, which slows every walk.
    this.operands = operands.length > 0 ? operands : listOf();
    this.id = -1;
    this.replacement = undefined;
    this.subop = 0;
    this.flags = 0;
    this.attributes = undefined;
    this.metadata = undefined;
    this.decorations = undefined;
    this.name = '';
    this.location = undefined;
    this.targets = NONE;
    this.indices = NONE;
    this.align = 0;
    this.elementType = undefined;
    this.atomic = undefined;
    this.position = -1;
  }

  /** The same operation on other operands. The targets are shared until the caller assigns its own. */
  copy(type: Type, operands: Value[]): Instruction {
    const copy = new Instruction(this.op, type, operands);
    copy.become(this, operands);
    copy.location = this.location;
    copy.position = this.position;
    return copy;
  }

  /** Takes on the model's operation, and keeps its own type, name and place in the source. */
  become(model: Instruction, operands: Value[]): void {
    this.op = model.op;
    this.operands = operands;
    this.targets = model.targets;
    this.indices = model.indices;
    this.subop = model.subop;
    this.flags = model.flags;
    this.align = model.align;
    this.elementType = model.elementType;
    this.atomic = model.atomic;
    this.attributes = model.attributes;
    this.metadata = model.metadata;
    this.decorations = model.decorations;
  }

  resolveOperands(): void {
    const { operands } = this;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'instruction' && operand.replacement) operands[index] = resolve(operand);
    }
  }
}

expectChanges(new Instruction(Opcode.Ret, {} as Type, NONE), 'subop', 'align', 'position');

/** The function that a direct call names; undefined for any other instruction. */
export function calledFunction(instruction: Instruction): IrFunction | undefined {
  if (instruction.op !== Opcode.Call) return undefined;
  const callee = instruction.operands[instruction.operands.length - 1];
  return callee.kind === 'function' ? callee : undefined;
}

export function callArguments(call: Instruction): Value[] {
  return call.operands.slice(0, -1);
}
