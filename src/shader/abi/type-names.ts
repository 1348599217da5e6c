import { scalarBits, scalarOf, type Type } from '../../ir/type.ts';

/** A value's type as the reflection names it: `i32`, `f32x4` or `struct`. Odd integers take whole bytes. */
export function typeName(type: Type): string {
  const scalar = scalarOf(type);
  const isNamed =
    scalar.kind === 'int'
      ? [1, 8, 16, 32, 64].includes(scalar.bits)
      : scalar.kind === 'float' && scalar.format !== 'bfloat';
  if (!isNamed || (scalarBits(type) === 1 && type !== scalar)) return 'struct';
  return `${scalar.kind[0]}${Math.max(scalarBits(type), 8)}${type.kind === 'vector' ? `x${type.length}` : ''}`;
}
