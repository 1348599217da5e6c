// What the tables of intrinsics are made of.
import type { Builder } from '../../ir/builder.ts';
import type { ConstantInt } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { OpenClStd } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';

export interface IntrinsicCall {
  readonly builder: Builder;
  readonly environment: TargetEnvironment;
  readonly instruction: Instruction;
  /** The result's type. */
  readonly type: Type;
  readonly args: readonly Value[];
}

/** Gives the result, or null if there is none. */
export type Lowering = (call: IntrinsicCall) => Value | null;

/**
 * A signature has a letter for the result, a colon, and a letter for each argument:
 * `i`, `f`, `p`, `b`, `x`: integers, floats, pointers, bools or any of them, all with the same number of lanes;
 * `I`, `P`, `B`: one integer, pointer or bool; `C`: an integer constant; `V`: a vector of any length;
 * `=`: the result's type; `0`: the first argument's type; `e`: that type's element; `-`: void; `?`: anything;
 * `{…}`: a struct of two; `*`: any further arguments.
 * An `equivalent` does the same on the same operands, where OpenCL.std has their type.
 */
export type Intrinsic = readonly [signature: string, lowering: Lowering, equivalent?: OpenClStd];

/** By name, without `llvm.` and the type suffixes. */
export type IntrinsicTable = Readonly<Record<string, Intrinsic>>;

const LANE_KINDS: Readonly<Record<string, (scalar: Type) => boolean>> = {
  i: ({ kind }) => kind === 'int',
  f: ({ kind }) => kind === 'float',
  p: ({ kind }) => kind === 'pointer',
  b: isBool,
  x: ({ kind }) => kind === 'int' || kind === 'float' || kind === 'pointer',
};

export function fitsSignature(signature: string, type: Type, args: readonly Value[]): boolean {
  if (signature === '-:*') return type.kind === 'void';
  let lanes: number | undefined;
  const fits = (letter: string, actual: Type | undefined): boolean => {
    if (actual === undefined) return false;
    if (letter in LANE_KINDS) {
      const shape = actual.kind === 'vector' ? actual.length : 0;
      lanes ??= shape;
      return lanes === shape && LANE_KINDS[letter](scalarOf(actual));
    }
    if (letter === '=' || letter === '0') return actual === (letter === '=' ? type : args[0]?.type);
    if (letter === 'e') return args.length > 0 && actual === scalarOf(args[0].type);
    if (letter === 'V' || letter === '-') return actual.kind === (letter === 'V' ? 'vector' : 'void');
    return letter === '?' || LANE_KINDS[letter.toLowerCase()](actual);
  };
  const [result, parameters] = signature.split(':');
  const letters = [...parameters.replace('*', '')];
  const members = type.kind === 'struct' && type.members.length === 2 ? type.members : [];
  return (
    (result[0] === '{' ? fits(result[1], members[0]) && fits(result[2], members[1]) : fits(result, type)) &&
    (parameters.endsWith('*') || args.length === letters.length) &&
    letters.every((letter, index) => (letter === 'C' ? args[index]?.kind === 'int' : fits(letter, args[index]?.type)))
  );
}

/** The value of an argument that the signature marks `C`. */
export function immediate(argument: Value): number {
  return Number((argument as ConstantInt).value);
}

/** For the constraints that a signature cannot state. */
export function requireArguments(condition: boolean): asserts condition {
  if (!condition) unsupported('the arguments do not fit this intrinsic');
}

export function applyIntrinsic([signature, lowering]: Intrinsic, call: IntrinsicCall): Value | null {
  requireArguments(fitsSignature(signature, call.type, call.args));
  const result = lowering(call);
  requireArguments((result ?? call).type === call.type);
  return result;
}

/** The `align` attribute of an argument; 0 if it has none. */
export function argumentAlign({ instruction }: IntrinsicCall, index: number): number {
  const align = instruction.attributes?.parameters[index]?.get('align');
  return typeof align === 'number' ? align : 0;
}

export function fastMathFlags(builder: Builder): number {
  return (builder.origin?.flags ?? 0) & Flag.Fast;
}

/** Whether OpenCL.std has integer instructions for the type's lanes. */
export function hasStandardWidth(type: Type): boolean {
  const bits = scalarBits(type);
  return bits === 8 || bits === 16 || bits === 32 || bits === 64;
}

/** An OpenCL.std instruction whose result has its first operand's type. */
export function openClStd(builder: Builder, op: OpenClStd, operands: readonly Value[]): Value {
  const instruction = builder.emit(Opcode.OpenClStd, operands[0].type, [...operands], op);
  instruction.flags = fastMathFlags(builder);
  return instruction;
}

/** The integer type of that width with as many lanes as `shape`. */
export function integersLike(builder: Builder, shape: Type, bits = scalarBits(shape)): Type {
  return builder.types.shapedLike(shape, builder.types.int(bits));
}

export function laneIndices(type: Type): number[] {
  return Array.from({ length: laneCount(type) }, (_, lane) => lane);
}
