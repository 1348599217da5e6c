// A module's types as linked objects, so that rules read as the specification states them.
import { Op, type StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';

/** What a type is or holds, not counting what its pointers point to. */
export enum Holds {
  Bool = 1,
  Opaque = 2,
  RuntimeArray = 4,
  Pointer = 8,
  /** A type of an extension whose rules are not checked, such as a tensor. */
  Unchecked = 16,
  Int8 = 32,
  Int16 = 64,
  Float16 = 128,
  /** Something that has no null value. */
  NoNull = 256,
}

export const UNKNOWN_LENGTH = Number.POSITIVE_INFINITY;

export class Type {
  readonly id: Id;
  /** `Op.Nop` for the type of something that has none. */
  readonly op: Op;
  /** The words after the result id. */
  readonly operands: Uint32Array;
  /** The component of a vector or a cooperative matrix; any other type's is itself. */
  scalar: Type = this;
  /** What a vector, matrix, array or pointer is of, an image's sampled type, a sampled image's image, a function's result. */
  element: Type = this;
  /** A struct's members or a function's parameters. */
  members: Type[] = [];
  /** The number of parts of a composite; 1 for any other type. */
  length = 1;
  /** Bits in a number, or in each lane of a vector of numbers; else 0. */
  width = 0;
  /** Bits in the widest number or pointer that it is or holds. */
  widestScalar = 0;
  holds = 0;
  depth = 0;

  constructor(id: Id, op: Op, operands: Uint32Array) {
    this.id = id;
    this.op = op;
    this.operands = operands;
  }

  get lanes(): number {
    return this.op === Op.TypeVector ? this.length : 1;
  }

  get isSigned(): boolean {
    return this.scalar.op === Op.TypeInt && this.scalar.operands[1] !== 0;
  }

  get isNumber(): boolean {
    return this.op === Op.TypeInt || this.op === Op.TypeFloat;
  }

  get isPointer(): boolean {
    return this.op === Op.TypePointer || this.op === Op.TypeUntypedPointerKHR;
  }

  get isArray(): boolean {
    return this.op === Op.TypeArray || this.op === Op.TypeRuntimeArray;
  }

  get isCooperativeMatrix(): boolean {
    return this.op === Op.TypeCooperativeMatrixKHR || this.op === Op.TypeCooperativeMatrixNV;
  }

  get isComposite(): boolean {
    return (
      this.isArray ||
      this.isCooperativeMatrix ||
      this.op === Op.TypeStruct ||
      this.op === Op.TypeVector ||
      this.op === Op.TypeMatrix
    );
  }

  /** A pointer's. */
  get storage(): StorageClass {
    return this.operands[0];
  }

  /** Without the arrays around it. */
  get innermost(): Type {
    let type: Type = this;
    while (type.isArray) type = type.element;
    return type;
  }

  /** A composite's part at an index within its length. */
  part(index: number): Type {
    return this.op === Op.TypeStruct ? this.members[index] : this.element;
  }

  /** An untyped pointer points to anything. */
  pointsTo(pointee: Type): boolean {
    return this.op === Op.TypeUntypedPointerKHR || (this.op === Op.TypePointer && this.element === pointee);
  }
}
