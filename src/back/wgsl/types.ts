// The names of types. An integer is unsigned, and is converted for the operations that are signed.
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf, type Type } from '../../ir/type.ts';

export type Scalar = 'bool' | 'u32' | 'i32' | 'f32' | 'f16';

export const LANE_NAMES = 'xyzw';

export function scalarName(type: Type): Scalar {
  const scalar = scalarOf(type);
  if (scalar.kind === 'int' && (scalar.bits === 1 || scalar.bits === 32)) return scalar.bits === 1 ? 'bool' : 'u32';
  if (scalar.kind === 'float' && scalar.format === 'float') return 'f32';
  if (scalar.kind === 'float' && scalar.format === 'half') return 'f16';
  const what = scalar.kind === 'int' || scalar.kind === 'float' ? `${scalar.bits}-bit ${scalar.kind}` : scalar.kind;
  return unsupported(`WGSL has no ${scalar.kind === 'target' ? scalar.name : what} value`);
}

export function vectorName(scalar: Scalar, lanes: number): string {
  if (lanes === 1) return scalar;
  if (lanes > 4) unsupported(`WGSL has no vector of ${lanes} lanes`);
  return `vec${lanes}${scalar === 'bool' ? '<bool>' : scalar === 'f16' ? 'h' : scalar[0]}`;
}

/** That scalar, in as many lanes as `shape` has. */
export function shapedName(shape: Type, scalar: Scalar): string {
  return vectorName(scalar, laneCount(shape));
}

export function memberSuffix({ kind }: Type, index: number): string {
  if (kind === 'array') return `[${index}]`;
  return kind === 'struct' ? `.m${index}` : `.${LANE_NAMES[index]}`;
}
