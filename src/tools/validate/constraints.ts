// The words in which the tables of signatures say what a result or an operand must be.
import { AddressingModel, Op, type StorageClass } from '../../spirv/enums.generated.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Context, Rule } from './context.ts';
import { Holds, type Type } from './type.ts';

export interface Constraint {
  /** Follows "must be". */
  readonly expected: string;
  /** `first` is the offset of the instruction's first operand. */
  test(type: Type, result: Type, context: Context, first: number): boolean;
}

/** The result's constraint, then each operand's. */
export type Signature = readonly [result: Constraint, ...operands: Constraint[]];

/** An operand's index, or the result. */
type Reference = number;
export const RESULT: Reference = -1;

export function is(expected: string, test: Constraint['test']): Constraint {
  return { expected, test };
}

function related(relation: string, other: Reference, test: (type: Type, other: Type) => boolean): Constraint {
  const name = other === RESULT ? 'the result' : `operand ${other + 1}`;
  return is(`${relation} ${name}`, (type, result, context, first) =>
    test(type, other === RESULT ? result : context.typeAt(first + other)),
  );
}

export function all(...constraints: Constraint[]): Constraint {
  return constraints.reduce((a, b) =>
    is(
      `${a.expected}, ${b.expected}`,
      (type, result, context, first) => a.test(type, result, context, first) && b.test(type, result, context, first),
    ),
  );
}

export function either(a: Constraint, b: Constraint): Constraint {
  return is(
    `${a.expected} or ${b.expected}`,
    (type, result, context, first) => a.test(type, result, context, first) || b.test(type, result, context, first),
  );
}

export const ofKind = (op: Op, name: string): Constraint => is(name, (type) => type.op === op);
export const bits = (...widths: number[]): Constraint =>
  is(`of ${widths.join(' or ')} bits`, (type) => widths.includes(type.width));
export const lanes = (...counts: number[]): Constraint =>
  is(`with ${counts.join(' or ')} components`, (type) => counts.includes(type.lanes));

export const ANY = is('anything', () => true);
export const VOID = ofKind(Op.TypeVoid, 'void');
export const BOOL = ofKind(Op.TypeBool, 'a Boolean');
export const INT = ofKind(Op.TypeInt, 'an integer');
export const FLOAT = ofKind(Op.TypeFloat, 'a float');
export const VECTOR = ofKind(Op.TypeVector, 'a vector');
export const MATRIX = ofKind(Op.TypeMatrix, 'a matrix');
export const BOOLS = is('a Boolean scalar or vector', (type) => type.scalar.op === Op.TypeBool);
export const INTS = is('an integer scalar or vector', (type) => type.scalar.op === Op.TypeInt);
export const UINTS = is(
  'an unsigned integer scalar or vector',
  (type) => type.scalar.op === Op.TypeInt && !type.isSigned,
);
export const FLOATS = is('a float scalar or vector', (type) => type.scalar.op === Op.TypeFloat);
export const NUMBERS = is('a numeric scalar or vector', (type) => type.scalar.isNumber);
export const PRIMITIVES = either(NUMBERS, BOOLS);
export const POINTER = is('a pointer', (type) => type.scalar.isPointer);
export const INT32 = all(INT, bits(32));
export const SIZE = is(
  'an integer as wide as a pointer',
  (type, _, { addressing }) =>
    type.op === Op.TypeInt && type.width === (addressing === AddressingModel.Physical32 ? 32 : 64),
);

export const typeOf = (other: Reference): Constraint => related('of the same type as', other, (a, b) => a === b);
export const lanesOf = (other: Reference): Constraint =>
  related('with as many components as', other, (a, b) => a.lanes === b.lanes);
export const widthOf = (other: Reference): Constraint => related('as wide as', other, (a, b) => a.width === b.width);
export const notWidthOf = (other: Reference): Constraint =>
  related('of another width than', other, (a, b) => a.width !== b.width);
export const componentOf = (other: Reference): Constraint =>
  related('of the component type of', other, (a, b) => a === b.scalar);
export const pointeeOf = (other: Reference): Constraint =>
  related('of the type pointed to by', other, (a, b) => b.pointsTo(a));
export const shapeOf = (other: Reference): Constraint =>
  related('with the width and components of', other, (a, b) => a.width === b.width && a.lanes === b.lanes);

export const SAME = typeOf(RESULT);

export function pointerTo(pointee: Constraint): Constraint {
  return is(`a pointer to what is ${pointee.expected}`, (type, result, context, first) =>
    type.op === Op.TypePointer ? pointee.test(type.element, result, context, first) : type.isPointer,
  );
}

export function storedIn(description: string, ...classes: StorageClass[]): Constraint {
  return is(`into ${description} memory`, (type) => classes.includes(type.scalar.storage));
}

/** Checks the result, and the operands from `first` that are ids and have a constraint. */
export function checkSignature(context: Context, at: number, signature: Signature, first: number): void {
  const { module } = context;
  const result = context.resultType(at);
  const count = Math.min(signature.length - 1, module.end(at) - first);
  if (result.holds & Holds.Unchecked) return;
  for (let index = 0; index < count; index++) {
    if (isIdUse(module.kinds[first + index]) && context.typeAt(first + index).holds & Holds.Unchecked) return;
  }
  if (!signature[0].test(result, result, context, first)) {
    context.fail(at, `the result must be ${signature[0].expected}, but its type is %${result.id}`);
  }
  for (let index = 0; index < count; index++) {
    const constraint = signature[index + 1];
    if (constraint === ANY || constraint.test(context.typeAt(first + index), result, context, first)) continue;
    const { id } = context.typeAt(first + index);
    const found = id === 0 ? 'it has no type' : `its type is %${id}`;
    context.fail(
      at,
      `operand ${index + 1}, %${context.words[first + index]}, must be ${constraint.expected}, but ${found}`,
    );
  }
}

/** The rule keeps its signature, for OpSpecConstantOp. */
export function signature(...constraints: Signature): Rule & { readonly signature: Signature } {
  const rule: Rule = (context, at) => checkSignature(context, at, constraints, context.module.firstOperand(at));
  return Object.assign(rule, { signature: constraints });
}
