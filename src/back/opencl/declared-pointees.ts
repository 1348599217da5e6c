// What the source said that a parameter points to.
import type { IrFunction, Module } from '../../ir/module.ts';
import { isBool, scalarOf, type Type, type TypeTable } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';

const SCALARS: Readonly<Record<string, 'i8' | 'i16' | 'i32' | 'i64' | 'f16' | 'f32' | 'f64'>> = {
  char: 'i8',
  short: 'i16',
  int: 'i32',
  long: 'i64',
  half: 'f16',
  float: 'f32',
  double: 'f64',
};

/** Such as `uint*`, `float4*` or `float __attribute__((ext_vector_type(4)))*`. */
const POINTER_NAME =
  /^u?(char|short|int|long|half|float|double)(?: __attribute__\(\(ext_vector_type\()?(2|3|4|8|16)?\)*\*$/;

function pointeeNamed(types: TypeTable, name: string): Type | undefined {
  const [, scalar, lanes] = POINTER_NAME.exec(name) ?? [];
  if (!scalar) return undefined;
  return lanes ? types.vector(types[SCALARS[scalar]], Number(lanes)) : types[SCALARS[scalar]];
}

/** A hint has not been through the legalizer, so only what is legal everywhere is taken. */
function isPlain(type: Type): boolean {
  const scalar = scalarOf(type);
  if (type.kind === 'vector' && ![2, 3, 4, 8, 16].includes(type.length)) return false;
  if (scalar.kind === 'float') return scalar.format === 'half' || scalar.bits === 32 || scalar.bits === 64;
  return scalar.kind === 'int' && !isBool(scalar) && [16, 32, 64].includes(scalar.bits);
}

export function declaredPointee({ types }: Module, fn: IrFunction, { id, pointeeHint }: Argument): Type | undefined {
  if (pointeeHint && isPlain(pointeeHint)) return pointeeHint;
  return pointeeNamed(types, fn.argumentText('kernel_arg_base_type', id));
}
