// Everything that can be an operand. Values have no use lists: see `Instruction.replacement` and rewrite.ts.
import { expectChanges } from '../support/shapes.ts';
import { type Attributes, type Decoration, type Metadata, NO_ATTRIBUTES } from './annotation.ts';
import type { Constant } from './constant.ts';
import type { Instruction } from './instruction.ts';
import type { FunctionType, Type } from './type.ts';

export interface Argument {
  readonly kind: 'argument';
  type: Type;
  /** Empty when unnamed. */
  name: string;
  /** Its position, which is also its value id. */
  id: number;
  attributes: Attributes;
  decorations: Decoration[] | undefined;
  /** What a typed pointer of LLVM 14 or older pointed to. */
  pointeeHint: Type | undefined;
}

/**
 * Every argument, and every constant but a global, is one of these with the fields of its kind set.
 * V8 is quick only where it meets at most four shapes, and operands have three more.
 */
export class ValueRecord {
  kind: string;
  type: Type;
  id: number;
  name = '';
  attributes = NO_ATTRIBUTES;
  decorations: unknown = undefined;
  pointeeHint: unknown = undefined;
  value = 0n;
  bits = 0n;
  signed = 0;
  elements: readonly Constant[] | undefined = undefined;
  op = 0;
  operands: readonly Constant[] | undefined = undefined;
  subop = 0;
  flags = 0;
  elementType: Type | undefined = undefined;
  indices: readonly number[] | undefined = undefined;

  constructor(kind: Value['kind'], type: Type, id: number) {
    this.kind = kind;
    this.type = type;
    this.id = id;
  }
}

expectChanges(new ValueRecord('argument', {} as Type, 0), 'signed');

export function newArgument(type: Type, id: number): Argument {
  return new ValueRecord('argument', type, id) as Argument;
}

/** The callee of an inline-assembly call. */
export interface InlineAsm {
  readonly kind: 'asm';
  readonly type: Type;
  readonly functionType: FunctionType;
  readonly text: string;
  readonly constraints: string;
  readonly hasSideEffects: boolean;
}

/** A `metadata` argument of an intrinsic. */
export interface MetadataValue {
  readonly kind: 'metadata';
  readonly type: Type;
  readonly metadata: Metadata;
  /** What it wraps instead, in the call of a debug intrinsic that is to be written. */
  readonly value?: Value;
}

export type Value = Instruction | Argument | Constant | InlineAsm | MetadataValue;

/** Follows replacements to the value that stands now. */
export function resolve(value: Value): Value {
  let current = value;
  while (current.kind === 'instruction' && current.replacement) current = current.replacement;
  if (current !== value) (value as Instruction).replacement = current;
  return current;
}
