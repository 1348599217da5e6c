// Everything that can be an operand. Values have no use lists: see `Instruction.replacement` and rewrite.ts.
import { type Attributes, type Decoration, type Metadata, NO_ATTRIBUTES } from './annotation.ts';
import type { Constant } from './constant.ts';
import type { Instruction } from './instruction.ts';
import type { FunctionType, Type } from './type.ts';

export class Argument {
  readonly kind = 'argument';
  type: Type;
  /** Empty when unnamed. */
  name = '';
  /** Its position, which is also its value id. */
  id: number;
  attributes: Attributes = NO_ATTRIBUTES;
  decorations: Decoration[] | undefined = undefined;
  /** What a typed pointer of LLVM 14 or older pointed to. */
  pointeeHint: Type | undefined = undefined;

  constructor(type: Type, id: number) {
    this.type = type;
    this.id = id;
  }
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
}

export type Value = Instruction | Argument | Constant | InlineAsm | MetadataValue;

/** Follows replacements to the value that stands now. */
export function resolve(value: Value): Value {
  let current = value;
  while (current.kind === 'instruction' && current.replacement) current = current.replacement;
  if (current !== value) (value as Instruction).replacement = current;
  return current;
}
